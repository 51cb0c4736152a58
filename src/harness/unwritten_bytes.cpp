#include "harness/unwritten_bytes.hpp"

#include <fmt/format.h>

#include <array>

#include "results/results.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr BytePair pair_of(unsigned even, unsigned odd) {
  return {.even = static_cast<std::byte>(even), .odd = static_cast<std::byte>(odd)};
}

/// The first pattern is NaN in every format of 16 bits or more, like the usual poison. A deterministic kernel that
/// writes all its output never sees the others. If the bits vary from launch to launch, a written byte matches a
/// pattern one time in 256, so all eight are needed to rule out chance in a large output.
constexpr std::array other_poisons{pair_of(0xfe, 0x7f), pair_of(0xfd, 0xfd), pair_of(0x5a, 0x5a), pair_of(0xa5, 0xa5),
                                   pair_of(0x33, 0x33), pair_of(0xc9, 0xc9), pair_of(0x17, 0x17), pair_of(0x96, 0x96)};

/// A shorter output may be one number, which a nondeterministic kernel may correctly set to -1 in only some launches.
constexpr std::size_t min_all_poison_bytes = 16;

}  // namespace

UnwrittenBytes::UnwrittenBytes(const BufferSet& buffers) {
  for (const auto* buffer : buffers.with_roles({Role::output})) {
    outputs_.push_back({.buffer = buffer, .suspects = ByteSet(buffer->size_bytes())});
    outputs_.back().suspects.keep_matching(poison_bytes, *buffer);
  }
}

void UnwrittenBytes::exclude_padding() {
  for (auto& [buffer, suspects] : outputs_) {
    ByteSet required(buffer->size_bytes());
    for (const auto& padding : buffer->padding()) required.remove(padding);
    required_bytes_ += required.count();
    suspects.intersect(required);
  }
}

Verification UnwrittenBytes::search(const Relaunch& relaunch) {
  // A launch may skip bytes that the next one writes. If it left long runs of poison, then either it wrote -1 there, in
  // which case the next launch must do so too, or it wrote nothing there.
  const bool all_poison = required_bytes_ >= min_all_poison_bytes && count_suspects(outputs_) == required_bytes_;
  auto runs = outputs_;
  if (!all_poison) {
    for (auto& output : runs) output.suspects.keep_whole_blocks();
  }
  // A nondeterministic kernel may move its runs of -1 or change their length, but it writes about as many such bytes.
  const auto least_again_bytes = count_suspects(runs) / (all_poison ? 1 : 2);
  bool written_again = true;
  for (const auto poison : other_poisons) {
    if (count_suspects(outputs_) == 0) break;
    relaunch(poison);
    for (auto& [buffer, suspects] : outputs_) suspects.keep_matching(poison, *buffer);
    if (least_again_bytes > 0 && count_usual_poison() < least_again_bytes) written_again = false;
  }
  if (count_suspects(outputs_) > 0) return report(outputs_);
  return written_again ? Verification{} : report(runs);
}

std::size_t UnwrittenBytes::count_usual_poison() const {
  std::size_t count = 0;
  for (const auto& output : outputs_) {
    ByteSet bytes(output.buffer->size_bytes());
    bytes.keep_matching(poison_bytes, *output.buffer);
    count += bytes.count();
  }
  return count;
}

std::size_t UnwrittenBytes::count_suspects(const Outputs& outputs) {
  std::size_t count = 0;
  for (const auto& output : outputs) count += output.suspects.count();
  return count;
}

Verification UnwrittenBytes::report(const Outputs& outputs) {
  Verification result{.checks = {{.metric = "unwritten_bytes", .value = static_cast<double>(count_suspects(outputs))}}};
  for (const auto& [buffer, suspects] : outputs) {
    const auto first = suspects.first();
    if (!first) continue;
    add_diagnosis(result, fmt::format("the launch left {} of the buffer \"{}\" unwritten, the first at offset {}",
                                      counted(suspects.count(), "byte"), buffer->spec().name, *first));
  }
  result.observations[diagnosis_key] += " (declare padding with Buffer::declare_padding)";
  return result;
}

}  // namespace gpuqual
