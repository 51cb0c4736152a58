#include "toolkit/library_search.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Search : public testing::Test {
 protected:
  /// The file that is chosen for a build of major version 12, relative to the scratch directory.
  std::string chosen(const Environment& variables, const char* name = "cufft") {
    const auto file = LibrarySearch(variables, root / "build").find(name, 12);
    return file ? file->path.lexically_relative(root.path()).string() : "";
  }

  std::string refusal(const Environment& variables) {
    EXPECT_THROW(LibrarySearch(variables).require_usable_toolkit(), UsageError);
    return test::usage_error_of([&] { chosen(variables); });
  }

  void SetUp() override {
    root.write(build_cufft, "");
    root.write("build/lib64/libcublas.so.12", "");
  }

  test::Scratch root;
  const std::string build_cufft = "build/lib64/libcufft.so.12";
};

TEST_F(Search, TheUsersChoiceOutranksTheBuildAtAnyMajorVersion) {
  EXPECT_EQ(chosen({}), build_cufft);
  for (const std::string major : {"11", "12", "13", "14"}) {
    const auto file = (fs::path(major) / "lib64" / ("libcufft.so." + major)).string();
    root.write(file, "");
    root.write(major + "/bin/nvcc", "");
    for (const auto* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"}) EXPECT_EQ(chosen({{name, root / major}}), file);
    EXPECT_EQ(chosen({{"LD_LIBRARY_PATH", root / major / "lib64"}}), file);
    EXPECT_EQ(chosen({{"PATH", root / major / "bin"}}), file);
  }
}

TEST_F(Search, ACudaHomeThatIsMissingEmptyOrAmbiguousIsRefused) {
  const Environment variables{{"CUDA_HOME", root / "home"}};
  EXPECT_THAT(refusal(variables), HasSubstr("does not exist"));
  root.write("home/notes", "");
  EXPECT_THAT(refusal(variables), HasSubstr("holds no libcufft"));
  root.write("home/cuda-12/lib/libcufft.so.11", "");
  root.write("home/cuda-13/lib/libcufft.so.12", "");
  EXPECT_THAT(refusal(variables), HasSubstr("more than one libcufft"));
}

TEST_F(Search, ALibraryThatCudaHomeLacksComesFromTheNextPlace) {
  root.write("env/lib/libcufft.so.12", "");
  EXPECT_EQ(chosen({{"CUDA_HOME", root / "env"}}, "cublas"), "build/lib64/libcublas.so.12");
  root.write("compiler/nvvm/bin/cicc", "");
  EXPECT_EQ(chosen({{"CUDA_HOME", root / "compiler"}}), build_cufft);
}

TEST_F(Search, StubsTheSystemsNvccAndWrappersAreNoChoice) {
  root.write("kit/lib64/stubs/libcufft.so", "");
  EXPECT_EQ(chosen({{"LD_LIBRARY_PATH", root / "kit/lib64/stubs/"}}), build_cufft);
  root.write("home/bin/nvcc", "");
  root.write("home/conda/lib/libcufft.so.10", "");
  EXPECT_EQ(chosen({{"PATH", root / "home/bin"}}), build_cufft);
  fs::create_directory(root / "system");
  fs::create_symlink("/usr/bin/env", root / "system/nvcc");
  root.write("module/bin/nvcc", "");
  root.write("module/lib64/libcufft.so.13", "");
  EXPECT_EQ(chosen({{"PATH", (root / "system:").string() + (root / "module/bin").string()}}),
            "module/lib64/libcufft.so.13");
}

TEST_F(Search, OfSeveralVersionsInADirectoryOnTheLibraryPathOnlyTheBuildsIsTaken) {
  const Environment variables{{"LD_LIBRARY_PATH", root / "lib"}};
  root.write("lib/libcufft.so.10", "");
  root.write("lib/libcufft.so.11", "");
  EXPECT_THAT(test::usage_error_of([&] { chosen(variables); }), HasSubstr("more than one libcufft"));
  root.write("lib/libcufft.so.12", "");
  EXPECT_EQ(chosen(variables), "lib/libcufft.so.12");
}

TEST_F(Search, ACusolverOnTheLibraryPathBringsTheCublasThatWasInstalledWithIt) {
  root.write("nvidia/cusolver/lib/libcusolver.so.11", "");
  const auto cublas = root.write("nvidia/cublas/lib/libcublas.so.12", "");
  const Environment variables{{"LD_LIBRARY_PATH", root / "nvidia/cusolver/lib"}};
  EXPECT_EQ(chosen(variables, "cublas"), "nvidia/cublas/lib/libcublas.so.12");
  EXPECT_EQ(LibrarySearch(variables).identify("cublas", cublas).source, LibrarySource::library_path);
}

TEST(Installation, IsTheRootOfEveryPackaging) {
  for (const std::string directory : {"", "lib/", "lib64/", "targets/sbsa-linux/lib/", "extras/CUPTI/lib64/",
                                      "lib/x86_64-linux-gnu/", "cufft/lib/", "cuda_nvrtc/lib/"}) {
    EXPECT_EQ(installation_of("/absent/nvidia/" + directory + "libx.so"), "/absent/nvidia") << directory;
  }
  EXPECT_EQ(installation_of("/absent/nvidia/cu13/lib/libx.so"), "/absent/nvidia/cu13");
  EXPECT_EQ(installation_of("/absent/envs/cufft/lib/libx.so"), "/absent/envs/cufft");
}

}  // namespace
}  // namespace gpuqual
