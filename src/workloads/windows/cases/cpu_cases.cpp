#include "util/parallel.hpp"
#include "workloads/windows/cases/cases.hpp"
#include "workloads/windows/cases/cpu_extractor.hpp"
#include "workloads/windows/cases/fftw_correlator.hpp"

namespace gpuqual::windows {
namespace {

/// Lists the grid's origins. It does not use `Origins`, so that it shares no code with the reference.
std::vector<Origin> list_grid(const Problem& problem, std::uint64_t count) {
  std::vector<Origin> origins(count);
  Origin next;
  for (auto& origin : origins) {
    origin = next;
    next.column += problem.step.columns;
    if (next.column + problem.window.columns > problem.image.columns) next = {.row = next.row + problem.step.rows};
  }
  return origins;
}

template <class Engine>
class CpuCase final : public ImageCase {
 public:
  using ImageCase::ImageCase;

  Plan plan(Stream /*stream*/) override {
    engine_ = std::make_unique<Engine>(problem());
    if (request().placement == Placement::grid) grid_ = list_grid(problem(), request().count);
    return {};
  }

  void launch(Stream /*stream*/) override {
    run(*engine_, {request().placement == Placement::grid ? grid_.data() : selection().origins, request().count});
  }

  void release() override { engine_.reset(); }

 private:
  void run(const CpuExtractor& extractor, std::span<const Origin> origins) const {
    const auto area = problem().window.area();
    const auto* pixels = image(0);
    with_windows([&](auto* windows) {
      parallel_for(origins.size(), area, [&](std::uint64_t begin, std::uint64_t end) {
        for (auto index = begin; index < end; ++index)
          extractor.extract(pixels, origins[index], windows + index * area);
      });
    });
  }

  void run(FftwCorrelator& correlator, std::span<const Origin> origins) const {
    correlator.correlate(image(0), image(1), origins, {vectors(), origins.size()});
  }

  std::unique_ptr<Engine> engine_;
  std::vector<Origin> grid_;
};

}  // namespace

std::unique_ptr<Case> make_cpu_case(const Request& request, const Description& description) {
  if (request.kind == Kind::extract) return std::make_unique<CpuCase<CpuExtractor>>(request, description);
  return std::make_unique<CpuCase<FftwCorrelator>>(request, description);
}

}  // namespace gpuqual::windows
