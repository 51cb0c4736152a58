#include "gpu/cuda/nvrtc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "gpu/cuda/cufft_extras.hpp"
#include "gpu/vendor_library.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

/// NVRTC's functions, declared here since not every toolkit has nvrtc.h. A status of 0 is success.
struct Nvrtc {
  struct Program;
  struct Text {
    int (*size)(Program*, std::size_t*);
    int (*get)(Program*, char*);
  };

  int (*create)(Program**, const char*, const char*, int, const char* const*, const char* const*);
  int (*compile)(Program*, int, const char* const*);
  int (*destroy)(Program**);
  int (*count_architectures)(int*);
  int (*list_architectures)(int*);
  Text log;
  Text code;
};

using Version = std::pair<int, int>;

/// Returns 12.2 for a library without the version function, since that was the last nvJitLink to lack it.
Version version_of(const SharedLibrary& library, const char* function) {
  Version version{12, 2};
  if (const auto get = library.optional<int (*)(int*, int*)>(function)) get(&version.first, &version.second);
  return version;
}

SharedLibrary matching_nvrtc() {
  constexpr auto advice = "Install the nvJitLink and NVRTC of its CUDA release beside it.";
  const auto linker = cufft_helper("nvJitLink");
  const auto compiler = cufft_helper("nvrtc");
  if (!linker || !compiler) {
    throw Unsupported(fmt::format("callbacks need {}, and there is none of this cuFFT's CUDA version. {}",
                                  linker ? "NVRTC" : "nvJitLink", advice));
  }
  const auto links = version_of(*linker, "nvJitLinkVersion");
  const auto compiles = version_of(*compiler, "nvrtcVersion");
  if (compiles <= links) return *compiler;
  // cuFFT's installation has NVRTC but no nvJitLink, which came from another toolkit. Try that toolkit's NVRTC.
  if (const auto file = installed_with(linker->path(), soname_of("nvrtc", links.first))) {
    auto other = load_with_builtins(*file);
    if (version_of(other, "nvrtcVersion") <= links) return other;
  }
  throw Unsupported(fmt::format("this cuFFT's nvJitLink {}.{} cannot link callbacks from the newer NVRTC {}.{}. {}",
                                links.first, links.second, compiles.first, compiles.second, advice));
}

Nvrtc load() {
  const auto library = matching_nvrtc();
  Nvrtc table{};
  library.bind(table.create, "nvrtcCreateProgram");
  library.bind(table.compile, "nvrtcCompileProgram");
  library.bind(table.destroy, "nvrtcDestroyProgram");
  library.bind(table.count_architectures, "nvrtcGetNumSupportedArchs");
  library.bind(table.list_architectures, "nvrtcGetSupportedArchs");
  library.bind(table.log.size, "nvrtcGetProgramLogSize");
  library.bind(table.log.get, "nvrtcGetProgramLog");
  library.bind(table.code.size, "nvrtcGetLTOIRSize");
  library.bind(table.code.get, "nvrtcGetLTOIR");
  return table;
}

const Nvrtc& loaded_nvrtc() {
  static const auto table = load();
  return table;
}

/// The newest architecture that NVRTC supports and the GPU can run. If there is none, this returns `capability`, and
/// NVRTC reports the error when it compiles.
int architecture_for(const Nvrtc& nvrtc, int capability) {
  int count = 0;
  if (nvrtc.count_architectures(&count) != 0) return capability;
  std::vector<int> known(static_cast<std::size_t>(count));
  if (nvrtc.list_architectures(known.data()) != 0) return capability;
  std::erase_if(known, [&](int architecture) { return architecture > capability; });
  return known.empty() ? capability : std::ranges::max(known);
}

/// Fetches a program's log or code. Returns "" if NVRTC has none.
std::string text_of(Nvrtc::Program* program, const Nvrtc::Text& kind) {
  std::size_t bytes = 0;
  if (kind.size(program, &bytes) != 0) return {};
  std::string text(bytes, '\0');
  return kind.get(program, text.data()) == 0 ? text : "";
}

}  // namespace

void require_lto_compiler() { loaded_nvrtc(); }

std::string compile_for_linking(const std::string& source, int capability) {
  const auto& nvrtc = loaded_nvrtc();
  Nvrtc::Program* program = nullptr;
  if (nvrtc.create(&program, source.c_str(), nullptr, 0, nullptr, nullptr) != 0) throw Error("starting NVRTC failed");
  const std::unique_ptr<Nvrtc::Program*, decltype(nvrtc.destroy)> owner(&program, nvrtc.destroy);
  const auto architecture = fmt::format("--gpu-architecture=compute_{}", architecture_for(nvrtc, capability));
  const std::array options{architecture.c_str(), "--relocatable-device-code=true", "-dlto"};
  const int status = nvrtc.compile(program, options.size(), options.data());
  auto code = status == 0 ? text_of(program, nvrtc.code) : "";
  if (!code.empty()) return code;
  throw Error(fmt::format("NVRTC failed with status {}: {}", status, text_of(program, nvrtc.log).c_str()));
}

}  // namespace gpuqual
