#pragma once

#include <array>
#include <filesystem>
#include <optional>

// What only the driver's own library, libcuda.so.1, can tell. It is loaded at run time.
namespace gpuqual {

using Uuid = std::array<unsigned char, 16>;

/// The file that the loader takes for libcuda.so.1, without links. Empty if there is none.
std::filesystem::path driver_library_path();

/// The UUID of the first GPU that CUDA offers, once CUDA has started. For a MIG instance it is the instance's own,
/// which the runtime's device properties do not promise.
std::optional<Uuid> driver_uuid();

}  // namespace gpuqual
