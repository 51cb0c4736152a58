#include "workloads/windows/cases/cases.hpp"

#include <algorithm>
#include <utility>

#include "workloads/windows/reference/correlation/verify.hpp"
#include "workloads/windows/reference/extraction/verify.hpp"

namespace gpuqual::windows {

ImageCase::ImageCase(Request request, Description description)
    : request_(std::move(request)), description_(std::move(description)) {}

void ImageCase::allocate(Buffers& buffers) {
  const auto place = description_.on_gpu ? Place::device : Place::host;
  const bool extracts = request_.kind == Kind::extract;
  images_ = {&buffers.add("image", Role::input, place, image_bytes(problem()))};
  if (!extracts) images_.push_back(&buffers.add("second image", Role::input, place, image_bytes(problem())));
  if (request_.table_bytes() > 0) table_ = &buffers.add("origins", Role::input, place, request_.table_bytes());
  output_ = &buffers.add(extracts ? "windows" : "vectors", Role::output, place, request_.output_bytes());
}

void ImageCase::fill(Seed seed, Stream /*stream*/) {
  for (std::size_t index = 0; index < images_.size(); ++index) host_images(seed)[index].write_to(*images_[index]);
  if (table_ == nullptr) return;
  constexpr auto piece = table_piece_bytes / sizeof(Origin);
  for (std::uint64_t first = 0; first < request_.count; first += piece) {
    const auto origins = list_origins(seed, first, std::min(piece, request_.count - first));
    table_->write(first * sizeof(Origin), std::as_bytes(std::span(origins)));
  }
}

Verification ImageCase::verify(Seed seed, Stream /*stream*/) {
  const auto& images = host_images(seed);
  if (request_.kind == Kind::extract) {
    return verify_windows(problem(), images[0], Origins(problem(), request_.placement, seed), *output_);
  }
  std::vector<Vector> found(request_.count);
  output_->read(0, std::as_writable_bytes(std::span(found)));
  const ImagePair pair{.first = images[0].bytes().data(), .second = images[1].bytes().data()};
  return verify_vectors(packed(problem()), request_.flow, pair, list_origins(seed, 0, request_.count), found);
}

Selection ImageCase::selection() const {
  return {.count = request_.count, .origins = table_ == nullptr ? nullptr : table_->as<Origin>()};
}

const std::vector<HostImage>& ImageCase::host_images(Seed seed) {
  if (images_seed_ == seed) return host_images_;
  while (host_images_.size() < request_.images()) host_images_.emplace_back(problem());
  if (request_.kind == Kind::extract) {
    host_images_[0].draw_distinct(seed);
  } else {
    draw_pair(packed(problem()), request_.flow, seed, host_images_[0].bytes(), host_images_[1].bytes());
  }
  images_seed_ = seed;
  return host_images_;
}

std::vector<Origin> ImageCase::list_origins(Seed seed, std::uint64_t first, std::uint64_t count) const {
  const Origins origins(problem(), request_.placement, seed);
  std::vector<Origin> list(count);
  for (auto& origin : list) origin = origins[first++];
  return list;
}

}  // namespace gpuqual::windows
