#include "runner/schedule.hpp"

#include <gmock/gmock.h>

#include <random>

#include "suite/traits.hpp"

namespace gpuqual {
namespace {

constexpr std::uint64_t gib = std::uint64_t{1} << 30U;

Description quick(Description description) {
  description.traits[quick_trait] = "yes";
  return description;
}

class Scheduling : public testing::Test {
 protected:
  void add(std::size_t count, const Description& description, bool timed = false) {
    records.insert(records.end(), count, {.description = description, .timed = timed});
  }

  [[nodiscard]] Cases cases() const {
    Cases all;
    for (const auto& record : records) all.push_back(&record);
    return all;
  }

  [[nodiscard]] Schedule schedule() const { return schedule_checks(cases(), gpu, resources); }
  [[nodiscard]] std::vector<Schedule> stages() const { return schedule_in_stages(cases(), gpu, resources); }

  const Description on_gpu{.max_device_bytes = gib / 8};
  const Description on_host{.on_gpu = false};
  const Description long_reference{.flops = 1e10, .max_device_bytes = gib, .host_bytes = gib};
  std::vector<CaseRecord> records;
  GpuInfo gpu{.state = GpuState::ready, .compute_mode = "default", .memory_tracing = "on", .memory_bytes = 80 * gib};
  Resources resources{.cpus = 16, .host_bytes = 128 * gib, .jobs = 16};
};

TEST_F(Scheduling, ByDefaultThereIsAWorkerForEachCpuThatHasEnoughToDo) {
  resources.jobs.reset();
  add(15, on_gpu);
  EXPECT_EQ(schedule().workers(), 1);
  add(500, on_gpu);
  add(500, on_host);
  EXPECT_EQ(schedule().workers(), 16);
  EXPECT_EQ(schedule().alone.size(), 0U);
}

TEST_F(Scheduling, QuickCasesComeFirstAndShareOneWorkerUnlessJobsAreGiven) {
  add(500, on_gpu);
  add(5000, quick(on_gpu));
  EXPECT_EQ(stages().front().workers(), 16);
  resources.jobs.reset();
  const auto made = stages();
  ASSERT_EQ(made.size(), 2U);
  EXPECT_EQ(made[0].alone.size(), 5000U);
  EXPECT_EQ(made[1].parallel_cases().size(), 500U);
  EXPECT_EQ(made[1].worker_kinds().size(), 16U);
}

TEST_F(Scheduling, OneMoreWorkerChecksQuickCasesBesideLongReferences) {
  resources.jobs.reset();
  add(1, quick(on_gpu), true);
  add(1, quick({.max_device_bytes = 60 * gib}));
  add(1, quick({.max_device_bytes = 1, .whole_card = true}));
  add(1, quick({.max_device_bytes = 2 * gib}));
  add(1, quick(on_gpu));
  add(1, quick({.max_device_bytes = gib, .host_driven = true}));
  add(1, {.flops = 1e13, .max_device_bytes = gib});
  add(1, long_reference);
  add(500, on_gpu);
  EXPECT_EQ(stages().front().alone.size(), 6U) << "a few quick cases keep their fixed order";
  add(1000, quick({.max_device_bytes = 3 * gib}));
  const auto made = stages();
  ASSERT_EQ(made.size(), 2U);
  EXPECT_THAT(made[0].alone, testing::ElementsAre(records.data(), &records[1], &records[2]));
  EXPECT_EQ(made[1].worker_kinds().size(), 17U);

  CaseBatchQueue queue(made[1].batches, made[1].capacity);
  const auto* host_driven = queue.take(WorkerKind::quick);
  ASSERT_NE(host_driven, nullptr);
  EXPECT_EQ(host_driven->cases.front(), &records[5]);
  EXPECT_EQ(queue.take(WorkerKind::general)->cases.front(), &records[7]);
  EXPECT_EQ(queue.take(WorkerKind::general), nullptr) << "the other cases would make the host-driven one wait";
  queue.release(*host_driven);
  EXPECT_EQ(queue.take(WorkerKind::general)->cases.front(), &records[6]);
  EXPECT_EQ(queue.take(WorkerKind::quick)->cases.front(), &records[4]);
  EXPECT_EQ(queue.take(WorkerKind::quick)->cases.front(), &records[3]);
}

// A worker is replaced after a batch that reserves much host memory, which would cost each quick case a new process.
TEST_F(Scheduling, AQuickBatchReservesOnlyWhatItsCaseNeeds) {
  resources.jobs.reset();
  add(1000, quick({.max_device_bytes = 7, .host_bytes = 5}));
  add(500, long_reference);
  const auto batch = stages().back().batches.back();
  EXPECT_EQ(batch.worker, WorkerKind::quick);
  EXPECT_EQ(batch.reservation.host_bytes, 5U);
  EXPECT_EQ(batch.reservation.gpu_bytes, 7U);
}

TEST_F(Scheduling, QuickCasesGetNoExtraWorkerIfJobsAreGivenOrTheGpuCannotBeShared) {
  add(1000, quick(on_gpu));
  add(500, {.on_gpu = false, .flops = 1e10, .host_bytes = 1});
  add(1, on_gpu);
  EXPECT_EQ(stages().back().worker_kinds().size(), 16U);
  resources.jobs.reset();
  ASSERT_EQ(stages().back().worker_kinds().size(), 17U);
  gpu.compute_mode = "exclusive";
  EXPECT_EQ(stages().back().worker_kinds().size(), 16U);
  EXPECT_EQ(stages().front().alone.size(), 1000U);
}

TEST_F(Scheduling, ASurveyChecksItsTimedGpuCasesInParallel) {
  add(500, on_gpu, true);
  add(3, on_host, true);
  EXPECT_EQ(schedule().alone.size(), 503U);
  resources.survey = true;
  EXPECT_EQ(schedule().alone.size(), 3U);
  EXPECT_EQ(schedule().workers(), 16);
  EXPECT_EQ(schedule().jobs_warning, "");
}

TEST_F(Scheduling, UnderACapOnlyTheHostIsShared) {
  resources.capped = true;
  add(500, on_gpu);
  add(300, on_host);
  EXPECT_EQ(schedule().alone.size(), 500U);
  EXPECT_THAT(schedule().jobs_warning, testing::HasSubstr("--memory"));
}

TEST_F(Scheduling, AWorkerTakesAFewCasesOfOneProblemTogether) {
  for (const auto* problem : {"a", "b", "a", "", "", "a", "b", "a", "a"}) add(1, {.problem = problem, .on_gpu = false});
  const auto made = schedule();
  std::vector<std::string> batches;
  batches.reserve(made.batches.size());
  for (const auto& batch : made.batches) {
    batches.push_back(batch.cases.front()->description.problem + std::to_string(batch.cases.size()));
  }
  EXPECT_THAT(batches, testing::ElementsAre("a4", "a1", "b2", "1", "1"));
}

TEST_F(Scheduling, AWarningSaysWhyThereAreFewerWorkersThanRequested) {
  add(20, on_gpu, true);
  EXPECT_THAT(schedule().jobs_warning, testing::HasSubstr("--check-only"));
  add(20, on_gpu);
  EXPECT_EQ(schedule().jobs_warning, "");
  gpu.memory_bytes = 8 * gib;
  EXPECT_EQ(schedule().jobs_warning, "the memory has room for 6 workers");
  gpu.compute_mode = "exclusive";
  EXPECT_EQ(schedule().jobs_warning, "the GPU takes one process at a time");
  resources.jobs.reset();
  EXPECT_EQ(schedule().jobs_warning, "");
}

TEST_F(Scheduling, ASmallGpuOrHostGetsFewerWorkers) {
  add(100, on_gpu);
  gpu.memory_bytes = 8 * gib;
  EXPECT_EQ(schedule().workers(), 6);
  resources.host_bytes = 5 * gib;
  EXPECT_EQ(schedule().workers(), 3);
  resources.host_bytes = 0;
  EXPECT_EQ(schedule().alone.size(), 100U);
}

TEST_F(Scheduling, AGpuThatCannotBeSharedHasOneWorkerAndTheHostStillHasMany) {
  add(100, on_gpu);
  add(50, on_host);
  const auto healthy = gpu;
  ASSERT_EQ(schedule().parallel_cases().size(), 150U);
  for (const auto& spoil :
       std::vector<std::function<void()>>{[&] { gpu.compute_mode = "exclusive"; }, [&] { gpu.other_processes = 1; },
                                          [&] { gpu.memory_tracing = "CUPTI is taken"; },
                                          [&] { gpu.memory_bytes = 2 * gib; }, [&] { gpu.state = GpuState::busy; }}) {
    gpu = healthy;
    spoil();
    EXPECT_EQ(schedule().parallel_cases().size(), 50U);
  }
}

TEST_F(Scheduling, TimedLargeWholeGpuAndUnboundedCasesRunAloneInTheirOrder) {
  add(1, on_gpu, true);
  add(1, {.max_device_bytes = 50 * gib});
  add(1, {.max_device_bytes = 1, .host_bytes = 90 * gib});
  add(1, {.max_device_bytes = 1, .whole_card = true});
  add(1, {.min_device_bytes = 1});
  add(100, on_gpu);
  EXPECT_THAT(schedule().alone,
              testing::ElementsAre(records.data(), &records[1], &records[2], &records[3], &records[4]));
}

TEST_F(Scheduling, TheLongestCaseStartsFirst) {
  add(20, on_host);
  add(1, {.on_gpu = false, .flops = 1e12});
  EXPECT_EQ(schedule().parallel_cases().front(), &records.back());
}

TEST_F(Scheduling, ALongReferenceGetsMoreCpuSlotsUpToHalfOfThem) {
  add(1, {.flops = 1e13, .max_device_bytes = gib, .host_bytes = gib});
  add(1, {.flops = 1e12, .max_device_bytes = gib});
  add(1, {.flops = 1e11, .max_device_bytes = gib, .host_bytes = gib});
  add(100, on_gpu);
  std::vector<int> cpu_slots;
  for (const auto& batch : schedule().batches) cpu_slots.push_back(batch.reservation.cpu_slots);
  cpu_slots.resize(4);
  EXPECT_THAT(cpu_slots, testing::ElementsAre(8, 1, 4, 1));
}

TEST_F(Scheduling, ALargeTimedCaseOnTheGpuJoinsWorkersThatUntimedCasesNeed) {
  resources.jobs.reset();
  add(20, {.flops = 1e11, .max_device_bytes = gib, .host_bytes = gib}, true);
  add(1, {.on_gpu = false, .flops = 1e11, .host_bytes = gib}, true);
  EXPECT_EQ(schedule().alone.size(), 21U);
  add(100, on_gpu);
  EXPECT_THAT(schedule().alone, testing::ElementsAre(&records[20]));
}

TEST(Effort, ACaseThatIsCheckedOnTheGpuCountsFarLessThanOneWithACpuReference) {
  const Description on_cpu{.flops = 2e10, .host_bytes = gib};
  const Description on_gpu{.flops = 2e12};
  EXPECT_DOUBLE_EQ(effort_of(on_gpu), effort_of(on_cpu));
}

TEST(CaseBatchQueue, ABatchIsOvertakenWhileItLacksMemoryButNotWhileItLacksCpuSlots) {
  const std::vector<CaseBatch> batches{
      {.reservation = {.gpu_bytes = 6}}, {.reservation = {.gpu_bytes = 6}}, {}, {.reservation = {.cpu_slots = 2}}, {}};
  CaseBatchQueue queue(batches, {.cpu_slots = 3, .gpu_bytes = 10});
  EXPECT_EQ(queue.take(WorkerKind::general), batches.data());
  EXPECT_EQ(queue.take(WorkerKind::general), &batches[2]);
  EXPECT_EQ(queue.take(WorkerKind::general), nullptr);
  queue.release(batches[2]);
  EXPECT_EQ(queue.take(WorkerKind::general), &batches[3]);
  queue.release(batches[0]);
  EXPECT_EQ(queue.take(WorkerKind::general), &batches[1]);
  EXPECT_FALSE(queue.all_taken(WorkerKind::general));
}

/// Finishes batches in a random order. Returns how many cases were handed out, and the most that was in use at once.
std::pair<std::size_t, Reservation> simulate(const Schedule& schedule, std::mt19937_64& random) {
  CaseBatchQueue queue(schedule.batches, schedule.capacity);
  std::vector<const CaseBatch*> running;
  std::size_t cases = 0;
  Reservation most{.cpu_slots = 0};
  for (;;) {
    while (const auto* batch = queue.take(WorkerKind::general)) running.push_back(batch);
    if (std::ranges::count(running, WorkerKind::quick, &CaseBatch::worker) == 0) {
      if (const auto* batch = queue.take(WorkerKind::quick)) running.push_back(batch);
    }
    if (running.empty()) return {cases, most};
    Reservation used{.cpu_slots = 0};
    for (const auto* batch : running) {
      const auto& description = batch->cases.front()->description;
      used.cpu_slots += batch->reservation.cpu_slots;
      used.host_bytes += description.host_bytes;
      used.gpu_bytes += description.on_gpu ? description.max_device_bytes + gib / 2 : 0;
    }
    most = {std::max(most.cpu_slots, used.cpu_slots), std::max(most.host_bytes, used.host_bytes),
            std::max(most.gpu_bytes, used.gpu_bytes)};
    std::swap(running[random() % running.size()], running.back());
    cases += running.back()->cases.size();
    queue.release(*running.back());
    running.pop_back();
  }
}

TEST_F(Scheduling, EveryCaseIsHandedOutOnceAndNoMixOfThemExceedsTheCpusOrEitherMemory) {
  std::mt19937_64 random(1);
  const auto bytes = [&] { return random() % (std::uint64_t{1} << (20 + random() % 19)); };
  std::size_t shared = 0;
  int with_quick_worker = 0;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    records.clear();
    while (records.size() < 60) {
      const Description one{.on_gpu = random() % 2 == 0,
                            .moved_bytes = bytes(),
                            .max_device_bytes = bytes(),
                            .host_bytes = bytes(),
                            .host_driven = random() % 4 == 0};
      add(1, one);
      if (random() % 4 == 0) add(1, quick(one));
    }
    if (attempt % 4 == 1) add(1000, quick({.on_gpu = false}));
    gpu.memory_bytes = 32 * bytes();
    resources = {.cpus = 8, .host_bytes = 32 * bytes()};
    if (attempt % 2 == 0) resources.jobs = static_cast<int>(1 + random() % 40);
    std::size_t handed_out = 0;
    for (const auto& made : stages()) {
      const auto [count, most] = simulate(made, random);
      ASSERT_LE(most.cpu_slots, resources.jobs.value_or(resources.cpus));
      ASSERT_LE(most.host_bytes, resources.host_bytes);
      ASSERT_LE(most.gpu_bytes, *gpu.memory_bytes);
      handed_out += made.alone.size() + count;
      shared += count;
      with_quick_worker += made.worker_kinds().back() == WorkerKind::quick ? 1 : 0;
    }
    ASSERT_EQ(handed_out, records.size());
  }
  EXPECT_GT(shared, 1000U);
  EXPECT_GT(with_quick_worker, 20);
}

}  // namespace
}  // namespace gpuqual
