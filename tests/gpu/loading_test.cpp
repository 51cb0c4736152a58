#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>

#include "gpu/driver.hpp"
#include "gpu/shared_library.hpp"
#include "gpu/vendor_library.hpp"
#include "gpuqual/errors.hpp"
#include "tests/gpu/stand_ins.hpp"
#include "tests/support/scratch.hpp"
#if GPUQUAL_CUDA
#include "gpu/cuda/cufft_extras.hpp"
#include "gpu/cuda/nvrtc.hpp"
#endif

namespace gpuqual::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// Libraries are never unloaded, so each test loads its own in a child process.
void in_child(const std::function<void()>& body) {
  EXPECT_EXIT(
      {
        body();
        std::fflush(stdout);
        _exit(testing::Test::HasFailure() ? 1 : 0);
      },
      testing::ExitedWithCode(0), "");
}

void choose(const fs::path& cuda_home, const fs::path& library_path = "") {
  setenv("CUDA_HOME", cuda_home.c_str(), 1);
  setenv("LD_LIBRARY_PATH", library_path.c_str(), 1);
}

Library mapped(const std::string& name) {
  const auto libraries = mapped_libraries();
  EXPECT_EQ(std::ranges::count(libraries, name, &Library::name), 1) << name;
  const auto* library = find_library(libraries, name);
  return library == nullptr ? Library{} : *library;
}

TEST(Loading, LinkedLibrariesAreReadWithoutLoadingAndOtherFilesHaveNone) {
  Scratch root;
  install(root.path(), {"cublas.so.41"});
  EXPECT_THAT(needed_libraries(root / "libcublas.so.41"), testing::Contains("libcublasLt.so.41"));
  fs::resize_file(root / "libcublas.so.41", 100);
  for (const auto& file : {root / "libcublas.so.41", root.write("text", "INPUT(x)"), root / "absent"}) {
    EXPECT_THAT(needed_libraries(file), testing::IsEmpty()) << file;
  }
}

TEST(Loading, HelpersComeFromTheLibrarysInstallationAheadOfTheLibraryPath) {
  const Scratch root;
  install(root / "nvidia/cusolver/lib", {"cusolver.so.40"});
  install(root / "nvidia/cublas/lib", {"cublas.so.41", "cublasLt.so.41"});
  install(root / "nvidia/cusparse/lib", {"cusparse.so.40"});
  install(root / "nvidia/nvjitlink/lib", {"nvJitLink.so.41"});
  install(root / "stray", {"cublasLt.so.41", "cusparse.so.40", "nvJitLink.so.41"});
  in_child([&] {
    choose(root / "nvidia", root / "stray");
    load_library_under_test("cusolver", 12);
    for (const auto* name : {"cusolver", "cublas", "cublasLt", "cusparse", "nvJitLink"}) {
      EXPECT_EQ(mapped(name).installation, root / "nvidia") << name;
      EXPECT_EQ(mapped(name).source, LibrarySource::cuda_home) << name;
    }
  });
}

TEST(Loading, AHelperThatTheInstallationLacksIsRecordedWithItsOwn) {
  const Scratch root;
  install(root / "a/lib", {"cublas.so.41"});
  install(root / "b/lib64", {"cublasLt.so.41"});
  in_child([&] {
    choose(root / "a", root / "b/lib64");
    load_library_under_test("cublas", 13);
    EXPECT_EQ(mapped("cublas").installation, root / "a");
    EXPECT_EQ(mapped("cublasLt").installation, root / "b");
  });
}

TEST(Loading, CusolverThatLoadsFirstDoesNotTakeTheChosenCufftsNvJitLinkAway) {
  const Scratch root;
  install(root / "new/lib", {"cufft.so.40", "nvJitLink.so.41"});
  install_toolkit(root / "old/lib64");
  in_child([&] {
    choose(root / "old", root / "new/lib");
    load_library_under_test("cusolver", 12);
    EXPECT_EQ(mapped("nvJitLink").installation, root / "new");
  });
}

TEST(Loading, NvrtcFindsItsBuiltInsByName) {
  const Scratch root;
  install(root / "lib", {"cufft.so.40", "nvrtc.so.41", "nvrtc-builtins.so.41"});
  in_child([&] {
    choose(root.path());
    const auto cufft = load_library_under_test("cufft", 12);
    EXPECT_THROW(SharedLibrary("libnvrtc-builtins.so.41"), Error);
    EXPECT_TRUE(load_helper("nvrtc", 41, cufft));
    EXPECT_NO_THROW(SharedLibrary("libnvrtc-builtins.so.41"));
  });
}

TEST(Loading, ADefaultLibraryIsNeverOfAnOlderMajorVersionThanTheBuild) {
  const Scratch root;
  install(root / "lib", {"nvrtc.so.41"});
  in_child([&] {
    choose(root.path());
    EXPECT_THROW(load_default_library("nvrtc", 42), Error);
    EXPECT_EQ(load_default_library("nvrtc", 40).path(), root / "lib/libnvrtc.so.41");
  });
}

TEST(Driver, ItsLibraryIsRecordedAndGivesTheUuidOfAMigInstance) {
  const Scratch root;
  install(root / "compat", {"cuda.so.1"});
  const auto file = root / "compat/libcuda.so.590.44.01";
  fs::rename(root / "compat/libcuda.so.1", file);
  in_child([&] {
    const SharedLibrary driver(file);
    EXPECT_EQ(driver_library_path(), file);
    EXPECT_EQ(mapped("cuda").version, "590.44.01");
    EXPECT_THAT(driver_uuid(), testing::Optional(testing::Each(2)));
  });
}

#if GPUQUAL_CUDA
TEST(Loading, EveryLibraryUnderTestIsRegistered) {
  const Scratch root;
  in_child([&] {
    choose(root / "absent");
    EXPECT_THAT(load_vendor_libraries(), testing::SizeIs(vendor_libraries.size()));
  });
}

std::string why_no_callbacks() try {
  require_lto_compiler();
  return "";
} catch (const Unsupported& lack) {
  return lack.what();
}

TEST(Callbacks, AnOlderCufftDoesNotGetTheBuildsNvrtc) {
  const Scratch root;
  install(root / "lib", {"cufft.so.7", "nvJitLink.so.8"});
  in_child([&] {
    choose(root.path());
    EXPECT_THAT(why_no_callbacks(), HasSubstr("callbacks need NVRTC"));
  });
}

TEST(Callbacks, AnNvrtcNewerThanNvJitLinkIsNotUsed) {
  const Scratch root;
  install_toolkit(root / "lib");
  in_child([&] {
    choose(root.path());
    setenv("NVJITLINK_MINOR", "3", 1);
    setenv("NVRTC_MINOR", "4", 1);
    EXPECT_THAT(why_no_callbacks(), HasSubstr("nvJitLink 41.3 cannot link callbacks from the newer NVRTC 41.4"));
  });
}

TEST(Callbacks, CompileForAGpuThatNvrtcDoesNotKnow) {
  in_child([] {
    if (!cufft_helper("nvJitLink") || !cufft_helper("nvrtc")) GTEST_SKIP() << "the toolkit lacks nvJitLink or NVRTC";
    EXPECT_NE(compile_for_linking("__device__ int one() { return 1; }", 990), "");
  });
}
#endif

}  // namespace
}  // namespace gpuqual::test
