#include "gpu/nvrtc.hpp"

#include <fmt/format.h>

#include <array>
#include <memory>

#include "gpu/current_card.hpp"
#include "gpu/vendor_library.hpp"
#include "gpuqual/cuda.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

/// Declared here, since not every toolkit install has nvrtc.h. A status of 0 is success.
struct Nvrtc {
  struct Program;
  struct Text {
    int (*size)(Program*, std::size_t*);
    int (*get)(Program*, char*);
  };

  int (*create)(Program**, const char*, const char*, int, const char* const*, const char* const*);
  int (*compile)(Program*, int, const char* const*);
  int (*destroy)(Program**);
  Text log;
  Text code;
};

Nvrtc load() {
  const auto library = load_library_under_test("nvrtc", CUDART_VERSION / 1000);
  Nvrtc table{};
  library.bind(table.create, "nvrtcCreateProgram");
  library.bind(table.compile, "nvrtcCompileProgram");
  library.bind(table.destroy, "nvrtcDestroyProgram");
  library.bind(table.log.size, "nvrtcGetProgramLogSize");
  library.bind(table.log.get, "nvrtcGetProgramLog");
  library.bind(table.code.size, "nvrtcGetLTOIRSize");
  library.bind(table.code.get, "nvrtcGetLTOIR");
  return table;
}

/// Empty if NVRTC has none.
std::string text_of(Nvrtc::Program* program, const Nvrtc::Text& kind) {
  std::size_t bytes = 0;
  if (kind.size(program, &bytes) != 0) return {};
  std::string text(bytes, '\0');
  return kind.get(program, text.data()) == 0 ? text : "";
}

}  // namespace

std::string compile_for_linking(const std::string& source) {
  static const auto nvrtc = load();
  Nvrtc::Program* program = nullptr;
  if (nvrtc.create(&program, source.c_str(), nullptr, 0, nullptr, nullptr) != 0) throw Error("starting NVRTC failed");
  const std::unique_ptr<Nvrtc::Program*, decltype(nvrtc.destroy)> owner(&program, nvrtc.destroy);
  const auto architecture = fmt::format("--gpu-architecture=compute_{}", compute_capability());
  const std::array options{architecture.c_str(), "--relocatable-device-code=true", "-dlto"};
  const int status = nvrtc.compile(program, options.size(), options.data());
  auto code = status == 0 ? text_of(program, nvrtc.code) : "";
  if (!code.empty()) return code;
  throw Error(fmt::format("NVRTC failed with status {}: {}", status, text_of(program, nvrtc.log).c_str()));
}

}  // namespace gpuqual
