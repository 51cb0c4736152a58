#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gpuqual/workload.hpp"
#include "workloads/windows/cases/request.hpp"
#include "workloads/windows/reference/extraction/image.hpp"

namespace gpuqual::windows {

/// The base of the GPU and CPU cases, which gives them the same inputs and checks. They add `plan` and `launch`.
class ImageCase : public Case {
 public:
  /// The table of origins is written in pieces of this size.
  static constexpr std::uint64_t table_piece_bytes = std::uint64_t{1} << 20U;

  ImageCase(Request request, Description description);

  [[nodiscard]] Description describe() const override { return description_; }
  void allocate(Buffers& buffers) override;
  void fill(Seed seed, Stream stream) override;
  Verification verify(Seed seed, Stream stream) override;

 protected:
  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Problem& problem() const { return request_.problem; }
  [[nodiscard]] const std::byte* image(std::size_t index) const { return images_.at(index)->as<std::byte>(); }
  [[nodiscard]] Selection selection() const;
  [[nodiscard]] Vector* vectors() const { return output_->as<Vector>(); }

  /// Calls `action` with the output of an extraction, as a pointer to the problem's precision.
  template <class Action>
  void with_windows(const Action& action) const {
    with_element_type<float, double>(problem().precision, [&]<class Real>() { action(output_->as<Real>()); });
  }

 private:
  /// The input images for a seed. The most recent ones are cached, because both `fill` and `verify` need them.
  const std::vector<HostImage>& host_images(Seed seed);
  [[nodiscard]] std::vector<Origin> list_origins(Seed seed, std::uint64_t first, std::uint64_t count) const;

  Request request_;
  Description description_;
  std::vector<Buffer*> images_;
  Buffer* table_ = nullptr;  // The table of origins, or null if the windows lie on the grid.
  Buffer* output_ = nullptr;
  std::vector<HostImage> host_images_;
  std::optional<Seed> images_seed_;
};

std::unique_ptr<Case> make_cpu_case(const Request& request, const Description& description);
std::unique_ptr<Case> make_gpu_case(const Request& request, const Description& description);

}  // namespace gpuqual::windows
