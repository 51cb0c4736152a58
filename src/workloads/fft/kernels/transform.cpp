#include <algorithm>
#include <deque>
#include <string>

#include "workloads/common/kernels/batch_plan.hpp"
#include "workloads/common/kernels/host/arguments.hpp"
#include "workloads/common/kernels/pieces.hpp"
#include "workloads/common/kernels/workspace.hpp"
#include "workloads/fft/kernels/host/passes.hpp"
#include "workloads/fft/kernels/lane.hpp"

namespace gpuqual::staged {
namespace {

struct HostArray {
  std::byte* first = nullptr;
  bool pinned = false;
};

HostArray host_array(void* address, const std::string& name) {
  require_array(address, name);
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "querying the memory type of an array");
  if (attributes.type == cudaMemoryTypeDevice) throw UsageError("the " + name + " must be on the host, not the GPU");
  return {.first = static_cast<std::byte*>(address), .pinned = attributes.type == cudaMemoryTypeHost};
}

FftBatch batch_of(const Problem& problem, const Pass& pass) {
  auto kind = problem.inverse || problem.kind == Kind::c2r ? FftBatch::Kind::inverse : FftBatch::Kind::forward;
  if (pass.kind != Kind::c2c) kind = pass.kind == Kind::r2c ? FftBatch::Kind::r2c : FftBatch::Kind::c2r;
  return {.kind = kind,
          .precision = problem.precision,
          .shape = pass.shape,
          .count = pass.slab_columns,
          .interleaved = pass.rows > 1};
}

/// The passes for one size of slab, with their plans and the GPU memory that they need.
struct Schedule {
  Schedule(const Problem& problem, std::size_t most_slab_bytes) : passes(passes_of(problem, most_slab_bytes)) {
    for (const auto& pass : passes) {
      slab_bytes = std::max(slab_bytes, pass.slab_bytes());
      const auto slabs = pass.matrices * ((pass.columns - 1) / pass.slab_columns + 1);
      lanes = std::max(lanes, std::min<std::size_t>(slabs, slabs_in_flight));
      work_bytes =
          std::max(work_bytes, plans.emplace_back(batch_of(problem, pass), BatchPlan::WorkArea::external).work_bytes());
    }
  }

  [[nodiscard]] std::size_t piece_bytes() const { return slab_bytes; }
  [[nodiscard]] std::size_t device_bytes() const { return lanes * slab_bytes + work_bytes; }

  std::vector<Pass> passes;
  std::deque<BatchPlan> plans;
  std::size_t lanes = 1;
  std::size_t slab_bytes = 0;
  std::size_t work_bytes = 0;
};

/// The first attempt leaves room for a work area of one slab, which is usually enough.
std::unique_ptr<Schedule> schedule_within_budget(const Problem& problem) {
  return plan_within_budget<Schedule>(problem, problem.budget_bytes, problem.budget_bytes / (slabs_in_flight + 1),
                                      least_slab_bytes(problem));
}

/// The range of columns of one matrix that goes into a slab.
struct ColumnRange {
  std::uint64_t matrix;
  std::uint64_t first;
  std::uint64_t count;
};

Strip strip_of(const Pass& pass, const ColumnRange& cut, const HostArray& array, std::size_t item_bytes) {
  return {.host = array.first + (cut.matrix * pass.rows * pass.columns + cut.first) * item_bytes,
          .pinned = array.pinned,
          .host_pitch_bytes = pass.columns * item_bytes,
          .slab_pitch_bytes = pass.slab_columns * item_bytes,
          .row_bytes = cut.count * item_bytes,
          .rows = pass.rows};
}

}  // namespace

struct Transform::State {
  explicit State(const Problem& given)
      : problem(validated(given)), workspace(problem.budget_bytes), schedule(schedule_within_budget(problem)) {
    workspace.require(schedule->device_bytes(), "the staged transform");
    void* work_area = workspace.take<std::byte>(schedule->work_bytes);
    for (const auto& plan : schedule->plans) plan.set_work_area(work_area);
    while (lanes.size() < schedule->lanes) {
      lanes.emplace_back(workspace.take<std::byte>(schedule->slab_bytes), schedule->slab_bytes);
    }
  }

  /// The plans share a work area, so each slab waits for the one before. Only the transfers overlap.
  void transform(const BatchPlan& plan, const Lane& lane, std::size_t target_offset_bytes) const {
    check(cudaStreamWaitEvent(lane.stream(), work_area_free.get()), "waiting for the work area");
    plan.execute(lane.slab(), lane.slab() + target_offset_bytes, lane.stream());
    check(cudaEventRecord(work_area_free.get(), lane.stream()), "releasing the work area");
  }

  void run(const Pass& pass, const BatchPlan& plan, const HostArray& source, const HostArray& target) {
    std::size_t slabs = 0;
    for (std::uint64_t matrix = 0; matrix < pass.matrices; ++matrix) {
      for_each_piece(pass.columns, pass.slab_columns, [&](std::uint64_t first, std::uint64_t count) {
        auto& lane = lanes[slabs++ % lanes.size()];
        const ColumnRange cut{.matrix = matrix, .first = first, .count = count};
        if (count < pass.slab_columns) {
          // cuFFT may transform two real rows as one complex row, so stale data could corrupt the last row.
          check(cudaMemsetAsync(lane.slab(), 0, pass.slab_bytes(), lane.stream()), "clearing a slab");
        }
        lane.upload(strip_of(pass, cut, source, pass.source_item_bytes));
        transform(plan, lane, pass.target_offset_bytes());
        auto result = strip_of(pass, cut, target, pass.target_item_bytes);
        result.slab_offset_bytes = pass.target_offset_bytes();
        lane.download(result);
      });
    }
    for (auto& lane : lanes) lane.finish();
  }

  Problem problem;
  Workspace workspace;
  std::unique_ptr<Schedule> schedule;
  std::vector<Lane> lanes;
  Owned<CUevent_st> work_area_free = make_event(cudaEventDisableTiming);
};

Transform::Transform(const Problem& problem) : state_(std::make_unique<State>(problem)) {}

Transform::Transform(Transform&& other) noexcept = default;
Transform& Transform::operator=(Transform&& other) noexcept = default;
Transform::~Transform() = default;

std::size_t Transform::workspace_bytes() const { return state_->workspace.used_bytes(); }

int Transform::passes() const { return static_cast<int>(state_->schedule->passes.size()); }

void Transform::execute(void* input, void* output) {
  const auto in = host_array(input, "input");
  const auto out = host_array(output, "output");
  if (state_->problem.inplace != (input == output)) {
    throw UsageError(input == output ? "the input is the output, and the problem is not in place"
                                     : "the problem is in place, and the input is not the output");
  }
  const auto& schedule = *state_->schedule;
  try {
    for (std::size_t index = 0; index < schedule.passes.size(); ++index) {
      const auto& pass = schedule.passes[index];
      state_->run(pass, schedule.plans[index], pass.reads_input ? in : out, pass.writes_output ? out : in);
    }
  } catch (...) {
    for (auto& lane : state_->lanes) lane.abandon();
    throw;
  }
}

}  // namespace gpuqual::staged
