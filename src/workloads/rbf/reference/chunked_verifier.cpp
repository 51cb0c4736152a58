#include "workloads/rbf/reference/chunked_verifier.hpp"

#include <algorithm>

namespace gpuqual::rbf::testbed {
namespace {

template <class T>
T* room_for(std::uint64_t bytes, std::vector<T>& array) {
  array.resize(std::max(array.size(), bytes / sizeof(T)));
  return bytes == 0 ? nullptr : array.data();
}

}  // namespace

RowBytes row_bytes(const Problem& problem, Outputs outputs) {
  const auto k = static_cast<std::uint64_t>(problem.neighbours);
  if (!outputs.weights) return {.neighbours = k * sizeof(std::int32_t)};
  return {.neighbours = k * sizeof(std::int32_t),
          .weights = k * sizeof(double),
          .multipliers = static_cast<std::uint64_t>(polynomial_terms(problem)) * sizeof(double),
          .status = sizeof(Status)};
}

ChunkedVerifier::ChunkedVerifier(const Problem& problem, Scene& scene, Outputs outputs)
    : problem_(problem), outputs_(outputs), judge_(problem, scene, outputs) {}

Stencils ChunkedVerifier::rows_on(HostChunk& tray, std::uint64_t count) const {
  const auto row = row_bytes(problem_, outputs_);
  return {.neighbours = room_for(count * row.neighbours, tray.neighbours),
          .weights = room_for(count * row.weights, tray.weights),
          .status = room_for(count * row.status, tray.status),
          .multipliers = room_for(count * row.multipliers, tray.multipliers)};
}

void ChunkedVerifier::carry(std::uint64_t first, std::uint64_t count, const Reader& read) {
  const auto piece = piece_bytes / row_bytes(problem_, outputs_).total();
  for (std::uint64_t done = 0; done < count; done += piece) {
    const auto rows = std::min(piece, count - done);
    const Chunk chunk{.first = first + done, .count = rows, .rows = rows_on(trays_[turn_++ % 2], rows)};
    read(chunk);
    if (judging_.valid()) judging_.get();
    judging_ = std::async(std::launch::async, [this, chunk] { judge_.examine(chunk); });
  }
}

Verification ChunkedVerifier::verdict() {
  if (judging_.valid()) judging_.get();
  return judge_.verdict();
}

}  // namespace gpuqual::rbf::testbed
