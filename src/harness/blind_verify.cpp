#include "harness/blind_verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/quantity.hpp"
#include "core/results.hpp"

namespace gpuqual {
namespace {

/// Shorter runs of set bits are common in numbers that were written.
using Word = std::uint32_t;

std::optional<std::size_t> offset_of_poison(const Buffer& buffer) {
  const auto words = buffer.size_bytes() / sizeof(Word);
  std::vector<Word> piece(std::min<std::size_t>(words, mebibyte));
  for (std::size_t done = 0; done < words; done += piece.size()) {
    piece.resize(std::min(piece.size(), words - done));
    buffer.read(done * sizeof(Word), std::as_writable_bytes(std::span(piece)));
    const auto found = std::ranges::find(piece, ~Word{0});
    if (found != piece.end()) return (done + static_cast<std::size_t>(found - piece.begin())) * sizeof(Word);
  }
  return std::nullopt;
}

bool passes_without_launch(LiveCase& live, int execution) {
  live.prepare(execution);
  try {
    return std::ranges::all_of(live.verify().checks, passes);
  } catch (const std::exception&) {
    return false;  // throwing is one way to notice
  }
}

}  // namespace

void BlindVerify::look_at_outputs(const LiveCase& live, int execution) {
  if (!is_plugin_family(live.description().family)) return;
  for (const auto* buffer : live.buffers().with_roles({Role::output})) {
    if (unwritten_) return;
    if (const auto offset = offset_of_poison(*buffer)) {
      unwritten_ = fmt::format("byte {} of the buffer \"{}\"", *offset, buffer->spec().name);
      execution_ = execution;
    }
  }
}

Verification BlindVerify::judge(LiveCase& live, int last_execution) const {
  // Under a new seed, so that whatever the case has kept of its last launch is wrong too.
  if (!unwritten_ || !passes_without_launch(live, last_execution + 1)) return {};
  Verification result{.checks = {{.metric = "blind_verify", .value = 1, .execution = execution_}}};
  add_diagnosis(result, fmt::format("{} looks unwritten, and verify passes even without a launch, as it does if it "
                                    "drops a NaN",
                                    *unwritten_));
  return result;
}

}  // namespace gpuqual
