#include "runner/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <memory>
#include <random>
#include <set>
#include <utility>

#include "runner/case_runner.hpp"
#include "runner/failure_groups.hpp"
#include "runner/health_monitor.hpp"
#include "runner/job_plan.hpp"
#include "runner/queries.hpp"
#include "runner/run_setup.hpp"
#include "runner/shrinker.hpp"
#include "runner/signals.hpp"
#include "runner/soak_plan.hpp"
#include "runner/worker_pool.hpp"
#include "util/host.hpp"
#include "util/stopwatch.hpp"

namespace gpuqual {
namespace {

/// An extra round is repeated if it was disturbed. A new one does not start while an earlier round needs repeating.
bool needs_extra_round(const CaseRecord& record, int round, const std::set<std::string>& wanted) {
  if (std::ranges::count(record.rounds, round, &TimingResult::round) > 0) return true;
  return wanted.contains(record.description.id) &&
         std::ranges::none_of(record.rounds, [&](const TimingResult& one) { return record.needs_round(one.round); });
}

bool needs_checking(const CaseRecord& record, const Run& run) {
  const bool lacked_gpu = record.check && record.check->status.cause == Cause::no_gpu;
  return record.needs_check() || (lacked_gpu && run.latest_gpu().state == GpuState::ready);
}

/// Counts the planned rounds, from `first_round` on, that a case still needs. An unchecked case is assumed to pass.
int rounds_ahead(const CaseRecord& record, const Run& run, int first_round) {
  const bool can_run = !record.description.on_gpu || run.latest_gpu().state == GpuState::ready;
  const bool awaits_check = record.timed && can_run && !record.check;
  int rounds = 0;
  for (int round = first_round; round <= run.settings().rounds; ++round) {
    if (awaits_check || record.needs_round(round)) ++rounds;
  }
  return rounds;
}

/// Adds up the work of all tasks that follows a phase of `cases`. `round` is 0 for a phase that checks.
Effort effort_after(const std::vector<Task>& tasks, const Cases& cases, int round) {
  const std::set<const CaseRecord*> in_phase(cases.begin(), cases.end());
  Effort later;
  for (const auto& task : tasks) {
    const auto& run = task.record.run();
    later.checking += run.soak_left_s();
    for (const auto& record : run.cases()) {
      const double effort = effort_of(record.description);
      const bool current = in_phase.contains(&record);
      if (round == 0 && !current && needs_checking(record, run)) later.checking += effort;
      later.timing += effort * rounds_ahead(record, run, std::max(1, current ? round + 1 : round));
    }
  }
  return later;
}

/// Executes the phases of one run.
class Supervisor {
 public:
  /// `task` is one of `tasks`, whose progress is shown together.
  Supervisor(const Task& task, const std::vector<Task>& tasks, Console& console, EarlyEnd& early_end)
      : task_(task),
        tasks_(tasks),
        console_(console),
        launcher_(with_timeouts_for_gpu(task.launcher, task.record.run())),
        recorder_(task.record, early_end),
        runner_(recorder_, launcher_),
        health_(recorder_, launcher_) {}

  void check_all() {
    const Resources resources{.cpus = usable_cpus(),
                              .host_bytes = free_host_bytes(),
                              .jobs = task_.jobs,
                              .capped = run().settings().memory_bytes.has_value(),
                              .survey = run().settings().is_survey()};
    bool warned = false;
    for (const auto& schedule : schedule_in_stages(unchecked_cases(), run().latest_gpu(), resources)) {
      if (!schedule.jobs_warning.empty() && !std::exchange(warned, true))
        console_.say("--jobs has less effect than asked: " + schedule.jobs_warning);
      // These go first, so that the kernels which they find in the cache are the same in every run.
      run_phase("checking", schedule.alone, [&](const CaseRecord& record) { runner_.check(record.description); });
      if (!schedule.batches.empty()) check_in_parallel(schedule);
    }
    recheck_failures();
    shrink_failures();
  }

  /// Measures the cases of a large job briefly, and returns the ids of those that are worth timing.
  std::set<std::string> screen() {
    run_phase("screening the job", cases_where(&CaseRecord::needs_screening),
              [&](const CaseRecord& record) { runner_.screen(record); });
    const auto& earlier = task_.timed_in_baseline;
    const auto was_timed = [&](const CaseRecord& one) { return one.screened && earlier.contains(one.description.id); };
    return std::ranges::any_of(run().cases(), was_timed) ? earlier : busiest_screened_cases(run());
  }

  void choose_for_timing(const std::set<std::string>& ids) {
    // This keeps a line well within the record's limit.
    constexpr std::size_t most_in_line = 1000;
    TimingChoice choice;
    for (const auto& one : run().cases()) {
      if (one.screened && !one.timed && ids.contains(one.description.id)) choice.ids.push_back(one.description.id);
      if (choice.ids.size() == most_in_line) recorder_.append(std::exchange(choice, {}));
    }
    if (!choice.ids.empty()) recorder_.append(choice);
  }

  void time_neighbours() {
    auto cases = cases_to_test_for_cliffs(run());
    std::erase_if(cases, [](const CaseRecord* one) { return !one->neighbours.empty(); });
    Describer describer(launcher_);
    run_phase("timing nearby sizes", cases, [&](const CaseRecord& record) {
      for (const auto& id : neighbour_ids(record.description)) {
        if (const auto neighbour = describer.try_describe(id)) runner_.time_neighbour(record, *neighbour);
      }
    });
  }

  /// Returns false if no case needed this round.
  bool time_round(int round, const std::set<std::string>& wanted, unsigned seed) {
    const auto& settings = run().settings();
    const bool extra = round > settings.rounds;
    auto cases = cases_where([&](const CaseRecord& record) {
      return record.needs_round(round) && (!extra || needs_extra_round(record, round, wanted));
    });
    // Shuffling keeps GPU warm-up and the preceding case from biasing every round in the same way.
    std::ranges::shuffle(cases, std::mt19937(seed));
    const auto name = extra ? fmt::format("timing again, round {} of at most {}", round, settings.last_round())
                            : fmt::format("timing, round {} of {}", round, settings.rounds);
    const auto time = [&](const CaseRecord& record) {
      runner_.time(record.description, record.check ? record.check->digest : "", round);
    };
    run_phase(name, cases, time, round);
    return !cases.empty();
  }

  /// Gives the rest of the soak's time to the cases whose turn has not ended. An interrupted turn starts again.
  void soak() {
    if (run().soak_left_s() <= 0) return;
    auto cases = cases_with_a_turn(run().soak_candidates(), run().settings().duration_s.value_or(0));
    std::erase_if(cases, [](const CaseRecord* one) { return one->soaked(); });
    if (cases.empty()) return;
    console_.begin_phase({.name = "soaking", .cases = cases.size(), .effort = run().soak_left_s()});
    for (std::size_t index = 0; index < cases.size() && run().soak_left_s() > 0; ++index) {
      const auto& record = *cases[index];
      soak_case(record, SoakTurn(run().soak_left_s(), cases.size() - index));
      // The rest of the time is left for --resume.
      if (record.soak->status.cause == Cause::busy) {
        console_.say("the soak stopped, since " + record.soak->status.reason);
        break;
      }
    }
    runner_.stop_worker();
  }

  [[nodiscard]] std::size_t task_index() const { return static_cast<std::size_t>(&task_ - tasks_.data()); }
  void record_health() { health_.record(); }
  void kill_worker() { runner_.kill_worker(); }

 private:
  [[nodiscard]] const Run& run() const { return task_.record.run(); }

  [[nodiscard]] Cases cases_where(const std::function<bool(const CaseRecord&)>& wanted) const {
    Cases cases;
    for (const auto& record : run().cases()) {
      if (wanted(record)) cases.push_back(&record);
    }
    return cases;
  }

  [[nodiscard]] Cases unchecked_cases() const {
    return cases_where([&](const CaseRecord& record) { return needs_checking(record, run()); });
  }

  void check_in_parallel(const Schedule& schedule) {
    begin_phase(fmt::format("checking in {} workers", schedule.worker_kinds().size()), schedule.parallel_cases());
    OutOfMemoryErrors out_of_memory;
    try {
      check_batches(schedule, recorder_, launcher_, console_, out_of_memory);
    } catch (const ParallelHealthCheckFailed& failed) {
      runner_.require_health_check(*failed.after);
      console_.say(
          fmt::format("continuing with one worker, since the health check passes only alone: {}", failed.what()));
    }
    auto rest = schedule.parallel_cases();
    std::erase_if(rest, [&](const CaseRecord* one) { return !needs_checking(*one, run()); });
    run_phase("checking the rest alone", rest, [&](const CaseRecord& record) {
      runner_.check(record.description, out_of_memory[record.description.id]);
    });
  }

  void recheck_failures() {
    const auto cases = choose_rechecks(group_failed_checks(run()));
    run_phase("checking failures again, alone", cases, [&](const CaseRecord& record) {
      if (record.check) runner_.recheck_alone(record.description, *record.check);
    });
  }

  void shrink_failures() {
    auto cases = choose_cases_to_shrink(group_failed_checks(run()));
    // A run can be resumed where its GPU is missing or busy.
    if (run().latest_gpu().state != GpuState::ready)
      std::erase_if(cases, [](const CaseRecord* one) { return one->description.on_gpu; });
    if (cases.empty()) return;
    auto shrinker = std::make_unique<Shrinker>(launcher_, run(), cases.size());
    run_phase("shrinking failures", cases, [&](const CaseRecord& record) {
      auto failure = record.check.value_or(CheckResult{});
      failure.shrunk = shrinker->shrink(record.description, FailureKind(failure));
      if (failure.shrunk) recorder_.append(failure);
    });
    // The shrinker's worker must end before the health check.
    const bool saw_error = std::exchange(shrinker, nullptr)->saw_error();
    if (!saw_error) return;
    const auto* last = std::ranges::max(cases, {}, [](const CaseRecord* one) { return one->description.on_gpu; });
    runner_.require_health_check({.id = "shrinking " + last->description.id, .on_gpu = last->description.on_gpu});
  }

  void soak_case(const CaseRecord& record, const SoakTurn& turn) {
    // If the node goes down, the record shows how far the soak came, and the GPU's state shortly before.
    constexpr double save_interval_s = 60;
    throw_if_interrupted();
    console_.begin_case(record.description.id);
    double shown_s = 0;
    runner_.soak(record, turn, [&](const SoakResult& so_far) {
      console_.end_case(so_far.load_s - shown_s);
      shown_s = so_far.load_s;
      if (since_soak_saved_.elapsed_s() < save_interval_s) return;
      since_soak_saved_ = {};
      recorder_.append(so_far);
      health_.record();
    });
  }

  /// `round` is 0 for a phase that checks.
  void begin_phase(const std::string& name, const Cases& cases, int round = 0) {
    Phase phase{.name = task_.name.empty() ? name : fmt::format("{}: {}", task_.name, name),
                .cases = cases.size(),
                .later = effort_after(tasks_, cases, round)};
    if (round > 0) phase.kind = round > run().settings().rounds ? Phase::Kind::extra_round : Phase::Kind::planned_round;
    for (const auto* record : cases) phase.effort += effort_of(record->description);
    console_.begin_phase(phase);
  }

  void run_phase(const std::string& name, const Cases& cases, const std::function<void(const CaseRecord&)>& step,
                 int round = 0) {
    if (cases.empty()) return;
    begin_phase(name, cases, round);
    for (const auto* record : cases) run_with_progress(record->description, console_, [&] { step(*record); });
    runner_.stop_worker();
  }

  const Task& task_;
  const std::vector<Task>& tasks_;
  Console& console_;
  Launcher launcher_;
  Recorder recorder_;
  CaseRunner runner_;
  HealthMonitor health_;
  Stopwatch since_soak_saved_;
};

/// Every task times the same cases, so that each of them can be compared.
void screen_all(std::list<Supervisor>& supervisors) {
  std::set<std::string> chosen;
  for (auto& one : supervisors) chosen.merge(one.screen());
  for (auto& one : supervisors) one.choose_for_timing(chosen);
}

void time_all(std::list<Supervisor>& supervisors, const RunSettings& settings,
              const ExtraRoundSelector& select_for_extra_round) {
  std::vector<std::set<std::string>> wanted(supervisors.size());
  bool outdated = true;
  for (int round = 1; round <= settings.last_round(); ++round) {
    if (round > settings.rounds && std::exchange(outdated, false)) wanted = select_for_extra_round();
    const auto seed = std::random_device()();
    for (auto& one : supervisors) outdated = one.time_round(round, wanted.at(one.task_index()), seed) || outdated;
    // In the order A B B A, a steady drift in speed favours neither task.
    supervisors.reverse();
  }
}

/// Errors of the GPU before a stop must be recorded now, because a resumed run would take them for old ones.
void record_health_after_stop(std::list<Supervisor>& supervisors, Console& console) {
  for (auto& one : supervisors) one.kill_worker();
  try {
    for (auto& one : supervisors) one.record_health();
  } catch (const std::runtime_error& error) {
    console.say(fmt::format("the GPU's error counters were not recorded: {}", error.what()));
  }
}

}  // namespace

std::optional<EarlyEnd> supervise(const std::vector<Task>& tasks, const ExtraRoundSelector& select_for_extra_round,
                                  Console& console) {
  EarlyEnd early_end;
  std::list<Supervisor> supervisors;
  try {
    for (const auto& task : tasks) {
      if (task.resumed) task.record.append(*task.resumed);
      supervisors.emplace_back(task, tasks, console, early_end).check_all();
    }
    screen_all(supervisors);
    time_all(supervisors, tasks.front().record.run().settings(), select_for_extra_round);
    for (auto& one : supervisors) one.time_neighbours();
    for (auto& one : supervisors) one.soak();
    for (auto& one : supervisors) one.record_health();
    for (const auto& task : tasks) task.record.append(Finished{timestamp()});
    console.clear();
    return std::nullopt;
  } catch (const std::runtime_error& stop) {
    console.clear();
    console.say(fmt::format("stopped: {}", stop.what()));
    record_health_after_stop(supervisors, console);
    return early_end;
  }
}

}  // namespace gpuqual
