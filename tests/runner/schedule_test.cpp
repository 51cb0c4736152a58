#include "runner/schedule.hpp"

#include <gmock/gmock.h>

#include <random>

#include "runner/progress.hpp"

namespace gpuqual {
namespace {

constexpr std::uint64_t gib = std::uint64_t{1} << 30U;

class Scheduling : public testing::Test {
 protected:
  void add(std::size_t count, const Description& description, bool timed = false) {
    records.insert(records.end(), count, {.description = description, .timed = timed});
  }

  [[nodiscard]] Schedule schedule() const {
    Cases cases;
    for (const auto& record : records) cases.push_back(&record);
    return schedule_checks(cases, gpu, resources);
  }

  const Description on_card{.max_device_bytes = gib / 8};
  const Description on_host{.on_gpu = false};
  std::vector<CaseRecord> records;
  GpuInfo gpu{.state = GpuState::ready, .compute_mode = "default", .memory_tracing = "on", .memory_bytes = 80 * gib};
  Resources resources{.cpus = 16, .host_bytes = 128 * gib, .jobs = 16};
};

TEST_F(Scheduling, UnaskedThereIsAWorkerForEachCpuThatHasEnoughToDo) {
  resources.jobs.reset();
  add(15, on_card);
  EXPECT_EQ(schedule().workers(), 1);
  add(500, on_card);
  add(500, on_host);
  EXPECT_EQ(schedule().workers(), 16);
  EXPECT_EQ(schedule().alone.size(), 0U);
}

TEST_F(Scheduling, UnderACapOnlyTheHostIsShared) {
  resources.capped = true;
  add(500, on_card);
  add(300, on_host);
  EXPECT_EQ(schedule().alone.size(), 500U);
  EXPECT_THAT(schedule().restraint, testing::HasSubstr("--memory"));
}

TEST_F(Scheduling, AWorkerTakesAFewCasesOfOneProblemTogether) {
  for (const auto* problem : {"a", "b", "a", "", "", "a", "b", "a", "a"}) add(1, {.problem = problem, .on_gpu = false});
  const auto made = schedule();
  std::vector<std::string> errands;
  errands.reserve(made.errands.size());
  for (const auto& errand : made.errands) {
    errands.push_back(errand.cases.front()->description.problem + std::to_string(errand.cases.size()));
  }
  EXPECT_THAT(errands, testing::ElementsAre("a4", "a1", "b2", "1", "1"));
}

TEST_F(Scheduling, WhoeverAskedForWorkersIsToldWhyThereAreFewer) {
  add(20, on_card, true);
  EXPECT_THAT(schedule().restraint, testing::HasSubstr("--check-only"));
  add(20, on_card);
  EXPECT_EQ(schedule().restraint, "");
  gpu.memory_bytes = 8 * gib;
  EXPECT_EQ(schedule().restraint, "the memory has room for 6 workers");
  gpu.compute_mode = "exclusive";
  EXPECT_EQ(schedule().restraint, "the card takes one process at a time");
  resources.jobs.reset();
  EXPECT_EQ(schedule().restraint, "");
}

TEST_F(Scheduling, ASmallCardOrHostGetsFewerWorkers) {
  add(100, on_card);
  gpu.memory_bytes = 8 * gib;
  EXPECT_EQ(schedule().workers(), 6);
  resources.host_bytes = 5 * gib;
  EXPECT_EQ(schedule().workers(), 3);
  resources.host_bytes = 0;
  EXPECT_EQ(schedule().alone.size(), 100U);
}

TEST_F(Scheduling, ACardThatCannotBeSharedHasOneWorkerAndTheHostStillHasMany) {
  add(100, on_card);
  add(50, on_host);
  const auto sound = gpu;
  ASSERT_EQ(schedule().side_by_side().size(), 150U);
  for (const auto& spoil :
       std::vector<std::function<void()>>{[&] { gpu.compute_mode = "exclusive"; }, [&] { gpu.other_processes = 1; },
                                          [&] { gpu.memory_tracing = "CUPTI is taken"; },
                                          [&] { gpu.memory_bytes = 2 * gib; }, [&] { gpu.state = GpuState::busy; }}) {
    gpu = sound;
    spoil();
    EXPECT_EQ(schedule().side_by_side().size(), 50U);
  }
}

TEST_F(Scheduling, TimedLargeGreedyAndUnboundedCasesRunAloneInTheirOrder) {
  add(1, on_card, true);
  add(1, {.max_device_bytes = 50 * gib});
  add(1, {.max_device_bytes = 1, .host_bytes = 90 * gib});
  add(1, {.max_device_bytes = 1, .whole_card = true});
  add(1, {.min_device_bytes = 1});
  add(100, on_card);
  EXPECT_THAT(schedule().alone,
              testing::ElementsAre(records.data(), &records[1], &records[2], &records[3], &records[4]));
}

TEST_F(Scheduling, TheLongestCaseStartsFirst) {
  add(20, on_host);
  add(1, {.on_gpu = false, .flops = 1e12});
  EXPECT_EQ(schedule().side_by_side().front(), &records.back());
}

TEST_F(Scheduling, ALongReferenceGetsMoreSeatsUpToHalfOfThem) {
  add(1, {.flops = 1e13, .max_device_bytes = gib, .host_bytes = gib});
  add(1, {.flops = 1e12, .max_device_bytes = gib});
  add(1, {.flops = 1e11, .max_device_bytes = gib, .host_bytes = gib});
  add(100, on_card);
  std::vector<int> seats;
  for (const auto& errand : schedule().errands) seats.push_back(errand.claim.seats);
  seats.resize(4);
  EXPECT_THAT(seats, testing::ElementsAre(8, 1, 4, 1));
}

TEST_F(Scheduling, ALargeTimedCaseOnTheCardJoinsWorkersThatUntimedCasesNeed) {
  resources.jobs.reset();
  add(20, {.flops = 1e11, .max_device_bytes = gib, .host_bytes = gib}, true);
  add(1, {.on_gpu = false, .flops = 1e11, .host_bytes = gib}, true);
  EXPECT_EQ(schedule().alone.size(), 21U);
  add(100, on_card);
  EXPECT_THAT(schedule().alone, testing::ElementsAre(&records[20]));
}

TEST(ErrandQueue, AnErrandIsPassedWhileItLacksMemoryButNotWhileItLacksSeats) {
  const std::vector<Errand> errands{
      {.claim = {.card_bytes = 6}}, {.claim = {.card_bytes = 6}}, {}, {.claim = {.seats = 2}}, {}};
  ErrandQueue queue(errands, {.seats = 3, .card_bytes = 10});
  EXPECT_EQ(queue.take(), errands.data());
  EXPECT_EQ(queue.take(), &errands[2]);
  EXPECT_EQ(queue.take(), nullptr);
  queue.give_back(errands[2]);
  EXPECT_EQ(queue.take(), &errands[3]);
  queue.give_back(errands[0]);
  EXPECT_EQ(queue.take(), &errands[1]);
  EXPECT_FALSE(queue.all_taken());
}

/// Ends errands in a random order. Returns how many cases were handed out, and the most that was in use at once.
std::pair<std::size_t, Claim> play(const Schedule& schedule, std::mt19937_64& random) {
  ErrandQueue queue(schedule.errands, schedule.supply);
  std::vector<const Errand*> running;
  std::size_t cases = 0;
  Claim most{.seats = 0};
  for (;;) {
    while (const auto* errand = queue.take()) running.push_back(errand);
    if (running.empty()) return {cases, most};
    Claim used{.seats = 0};
    for (const auto* errand : running) {
      const auto& description = errand->cases.front()->description;
      used.seats += errand->claim.seats;
      used.host_bytes += description.host_bytes;
      used.card_bytes += description.on_gpu ? description.max_device_bytes + gib / 2 : 0;
    }
    most = {std::max(most.seats, used.seats), std::max(most.host_bytes, used.host_bytes),
            std::max(most.card_bytes, used.card_bytes)};
    std::swap(running[random() % running.size()], running.back());
    cases += running.back()->cases.size();
    queue.give_back(*running.back());
    running.pop_back();
  }
}

TEST_F(Scheduling, EveryCaseIsHandedOutOnceAndNoMixOfThemExceedsTheCpusOrEitherMemory) {
  std::mt19937_64 random(1);
  const auto bytes = [&] { return random() % (std::uint64_t{1} << (20 + random() % 19)); };
  std::size_t shared = 0;
  for (int trial = 0; trial < 500; ++trial) {
    records.clear();
    while (records.size() < 60) {
      add(1, {.on_gpu = random() % 2 == 0, .moved_bytes = bytes(), .max_device_bytes = bytes(), .host_bytes = bytes()});
    }
    gpu.memory_bytes = 32 * bytes();
    resources = {.cpus = 8, .host_bytes = 32 * bytes(), .jobs = static_cast<int>(1 + random() % 40)};
    const auto made = schedule();
    const auto [cases, most] = play(made, random);
    ASSERT_EQ(made.alone.size() + cases, records.size());
    ASSERT_LE(most.seats, *resources.jobs);
    ASSERT_LE(most.host_bytes, resources.host_bytes);
    ASSERT_LE(most.card_bytes, *gpu.memory_bytes);
    shared += cases;
  }
  EXPECT_GT(shared, 1000U);
}

TEST(Progress, TimeLeftFollowsTheEffortThatRemainsOnceThereIsAPace) {
  Progress progress{.phase = "checking", .cases = 10, .effort = 100, .begun = 9};
  EXPECT_EQ(progress.text(60), "checking: 9/10, 60 s");
  progress.effort_done = 25;
  EXPECT_EQ(progress.text(2), "checking: 9/10, 2 s");
  EXPECT_EQ(progress.text(60), "checking: 9/10, 60 s, about 3 min left");
  EXPECT_EQ(progress.text(3600), "checking: 9/10, 60 min, about 3.0 h left");
}

}  // namespace
}  // namespace gpuqual
