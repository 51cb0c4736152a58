// Stands in for the driver's libnvidia-ml.so.1. Each character of $CARDS is a board: G is a card, M one with two MIG
// instances, F one that has fallen off the bus, and X one that belongs to another job.
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

constexpr int no_permission = 4;
constexpr int not_found = 6;
constexpr int lost = 15;
constexpr unsigned slots = 7;

struct Device {
  unsigned board = 0;
  unsigned instance = 0;  // from 1
};

std::string_view boards() {
  const char* text = std::getenv("CARDS");
  return text == nullptr ? "" : text;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVML's
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = static_cast<unsigned>(boards().size());
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Device** device) {
  if (boards()[index] == 'F') return lost;
  if (boards()[index] == 'X') return no_permission;
  *device = new Device{index};
  return 0;
}

int nvmlDeviceGetMigMode(const Device* device, unsigned* present, unsigned* pending) {
  *present = *pending = boards()[device->board] == 'M' ? 1 : 0;
  return 0;
}

int nvmlDeviceGetMaxMigDeviceCount(const Device* /*device*/, unsigned* count) {
  *count = slots;
  return 0;
}

int nvmlDeviceGetMigDeviceHandleByIndex(const Device* board, unsigned slot, Device** device) {
  if (slot != 1 && slot != 4) return not_found;
  *device = new Device{board->board, slot};
  return 0;
}

int nvmlDeviceGetUUID(const Device* device, char* text, unsigned size) {
  std::snprintf(text, size, "%s-ab%u%u0000-0000-0000-0000-000000000000", device->instance > 0 ? "MIG" : "GPU",
                device->board, device->instance);
  return 0;
}

int nvmlDeviceGetName(const Device* /*device*/, char* text, unsigned size) {
  std::snprintf(text, size, "Model T");
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
