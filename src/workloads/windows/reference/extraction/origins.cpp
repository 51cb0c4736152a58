#include "workloads/windows/reference/extraction/origins.hpp"

#include <array>
#include <limits>

namespace gpuqual::windows {
namespace {

std::int32_t edge_place(std::int32_t image, std::int32_t window, std::uint64_t index) {
  using Limits = std::numeric_limits<std::int32_t>;
  // Multiplied into a 32-bit byte offset, this coordinate wraps round to the start of the image.
  constexpr std::int32_t wrapping = 1 << 30;
  const auto last = image - window;
  const std::array<std::int32_t, Origins::edge_places> places{-1,
                                                              last + 1,  // one pixel over
                                                              0,
                                                              last,  // flush
                                                              -window / 2,
                                                              last + window / 2,  // half over
                                                              1 - window,
                                                              image - 1,  // one pixel left
                                                              -window,
                                                              image,  // just outside
                                                              Limits::min(),
                                                              Limits::max(),
                                                              -wrapping,
                                                              wrapping,
                                                              last / 2};
  return places.at(index % places.size());
}

std::int32_t random_place(std::int32_t image, std::int32_t window, std::uint64_t bits) {
  const auto places = static_cast<std::uint64_t>(std::int64_t{image} + window + 1);
  return static_cast<std::int32_t>(bits % places) - window;
}

}  // namespace

// The origins use a separate random sequence, because the pixels are generated from the same seed.
Origins::Origins(const Problem& problem, Placement placement, Seed seed)
    : problem_(problem), placement_(placement), seed_(random_bits(~seed, 0)), grid_(grid_of(problem)) {}

Origin Origins::operator[](std::uint64_t index) const {
  const auto image = problem_.image;
  const auto window = problem_.window;
  if (placement_ == Placement::random) {
    return {.row = random_place(image.rows, window.rows, random_bits(seed_, 2 * index)),
            .column = random_place(image.columns, window.columns, random_bits(seed_, 2 * index + 1))};
  }
  if (placement_ == Placement::edges) {
    // The pairs are listed along diagonals, so that even a few windows reach all four edges.
    return {.row = edge_place(image.rows, window.rows, index),
            .column = edge_place(image.columns, window.columns, index + index / edge_places)};
  }
  const auto number = index % grid_.area();
  const auto columns = static_cast<std::uint64_t>(grid_.columns);
  return {.row = static_cast<std::int32_t>(number / columns) * problem_.step.rows,
          .column = static_cast<std::int32_t>(number % columns) * problem_.step.columns};
}

}  // namespace gpuqual::windows
