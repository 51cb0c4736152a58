#include "toolkit/toolkit.hpp"

#include <gmock/gmock.h>

#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;
using test::Scratch;
using test::usage_error_of;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

TEST(Toolkit, LibraryIsFoundInEveryPackaging) {
  for (const fs::path directory :
       {"", "lib64", "lib", "targets/x86_64-linux/lib", "lib/aarch64-linux-gnu", "cufft/lib", "nvidia/cu13/lib",
        "lib/python3.12/site-packages/nvidia/cufft/lib", "lib/python3.11/dist-packages/nvidia/cufft/lib"}) {
    Scratch root;
    const auto library = root.write(directory / "libcufft.so.11", "");
    root.write(directory / "libcufftw.so.12", "");
    root.write(directory / "stubs/libcufft.so", "");
    EXPECT_EQ(find_vendor_library(root.path(), "cufft"), library);
    EXPECT_EQ(find_vendor_library(root.path(), "cublas"), std::nullopt);
  }
}

TEST(Toolkit, LinksAndCopiesOfOneLibraryAreOneVersion) {
  Scratch root;
  const auto library = root.write("targets/x86_64-linux/lib/libcufft.so.12.0.0.61", "");
  root.write("targets/x86_64-linux/lib/libcufft.so.12", "");
  fs::create_directory_symlink("targets/x86_64-linux/lib", root / "lib64");
  fs::create_symlink("libcufft.so.12", root / "lib64/libcufft.so");
  fs::create_symlink("removed", root / "lib64/libcufft.so.13");
  EXPECT_EQ(fs::canonical(find_vendor_library(root.path(), "cufft").value()), library);
}

TEST(Toolkit, DirectoryWithNoLibraryOrTwoVersionsIsRefused) {
  const std::vector<std::pair<Files, std::string>> refused{
      {{}, "holds no libcufft"},
      {{{"lib64/stubs/libcufft.so", ""}, {"lib64/libnvrtc.so.12", ""}}, "holds no libcufft"},
      {{{"lib/libcufft.so.11", ""}, {"lib/libcufft.so.12", ""}}, "more than one libcufft"},
      {{{"lib/libcufft.so.11.2", ""}, {"lib/libcufft.so.11.20", ""}}, "more than one libcufft"},
      {{{"cufft/lib/libcufft.so.11", ""}, {"cu13/lib/libcufft.so.12", ""}}, "more than one libcufft"}};
  for (const auto& [files, message] : refused) {
    Scratch root;
    for (const auto& [name, text] : files) root.write(name, text);
    EXPECT_THAT(usage_error_of([&] { toolkit_environment(root.path()); }), HasSubstr(message));
  }
  Scratch root;
  const auto library = root.write("a:b/libcufft.so.11", "");
  EXPECT_THAT(usage_error_of([&] { toolkit_environment(library.parent_path()); }), HasSubstr("cannot hold ':'"));
  EXPECT_THAT(usage_error_of([&] { toolkit_environment(root / "absent"); }), HasSubstr("no such directory"));
}

TEST(Toolkit, ItsDirectoriesComeOnceAndFirstOnTheLibraryPath) {
  Scratch root;
  const auto cufft = root.write("cufft/lib/libcufft.so.11", "").parent_path().string();
  const auto cublas = root.write("cublas/lib/libcublas.so.12", "").parent_path().string();
  root.write("cublas/lib/libcublasLt.so.12", "");
  const auto linker = root.write("nvjitlink/lib/libnvJitLink.so.12", "").parent_path().string();
  const auto inherited = environment("LD_LIBRARY_PATH");
  const auto variables = toolkit_environment(root / "cufft/..");
  EXPECT_EQ(variables.at(toolkit_variable), root.path().string());
  EXPECT_EQ(variables.at("LD_LIBRARY_PATH"),
            cufft + ":" + cublas + ":" + linker + (inherited.empty() ? "" : ":" + inherited));
}

TEST(NvidiaLibraries, RowsReferOnlyToOtherRows) {
  for (const auto& library : nvidia_libraries) {
    EXPECT_EQ(find_nvidia_library(library.name), &library) << library.name;
    for (const auto* helper : library.helpers) EXPECT_NE(find_nvidia_library(helper), nullptr) << helper;
    EXPECT_TRUE(library.paired_with.empty() || find_nvidia_library(library.paired_with) != nullptr) << library.name;
  }
}

}  // namespace
}  // namespace gpuqual
