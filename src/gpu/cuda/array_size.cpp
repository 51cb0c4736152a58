#include "gpu/cuda/array_size.hpp"

#include <algorithm>

namespace gpuqual {
namespace {

std::uint64_t element_bits(const CUDA_ARRAY3D_DESCRIPTOR& array) {
  const std::uint64_t channels = array.NumChannels;
  switch (array.Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
    case CU_AD_FORMAT_UNORM_INT8X2:
    case CU_AD_FORMAT_UNORM_INT8X4:
    case CU_AD_FORMAT_SNORM_INT8X2:
    case CU_AD_FORMAT_SNORM_INT8X4:
      return 8 * channels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
    case CU_AD_FORMAT_UNORM_INT16X1:
    case CU_AD_FORMAT_UNORM_INT16X2:
    case CU_AD_FORMAT_UNORM_INT16X4:
    case CU_AD_FORMAT_SNORM_INT16X1:
    case CU_AD_FORMAT_SNORM_INT16X2:
    case CU_AD_FORMAT_SNORM_INT16X4:
      return 16 * channels;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
      return 32 * channels;
    case CU_AD_FORMAT_BC1_UNORM:
    case CU_AD_FORMAT_BC1_UNORM_SRGB:
    case CU_AD_FORMAT_BC4_UNORM:
    case CU_AD_FORMAT_BC4_SNORM:
      return 4;
    default:
      // This is exact for the other compressed and normalized formats, and a lower bound for video formats.
      return 8;
  }
}

}  // namespace

std::uint64_t array_bytes(const CUDA_ARRAY3D_DESCRIPTOR& array, unsigned levels) {
  constexpr unsigned unbacked = CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING;
  constexpr unsigned layered = CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP;
  if ((array.Flags & unbacked) != 0) return 0;
  const bool has_layers = (array.Flags & layered) != 0;
  std::uint64_t elements = 0;
  // The driver clamps the number of levels, so that the last has one element in each layer.
  for (unsigned level = 0; level < std::clamp(levels, 1U, 64U); ++level) {
    const auto extent = [&](std::uint64_t whole) { return std::max<std::uint64_t>(whole >> level, 1); };
    const auto in_layer = extent(array.Width) * extent(array.Height) * (has_layers ? 1 : extent(array.Depth));
    elements += in_layer * (has_layers ? array.Depth : 1);
    if (in_layer == 1) break;
  }
  return elements * element_bits(array) / 8;
}

}  // namespace gpuqual
