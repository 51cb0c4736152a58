#include <nlohmann/json.hpp>
#include <utility>

#include "report/exports.hpp"

namespace gpuqual {
namespace {

using Json = nlohmann::ordered_json;

Json context_of(const Run& run) {
  Json context{{"date", run.started()},
               {"executable", "gpuqual"},
               {"num_cpus", run.machine().host.cpus},
               {"caches", Json::array()},
               {"json_schema_version", 1},
               {"card", run.latest_gpu().name},
               {"driver", run.latest_gpu().driver},
               {"revision", run.machine().build.revision}};
  for (const auto& library : run.libraries()) context.emplace(library.name, library.version);
  return context;
}

Json entry_of(const Description& description, std::size_t family_index, const std::vector<TimedRound>& rounds,
              std::size_t index) {
  const auto& round = rounds[index];
  // The format requires cpu_time, and its tools divide by it, so it repeats the measured time.
  Json entry{{"name", description.id},
             {"family_index", family_index},
             {"per_family_instance_index", 0},
             {"run_name", description.id},
             {"run_type", "iteration"},
             {"repetitions", rounds.size()},
             {"repetition_index", index},
             {"threads", 1},
             {"iterations", round.result->samples_ms.size()},
             {"real_time", round.median_ms},
             {"cpu_time", round.median_ms},
             {"time_unit", "ms"}};
  if (const auto rate = per_second(static_cast<double>(description.moved_bytes), round.median_ms)) {
    entry["bytes_per_second"] = *rate;
  }
  if (const auto rate = per_second(description.flops, round.median_ms)) entry["flops_per_second"] = *rate;
  if (round.result->disturbed) entry["label"] = "disturbed";
  return entry;
}

}  // namespace

std::string benchmark_json(const Run& run) {
  auto entries = Json::array();
  std::size_t family_index = 0;
  for (const auto& record : run.cases()) {
    const auto rounds = timed_rounds(record);
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      entries.push_back(entry_of(record.description, family_index, rounds, i));
    }
    if (!rounds.empty()) ++family_index;
  }
  const Json document{{"context", context_of(run)}, {"benchmarks", std::move(entries)}};
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace gpuqual
