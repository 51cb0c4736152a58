#include "gpu/driver.hpp"

#include "gpu/shared_library.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

std::optional<SharedLibrary> driver_library() try { return SharedLibrary("libcuda.so.1"); } catch (const Error&) {
  return std::nullopt;
}

}  // namespace

std::filesystem::path driver_library_path() {
  const auto library = driver_library();
  std::error_code gone;
  return library ? std::filesystem::canonical(library->path(), gone) : "";
}

std::optional<Uuid> driver_uuid() {
  const auto library = driver_library();
  if (!library) return std::nullopt;
  const auto get_device = library->optional<int (*)(int*, int)>("cuDeviceGet");
  const auto get_uuid = library->optional<int (*)(Uuid*, int)>("cuDeviceGetUuid_v2");
  int device = 0;
  Uuid uuid{};
  if (get_device == nullptr || get_uuid == nullptr || get_device(&device, 0) != 0) return std::nullopt;
  return get_uuid(&uuid, device) == 0 ? std::optional(uuid) : std::nullopt;
}

}  // namespace gpuqual
