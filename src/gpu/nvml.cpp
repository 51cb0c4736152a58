#include "gpu/nvml.hpp"

#include <array>
#include <limits>
#include <utility>

#include "gpu/shared_library.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

// Not every toolkit has nvml.h. These layouts and numbers are those of its versioned, stable interface.
struct MemoryV2 {
  unsigned version = sizeof(MemoryV2) | (2U << 24U);
  unsigned long long total = 0, reserved = 0, free = 0, used = 0;
};

struct ProcessV2 {
  unsigned pid;
  unsigned long long used_bytes;
  unsigned gpu_instance, compute_instance;
};

constexpr int no_permission = 4;
constexpr int not_found = 6;
constexpr int function_not_found = 13;
constexpr int sm_clock = 1;
constexpr int memory_clock = 2;
constexpr int die_sensor = 0;
constexpr unsigned max_processes = 1024;

constexpr std::array<std::pair<unsigned long long, const char*>, 7> throttle_reasons{{{0x2, "clock setting"},
                                                                                      {0x4, "power cap"},
                                                                                      {0x8, "hardware slowdown"},
                                                                                      {0x10, "sync boost"},
                                                                                      {0x20, "software thermal"},
                                                                                      {0x40, "hardware thermal"},
                                                                                      {0x80, "power brake"}}};

std::optional<SharedLibrary> start_nvml() {
  try {
    SharedLibrary library("libnvidia-ml.so.1");
    const auto init = library.optional<int (*)()>("nvmlInit_v2");
    if (init != nullptr && init() == 0) return library;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

const std::optional<SharedLibrary>& nvml() {
  static const auto library = start_nvml();
  return library;
}

template <class... Arguments>
int status_of(const char* name, Arguments... arguments) {
  const auto& library = nvml();
  const auto function = library ? library->optional<int (*)(Arguments...)>(name) : nullptr;
  return function == nullptr ? function_not_found : function(arguments...);
}

/// True if the function exists and succeeded.
template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  return status_of(name, arguments...) == 0;
}

/// Empty if the call fails.
template <class... Subject>
std::string text(const char* name, Subject... subject) {
  std::array<char, 96> written{};
  return call(name, subject..., written.data(), unsigned{written.size()}) ? written.data() : "";
}

template <class... Selector>
std::optional<int> number(const char* name, void* card, Selector... selector) {
  unsigned value = 0;
  if (card == nullptr || !call(name, card, selector..., &value)) return std::nullopt;
  return static_cast<int>(value);
}

/// For the modes that have a present value and one for the next boot.
std::optional<bool> mode(const char* name, void* card) {
  unsigned present = 0;
  unsigned pending = 0;
  if (card == nullptr || !call(name, card, &present, &pending)) return std::nullopt;
  return present != 0;
}

std::vector<CardUse::Process> processes(const char* name, void* card) {
  std::vector<ProcessV2> listed(max_processes);
  unsigned count = max_processes;
  listed.resize(call(name, card, &count, listed.data()) ? count : 0);
  std::vector<CardUse::Process> found;
  for (const auto& process : listed) {
    found.push_back({.pid = process.pid});
    if (process.used_bytes != std::numeric_limits<unsigned long long>::max()) found.back().bytes = process.used_bytes;
  }
  return found;
}

/// Nothing if this job may not use it.
void add_card(void* handle, int status, std::vector<VisibleCard>& cards) {
  if (status == no_permission) return;
  VisibleCard card;
  if (status == 0) card = {.selector = text("nvmlDeviceGetUUID", handle), .name = text("nvmlDeviceGetName", handle)};
  if (card.selector.empty())
    card.problem = "the driver counts it and cannot reach it; see what nvidia-smi and dmesg say";
  cards.push_back(std::move(card));
}

void add_instances(void* board, std::vector<VisibleCard>& cards) {
  const auto slots = static_cast<unsigned>(number("nvmlDeviceGetMaxMigDeviceCount", board).value_or(0));
  bool any = false;
  for (unsigned slot = 0; slot < slots; ++slot) {
    void* instance = nullptr;
    const int status = status_of("nvmlDeviceGetMigDeviceHandleByIndex", board, slot, &instance);
    if (status == not_found) continue;
    any = true;
    add_card(instance, status, cards);
  }
  if (any) return;
  cards.push_back({.name = text("nvmlDeviceGetName", board), .problem = "it is in MIG mode and has no instance"});
}

}  // namespace

std::string nvml_driver_version() { return text("nvmlSystemGetDriverVersion"); }

std::vector<VisibleCard> nvml_cards() {
  std::vector<VisibleCard> cards;
  unsigned count = 0;
  if (!call("nvmlDeviceGetCount_v2", &count)) return cards;
  for (unsigned index = 0; index < count; ++index) {
    void* board = nullptr;
    const int status = status_of("nvmlDeviceGetHandleByIndex_v2", index, &board);
    if (status == 0 && mode("nvmlDeviceGetMigMode", board).value_or(false)) {
      add_instances(board, cards);
    } else {
      add_card(board, status, cards);
    }
  }
  return cards;
}

NvmlCard::NvmlCard(const std::string& pci_bus_id, const std::string& uuid) {
  if (!call("nvmlDeviceGetHandleByUUID", ("GPU-" + uuid).c_str(), &board_) &&
      !call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &board_)) {
    board_ = nullptr;
  }
  const bool partitioned = mode("nvmlDeviceGetMigMode", board_).value_or(false);
  if (!partitioned || !call("nvmlDeviceGetHandleByUUID", ("MIG-" + uuid).c_str(), &instance_)) instance_ = board_;
}

void NvmlCard::describe(GpuInfo& info) const {
  info.max_sm_clock_mhz = number("nvmlDeviceGetMaxClockInfo", board_, sm_clock);
  info.max_memory_clock_mhz = number("nvmlDeviceGetMaxClockInfo", board_, memory_clock);
  if (const auto limit_mw = number("nvmlDeviceGetEnforcedPowerLimit", board_)) info.power_limit_w = *limit_mw / 1000;
  info.mig = mode("nvmlDeviceGetMigMode", board_);
}

CardUse NvmlCard::use() const {
  if (instance_ == nullptr) return {};
  MemoryV2 memory;
  return {.compute = processes("nvmlDeviceGetComputeRunningProcesses_v3", instance_),
          .draws = number("nvmlDeviceGetDisplayActive", board_).value_or(0) != 0 ||
                   !processes("nvmlDeviceGetGraphicsRunningProcesses_v3", instance_).empty(),
          .used_bytes = call("nvmlDeviceGetMemoryInfo_v2", instance_, &memory) ? memory.used : 0};
}

Conditions NvmlCard::conditions() const {
  Conditions conditions{.sm_clock_mhz = number("nvmlDeviceGetClockInfo", board_, sm_clock),
                        .temperature_c = number("nvmlDeviceGetTemperature", board_, die_sensor)};
  unsigned long long reasons = 0;
  if (board_ != nullptr && (call("nvmlDeviceGetCurrentClocksEventReasons", board_, &reasons) ||
                            call("nvmlDeviceGetCurrentClocksThrottleReasons", board_, &reasons))) {
    for (const auto& [bit, name] : throttle_reasons) {
      if ((reasons & bit) != 0) conditions.throttles.emplace_back(name);
    }
  }
  return conditions;
}

}  // namespace gpuqual
