#include "correctness/injected_cufft/real_cufft.hpp"

#include "gpu/cuda/cufft_table.hpp"
#include "gpu/vendor_library.hpp"
#include "gpuqual/errors.hpp"
#include "util/text.hpp"

/// Tells the stand-in, and any copy of it, from a real cuFFT.
extern "C" [[gnu::visibility("default")]] void gpuqual_planted_cufft() {}

namespace gpuqual::injected {
namespace {

// Both libraries are loaded with RTLD_LOCAL, so neither one's functions interpose on the other's.
Cufft load() {
  const auto file = environment("GPUQUAL_REAL_CUFFT");
  const auto library = file.empty() ? load_default_library("cufft", CUFFT_VER_MAJOR) : SharedLibrary(file);
  if (library.optional<void (*)()>("gpuqual_planted_cufft") != nullptr) {
    throw Error(
        "the stand-in for cuFFT would forward to itself. Set GPUQUAL_REAL_CUFFT to the full path of a real one.");
  }
  const auto table = bind_cufft(library);
  return table;
}

}  // namespace

const Cufft& real_cufft() {
  static const Cufft table = load();
  return table;
}

}  // namespace gpuqual::injected
