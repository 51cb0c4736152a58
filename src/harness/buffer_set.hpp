#pragma once

#include <deque>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "harness/guarded_buffer.hpp"

namespace gpuqual {

/// The buffers of one case.
class BufferSet final : public Buffers {
 public:
  /// Both are null for a case on the host, and the meter for a case that is being timed.
  BufferSet(Device* device, Meter* meter) : device_(device), meter_(meter) {}

  Buffer& add(std::string name, Role role, Place place, std::size_t size_bytes) override;

  /// With the buffer that could not be allocated, if there was one.
  [[nodiscard]] std::uint64_t device_bytes() const { return device_bytes_; }
  [[nodiscard]] bool device_refused() const { return device_refused_; }
  [[nodiscard]] std::vector<const GuardedBuffer*> with_roles(std::initializer_list<Role> roles) const;

  void poison();
  void remember_inputs();
  /// Whether the guard bands and the remembered inputs are as they were.
  [[nodiscard]] Verification inspect() const;
  /// Of all the output. Empty if there is none.
  [[nodiscard]] std::string digest() const;

 private:
  MemorySpace& space_of(Place place);

  Device* device_;
  Meter* meter_;
  HostSpace host_;
  std::deque<GuardedBuffer> buffers_;
  std::vector<std::uint64_t> input_hashes_;
  std::uint64_t device_bytes_ = 0;
  bool device_refused_ = false;
};

}  // namespace gpuqual
