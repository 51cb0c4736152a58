#include <fmt/format.h>

#include "results/json_lines.hpp"
#include "tests/gpu/stand_ins.hpp"
#include "tests/runner/expect.hpp"
#include "util/text.hpp"

// End-to-end tests of which libraries a worker loads, and of what the user is told about them.
namespace gpuqual::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class LibraryChoice : public testing::Test {
 protected:
  /// Hides any GPU, since CUDA takes a second to start.
  static std::string with(const std::string& variables, const std::string& command) {
    return fmt::format("unset CUDA_HOME CUDA_PATH CUDA_ROOT; export CUDA_VISIBLE_DEVICES= {}; {}", variables, command);
  }

  Machine probe(const std::string& variables, const std::string& flags = "") {
    const auto ended = box.shell(with(variables, "\"$BUILT\"/gpuqual-check --machine " + flags));
    return decode_reply(trim(ended.out)).machine.value_or(Machine{});
  }

  void expect_from(const Machine& machine, const std::string& name, LibrarySource source, const std::string& root) {
    const auto* library = find_library(machine.libraries, name);
    ASSERT_NE(library, nullptr) << name;
    EXPECT_EQ(library->source, source) << name;
    EXPECT_EQ(library->installation, box / root) << name;
    EXPECT_EQ(library->from_toolkit, source == LibrarySource::toolkit_flag) << name;
  }

  Sandbox box;
};

TEST_F(LibraryChoice, EachPlaceOutranksTheNextForEveryLibraryAndHelper) {
  for (const auto* root : {"flag", "path", "home", "module"}) install_toolkit(box / root / "lib64");
  box.write("module/bin/nvcc", "");
  const auto expect_all_from = [&](const Machine& machine, LibrarySource source, const std::string& root) {
    for (const auto* name : {"cufft", "nvJitLink", "nvrtc", "cublas", "cublasLt"}) {
      expect_from(machine, name, source, root);
    }
  };
  const std::string module = "PATH=$PWD/module/bin:$PATH LD_LIBRARY_PATH= ";
  const auto all = module + "CUDA_HOME=home LD_LIBRARY_PATH=$PWD/path/lib64";
  expect_all_from(probe(all, "--toolkit flag"), LibrarySource::toolkit_flag, "flag");
  expect_all_from(probe(all), LibrarySource::library_path, "path");
  expect_all_from(probe(module + "CUDA_HOME=home"), LibrarySource::cuda_home, "home");
  expect_all_from(probe(module), LibrarySource::nvcc_path, "module");
}

TEST_F(LibraryChoice, ACondaEnvironmentWithOnlyAnOlderCufftSuppliesItAndItsHelpers) {
  install(box / "env/targets/x86_64-linux/lib", {"cufft.so.7", "nvJitLink.so.8", "nvrtc.so.8"});
  const auto machine = probe("LD_LIBRARY_PATH= CUDA_HOME=env NVIDIA_TF32_OVERRIDE=1");
  for (const auto* name : {"cufft", "nvJitLink", "nvrtc"}) expect_from(machine, name, LibrarySource::cuda_home, "env");
  EXPECT_EQ(machine.host.environment.at("CUDA_HOME"), box / "env");
  EXPECT_EQ(machine.host.environment.at("NVIDIA_TF32_OVERRIDE"), "1");
}

TEST_F(LibraryChoice, ACudaHomeThatCannotBeUsedLoadsNoOtherCufft) {
  const auto machine = probe("LD_LIBRARY_PATH= CUDA_HOME=absent");
  EXPECT_EQ(find_library(machine.libraries, "cufft"), nullptr);
  EXPECT_THAT(machine.problems, testing::Contains(HasSubstr("CUDA_HOME absent does not exist")));
}

TEST_F(LibraryChoice, ACudaHomeThatCannotBeUsedStopsARunOnlyWhereThereIsAGpu) {
  const auto command = with("LD_LIBRARY_PATH= CUDA_HOME=absent", Sandbox::run_command("@right --check-only"));
  EXPECT_TRUE(exits(box.shell(command), 0));
  std::filesystem::remove_all(box / "out");
  box.pretend({.gpu = {.state = GpuState::ready}, .build = {.cuda_compiler = "nvcc"}});
  EXPECT_TRUE(exits(box.shell(command), 2, "CUDA_HOME absent does not exist"));
}

TEST_F(LibraryChoice, DoctorSaysWhichLibrariesAreNotFromCudaHome) {
  install(box / "home/lib", {"cufft.so.40", "cublas.so.41"});
  box.pretend({.gpu = {.state = GpuState::busy},
               .host = {.environment = {{"CUDA_HOME", box / "home"}}},
               .build = {.cuda_compiler = "nvcc"},
               .libraries = {{.name = "cufft", .path = "/old/libcufft.so", .source = LibrarySource::library_path},
                             {.name = "cublas", .source = LibrarySource::cuda_home},
                             {.name = "cusolver", .source = LibrarySource::build}}});
  EXPECT_THAT(box.shell(with("CUDA_HOME=home", "gpuqual doctor")).out,
              testing::AllOf(HasSubstr("cufft comes from LD_LIBRARY_PATH, which overrides CUDA_HOME"),
                             HasSubstr("CUDA_HOME has no cusolver"), Not(HasSubstr("has no cublas"))));
}

}  // namespace
}  // namespace gpuqual::test
