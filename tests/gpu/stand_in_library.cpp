// A stub for each of NVIDIA's libraries, which only reports its version. The build gives every copy its own soname,
// GPUQUAL_MAJOR and linked libraries.
#include <cstdlib>
#include <cstring>

namespace {

int get_property(int type, int* value) {
  *value = type == 0 ? GPUQUAL_MAJOR : 0;
  return 0;
}

int get_version(const char* minor_variable, int* major, int* minor) {
  const char* text = std::getenv(minor_variable);
  *major = GPUQUAL_MAJOR;
  *minor = text == nullptr ? 0 : text[0] - '0';
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int cufftGetProperty(int type, int* value) { return get_property(type, value); }
int nvJitLinkVersion(int* major, int* minor) { return get_version("NVJITLINK_MINOR", major, minor); }
int nvrtcVersion(int* major, int* minor) { return get_version("NVRTC_MINOR", major, minor); }

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

// The first version gives the UUID of the whole GPU, and the second that of the MIG instance.
int cuDeviceGetUuid(void* uuid, int /*device*/) {
  std::memset(uuid, 1, 16);
  return 0;
}

int cuDeviceGetUuid_v2(void* uuid, int /*device*/) {
  std::memset(uuid, 2, 16);
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
