#include "harness/worker_context.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace gpuqual {

Gpu& WorkerContext::gpu() {
  if (!gpu_) gpu_ = open_();
  return *gpu_;
}

Device* WorkerContext::device_for(const Description& description) {
  return description.on_gpu ? gpu().device.get() : nullptr;
}

MemoryLimiter* WorkerContext::impose_cap(Device* device) {
  if (device == nullptr || !cap_bytes_) return nullptr;
  if (!limiter_) limiter_.emplace(*device);
  limiter_->leave_free(*cap_bytes_);
  return &*limiter_;
}

void WorkerContext::wait_after_large_free() {
  constexpr std::uint64_t large_bytes = std::uint64_t{512} << 20U;
  const auto freed_bytes = std::exchange(freed_bytes_, 0) + (limiter_ ? limiter_->take_freed_bytes() : 0);
  if (freed_bytes < large_bytes) return;
  const auto freed_gib = static_cast<int>(freed_bytes >> 30U);
  std::this_thread::sleep_for(std::chrono::milliseconds(200 + 10 * freed_gib));
}

Conditions WorkerContext::sample_gpu_state() {
  if (last_sample_.other_processes == 0 || since_sample_.elapsed_s() > 1) {
    last_sample_ = gpu().device->conditions();
    since_sample_ = {};
  }
  return last_sample_;
}

void observe(Device* device, Conditions& seen) {
  if (device != nullptr) observe(device->conditions(), seen);
}

void observe(Conditions now, Conditions& seen) {
  now.other_processes = std::max(now.other_processes, seen.other_processes);
  now.computing_processes = std::max(now.computing_processes, seen.computing_processes);
  now.others_bytes = std::max(now.others_bytes, seen.others_bytes);
  for (const auto& throttle : seen.throttles) {
    if (std::ranges::count(now.throttles, throttle) == 0) now.throttles.push_back(throttle);
  }
  seen = std::move(now);
}

}  // namespace gpuqual
