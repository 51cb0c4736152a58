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

/// The first is NaN in every format of 16 bits or more, as the usual poison is, and it is the only one that a
/// deterministic kernel which writes all its output ever meets. Where the bits vary from launch to launch, a written
/// byte matches a poison one time in 256, so it takes all of these to rule chance out in a large output.
constexpr std::array other_poisons{pair_of(0xfe, 0x7f), pair_of(0xfd, 0xfd), pair_of(0x5a, 0x5a), pair_of(0xa5, 0xa5),
                                   pair_of(0x33, 0x33), pair_of(0xc9, 0xc9), pair_of(0x17, 0x17), pair_of(0x96, 0x96)};

/// A shorter output may be one number, which a kernel that varies can rightly set to -1 in only some launches.
constexpr std::size_t least_blank_bytes = 16;

}  // namespace

UnwrittenBytes::UnwrittenBytes(const BufferSet& buffers) {
  for (const auto* buffer : buffers.with_roles({Role::output})) {
    outputs_.push_back({.buffer = buffer, .suspects = ByteSet(buffer->size_bytes())});
  }
  keep_suspects_holding(poison_bytes, outputs_);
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
  // A launch may skip bytes that the next one writes. If it left much poison, then either it wrote -1 there, as the
  // next launch must do too, or it wrote nothing.
  const bool blank = required_bytes_ >= least_blank_bytes && count_suspects(outputs_) == required_bytes_;
  auto stretches = outputs_;
  if (!blank) {
    for (auto& output : stretches) output.suspects.keep_whole_blocks();
  }
  // A kernel that varies may move its stretches of -1 or change their length, but it writes about as many again.
  const auto least_again_bytes = count_suspects(stretches) / (blank ? 1 : 2);
  bool written_again = true;
  for (const auto poison : other_poisons) {
    if (count_suspects(outputs_) == 0) break;
    relaunch(poison);
    keep_suspects_holding(poison, outputs_);
    if (least_again_bytes > 0 && count_usual_poison() < least_again_bytes) written_again = false;
  }
  if (count_suspects(outputs_) > 0) return report(outputs_);
  return written_again ? Verification{} : report(stretches);
}

std::size_t UnwrittenBytes::count_usual_poison() const {
  std::size_t count = 0;
  for (const auto& output : outputs_) {
    ByteSet bytes(output.buffer->size_bytes());
    bytes.keep_holding(poison_bytes, *output.buffer);
    count += bytes.count();
  }
  return count;
}

std::size_t UnwrittenBytes::count_suspects(const Outputs& outputs) {
  std::size_t count = 0;
  for (const auto& output : outputs) count += output.suspects.count();
  return count;
}

void UnwrittenBytes::keep_suspects_holding(BytePair poison, Outputs& outputs) {
  for (auto& [buffer, suspects] : outputs) suspects.keep_holding(poison, *buffer);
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
