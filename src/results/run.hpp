#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "results/known_issue.hpp"
#include "results/machine.hpp"
#include "results/results.hpp"
#include "suite/selection.hpp"
#include "suite/shard.hpp"

namespace gpuqual {

inline constexpr int record_format = 1;
inline constexpr int most_rounds = 1000;
/// Every share of bandwidth is a share of this case's.
inline constexpr std::string_view copy_case_id = "machine/copy";
/// The case that measures the GPU's arithmetic in the precision of a case with these traits; empty if there is none.
std::string fma_case_id(const std::map<std::string, std::string>& traits);

/// The options that shape a run, and so hold again when it is resumed.
struct RunSettings {
  int rounds = 5;
  std::optional<int> max_rounds;  ///< Rounds beyond `rounds` go to the cases that need them.
  bool check_only = false;
  bool require_gpu = false;
  std::optional<bool> allow_skips;  ///< True if skipped cases do not cost the run its verdict.
  std::optional<double> timeout_s;
  std::optional<std::uint64_t> memory_bytes;  ///< The device memory that each case is left.
  std::string toolkit;
  std::vector<std::string> plugins;
  std::vector<std::string> known_issue_files;
  std::vector<std::string> thresholds;
  std::string against;  ///< A baseline, or a directory of them.
  std::vector<std::string> accept_files;
  std::optional<bool> narrowed;    ///< Cases were named, in place of the baseline's.
  std::optional<bool> kept_cache;  ///< The kernel cache may not have been empty. Not every record says.
  std::string programs;            ///< The directory of the workers, if they are not this build's.
  std::string alternation;         ///< The same in two runs whose rounds took turns.
  std::string device;              ///< The index or UUID of the GPU, if one was named.
  std::optional<Shard> shard;
  std::optional<int> merged_shards;  ///< How many runs this one was joined from.

  [[nodiscard]] int last_round() const {
    return std::clamp(max_rounds.value_or(0), rounds, std::max(rounds, most_rounds));
  }
};

/// The first line of a record.
struct RunHeader {
  int format = record_format;
  std::string started;
  RunSettings settings;
  Machine machine;
  std::vector<SelectedCase> cases;
  KnownIssues
      known_issues;  ///< As far as they list these cases. They hold for the whole run, however the files change.
  std::optional<Share> share;
  std::string id;  ///< Random, to tell apart runs that started in the same second. Empty for a merged or older run.
};

/// Libraries that a worker mapped and the record does not list yet.
struct LibrariesSeen {
  std::vector<Library> libraries;
};

/// A failure that belongs to no one case, such as a wedged GPU.
struct Incident {
  std::string reason;
};

struct Resumed {
  std::string time;
  Machine machine;
};

struct Finished {
  std::string time;
};

/// A later line of a record.
using Entry = std::variant<CheckResult, TimingResult, LibrariesSeen, Incident, Resumed, Finished>;

struct CaseRecord {
  Description description;
  bool timed = false;
  std::optional<CheckResult> check;
  std::vector<TimingResult> rounds;  ///< Their ids are empty.
  bool added = false;
  std::optional<bool> named;

  /// The check, unless it passed and a round then went wrong. Null if the case was not reached.
  [[nodiscard]] const WorkerResult* deciding_result() const;
  /// Not reached, or left out because the GPU was busy.
  [[nodiscard]] bool needs_check() const;
  [[nodiscard]] bool checked_in_parallel() const;
  /// Right so far, and without an undisturbed result for that round.
  [[nodiscard]] bool needs_round(int round) const;
};

/// A deque can be freed a case at a time, while the cases are reduced to their results.
using CaseRecords = std::deque<CaseRecord>;

/// What the lines of a record add up to.
class Run {
 public:
  explicit Run(RunHeader header);

  /// Throws UsageError for a result of a case that the run does not have.
  void require_applicable(const Entry& entry) const;
  /// A later result replaces an earlier one for the same check or round, unless the earlier one went wrong. That
  /// yields only to a failure which says whether it is intermittent.
  void apply(Entry entry);

  [[nodiscard]] const std::string& id() const { return header_.id; }
  [[nodiscard]] const std::string& started() const { return header_.started; }
  [[nodiscard]] const RunSettings& settings() const { return header_.settings; }
  [[nodiscard]] const KnownIssues& known_issues() const { return header_.known_issues; }
  [[nodiscard]] const std::optional<Share>& share() const { return header_.share; }
  /// As the run began.
  [[nodiscard]] const Machine& machine() const { return header_.machine; }
  /// At its latest start.
  [[nodiscard]] const GpuInfo& latest_gpu() const { return latest_gpu_; }
  /// Whether the starts that found a GPU did not all find the same one.
  [[nodiscard]] bool changed_gpu() const { return gpus_.size() > 1; }
  /// With that GPU, and all the libraries.
  [[nodiscard]] Machine latest_machine() const;
  /// All that were mapped at any time.
  [[nodiscard]] const std::vector<Library>& libraries() const { return libraries_; }
  /// The name of the host at each start.
  [[nodiscard]] const std::vector<std::string>& hosts() const { return hosts_; }
  [[nodiscard]] const CaseRecords& cases() const { return cases_; }
  /// Moves the cases out, so that each can be freed once it has been used.
  [[nodiscard]] CaseRecords take_cases() && { return std::move(cases_); }
  [[nodiscard]] const CaseRecord* find(const std::string& id) const;
  [[nodiscard]] const std::vector<std::string>& incidents() const { return incidents_; }
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] bool resumed() const { return resumed_; }

 private:
  /// The number of cases if the run has no such case.
  [[nodiscard]] std::size_t position_of(const std::string& id) const;
  CaseRecord& record_of(const std::string& id);
  void add(CheckResult&& result);
  void add(TimingResult&& result);
  void add(const LibrariesSeen& seen);
  void add(const Incident& incident);
  void add(const Resumed& resumed);
  void add(const Finished& /*finished*/) { finished_ = true; }

  RunHeader header_;  // without its cases, which move to cases_
  GpuInfo latest_gpu_;
  std::vector<Library> libraries_;
  std::vector<std::string> hosts_;
  std::set<std::string> gpus_;  // their UUIDs
  CaseRecords cases_;
  std::vector<std::pair<std::size_t, std::size_t>> positions_;  // the hash of each id and its position, sorted
  std::vector<std::string> incidents_;
  std::size_t latest_ = 0;  // the position of the case that the latest result was for
  bool finished_ = false;
  bool resumed_ = false;
};

}  // namespace gpuqual
