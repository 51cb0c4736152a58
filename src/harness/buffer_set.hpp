#pragma once

#include <algorithm>
#include <deque>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "harness/guarded_buffer.hpp"
#include "harness/memory_limiter.hpp"

namespace gpuqual {

/// What a case runs in. All are null for a case on the host.
struct Setting {
  Device* device = nullptr;
  Meter* meter = nullptr;            ///< Null for a case that is being timed.
  MemoryLimiter* limiter = nullptr;  ///< Null without a cap on memory.
};

/// The buffers of one case.
class BufferSet final : public Buffers {
 public:
  explicit BufferSet(const Setting& setting) : setting_(setting) {}

  Buffer& add(std::string name, Role role, Place place, std::size_t size_bytes) override;

  /// With the buffer that could not be allocated, if there was one.
  [[nodiscard]] std::uint64_t device_bytes() const { return device_bytes_; }
  [[nodiscard]] bool device_refused() const { return device_refused_; }
  [[nodiscard]] std::vector<const GuardedBuffer*> with_roles(std::initializer_list<Role> roles) const;

  /// On the GPU, these two only enqueue.
  void poison(BytePair in_outputs = poison_bytes);
  void remember_inputs() { input_hashes_ = hashes_of({Role::input}); }

  /// These two call the members of the same names of each buffer.
  void keep_padding() { std::ranges::for_each(buffers_, &GuardedBuffer::keep_padding); }
  void reset_padding() { std::ranges::for_each(buffers_, &GuardedBuffer::reset_padding); }

  /// Whether the guard bands and the remembered inputs are as they were.
  [[nodiscard]] Verification inspect() const;
  /// Of all the output. Empty if there is none.
  [[nodiscard]] std::string digest() const { return pending_digest()(); }
  /// The same, for a caller that has more to ask of the GPU before it waits.
  [[nodiscard]] std::function<std::string()> pending_digest() const;

 private:
  MemorySpace& space_of(Place place);
  void make_room(Place place, std::size_t size_bytes);
  [[nodiscard]] std::vector<Pending> hashes_of(std::initializer_list<Role> roles) const;

  Setting setting_;
  HostSpace host_;
  std::deque<GuardedBuffer> buffers_;
  std::vector<Pending> input_hashes_;
  std::uint64_t device_bytes_ = 0;
  std::uint64_t pageable_bytes_ = 0;
  bool device_refused_ = false;
};

}  // namespace gpuqual
