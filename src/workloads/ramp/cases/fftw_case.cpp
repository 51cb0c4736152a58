#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "results/results.hpp"
#include "util/host_block.hpp"
#include "workloads/fft/cases/measured_plan.hpp"
#include "workloads/ramp/cases/ramp_case.hpp"
#include "workloads/ramp/kernels/chunk.hpp"
#include "workloads/ramp/reference/convolution.hpp"

namespace gpuqual::ramp {
namespace {

fft::Transform in_place(fft::Kind kind, const Chunk& row) {
  return {.kind = kind, .shape = {row.length}, .inplace = true};
}

/// The ramp's frequency response, divided by the transform length. Each value is stored twice, to multiply the real and
/// the imaginary part.
template <class Real>
std::vector<Real> response_of(const Chunk& row, double spacing) {
  std::vector<double> taps(2 * std::size_t{row.frequencies()});
  const auto plan =
      fft::FftwPlan<double>::estimate(in_place(fft::Kind::r2c, row), {.input = taps.data(), .output = taps.data()});
  for (std::size_t distance = 0; distance < row.width; ++distance) {
    taps[distance] = taps[(row.length - distance) % row.length] = tap_at(distance, spacing);
  }
  plan.execute();
  std::vector<Real> response(taps.size());
  for (std::size_t at = 0; at < taps.size(); ++at) response[at] = static_cast<Real>(taps[at / 2 * 2] / row.length);
  return response;
}

/// The CPU baseline. Each thread runs both transforms on one row at a time, so that the row stays in its cache.
template <class Real>
class RowFilter {
 public:
  explicit RowFilter(const Problem& problem)
      : row_(chunk_of(problem, 0)),
        rows_(rows_of(problem)),
        response_(response_of<Real>(row_, problem.spacing)),
        lines_(allocate_lines()),
        forward_(plan(fft::Kind::r2c)),
        inverse_(plan(fft::Kind::c2r)) {}

  [[nodiscard]] const char* planner() const { return inverse_.planner; }

  void apply(const Real* input, Real* output) const {
    const auto share = (rows_ + lines_.size() - 1) / lines_.size();
    parallel_for(lines_.size(), share * row_.length, [&](std::uint64_t begin, std::uint64_t end) {
      for (auto row = begin * share; row < std::min(rows_, end * share); ++row) {
        filter(input + row * row_.width, block_as<Real>(lines_[begin]), output + row * row_.width);
      }
    });
  }

 private:
  /// Allocates one padded row for each thread.
  [[nodiscard]] std::vector<Block> allocate_lines() const {
    std::vector<Block> lines(std::min<std::uint64_t>(rows_, threads_for(rows_ * row_.length)));
    for (auto& line : lines) line = allocate_host_block(response_.size() * sizeof(Real));
    return lines;
  }

  [[nodiscard]] fft::MeasuredPlan<Real> plan(fft::Kind kind) const {
    auto* line = block_as<Real>(lines_.front());
    const auto name = fmt::format("ramp/{}/{}/{}", static_cast<int>(kind), sizeof(Real), row_.length);
    return fft::MeasuredPlan<Real>::make(in_place(kind, row_), {.input = line, .output = line}, name);
  }

  void filter(const Real* input, Real* line, Real* output) const {
    std::fill(std::copy_n(input, row_.width, line), line + row_.length, Real{0});
    forward_.plan.execute_in(fft::Kind::r2c, line);
    for (std::size_t at = 0; at < response_.size(); ++at) line[at] *= response_[at];
    inverse_.plan.execute_in(fft::Kind::c2r, line);
    std::copy_n(line, row_.width, output);
  }

  Chunk row_;
  std::uint64_t rows_;
  std::vector<Real> response_;
  std::vector<Block> lines_;
  fft::MeasuredPlan<Real> forward_;
  fft::MeasuredPlan<Real> inverse_;
};

template <class Real>
class FftwCase final : public RampCase {
 public:
  using RampCase::RampCase;

  Plan plan(Stream /*stream*/) override {
    filter_ = std::make_unique<RowFilter<Real>>(problem());
    return {};
  }

  void launch(Stream /*stream*/) override { filter_->apply(input().template as<Real>(), output().template as<Real>()); }

  Verification verify(Seed seed, Stream stream) override {
    auto result = RampCase::verify(seed, stream);
    result.observations[fftw_planner_key] = filter_->planner();
    return result;
  }

  void release() override { filter_.reset(); }

 private:
  std::unique_ptr<RowFilter<Real>> filter_;
};

}  // namespace

std::unique_ptr<Case> make_fftw_case(const Projections& projections, const Description& description) {
  return with_element_type<float, double>(projections.problem.precision, [&]<class Real>() -> std::unique_ptr<Case> {
    return std::make_unique<FftwCase<Real>>(projections, description);
  });
}

}  // namespace gpuqual::ramp
