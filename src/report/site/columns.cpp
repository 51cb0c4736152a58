#include "report/site/columns.hpp"

#include <algorithm>
#include <array>

#include "report/cell_text.hpp"

namespace gpuqual {
namespace {

/// Formats the case's share of the GPU's copy bandwidth or of its FMA rate, whichever is larger.
std::string share_text(const CaseResult& one) {
  const bool arithmetic = one.fma_share > one.copy_share;
  const auto share = arithmetic ? one.fma_share : one.copy_share;
  return share ? percent(share, *share < 0.1 ? 1 : 0) + (arithmetic ? " FMA" : " copy") : "";
}

constexpr auto columns = std::to_array<ResultColumn>({
    {"time, ms", Topic::speed, [](const CaseInRun& f) { return time_text(*f.result); },
     "the median of the rounds' medians, without planning and transfers"},
    {"spread", Topic::speed, [](const CaseInRun& f) { return percent(f.result->spread, 1); },
     "the slowest round minus the fastest"},
    {"of peak", Topic::speed, [](const CaseInRun& f) { return share_text(*f.result); },
     "the share of the GPU's copy bandwidth or of its multiply-add rate (FMA), whichever is larger, as that run "
     "measured them"},
    {"vs CPU", Topic::speed, [](const CaseInRun& f) { return f.result->speedup ? speedup_text(f) + "×" : ""; },
     "the speed-up over the CPU baseline, if that run timed it"},
    {"plan, ms", Topic::speed,
     [](const CaseInRun& f) { return f.result->plan_ms.value_or(1) < 0.001 ? "<0.001" : decimal(f.result->plan_ms); },
     "planning, with a warm kernel cache"},
    {"data, MiB", Topic::memory, [](const CaseInRun& f) { return mib(f.result->memory.data_bytes); },
     "the case's own buffers on the GPU"},
    {"reported, MiB", Topic::memory, [](const CaseInRun& f) { return mib(f.result->memory.reported_bytes); },
     "the work area that the library reports, if any"},
    {"peak, MiB", Topic::memory,
     [](const CaseInRun& f) { return metered_text(*f.result, f.result->peak_beyond_data_bytes()); },
     "the measured peak allocation beyond the data"},
    {"check", Topic::error, [](const CaseInRun& f) { return metric_text(*f.result); },
     "the check nearest its tolerance", Column::Style::text},
    {"error", Topic::error, [](const CaseInRun& f) { return scientific(f.result->error()); }},
    {"tolerance", Topic::error, [](const CaseInRun& f) { return scientific(f.result->limit()); }},
    {"GB/s", Topic::throughput, [](const CaseInRun& f) { return decimal(f.result->gb_per_s); },
     "the minimum bytes that the work must read and write, divided by its time"},
    {"GFLOP/s", Topic::throughput, [](const CaseInRun& f) { return decimal(f.result->gflop_per_s); }},
    {"upload, ms", Topic::throughput, [](const CaseInRun& f) { return decimal(f.result->upload_ms); }},
    {"download, ms", Topic::throughput, [](const CaseInRun& f) { return decimal(f.result->download_ms); }},
});

}  // namespace

std::span<const ResultColumn> result_columns() { return columns; }

const ResultColumn& result_column(std::string_view heading) {
  return *std::ranges::find(columns, heading, &ResultColumn::heading);
}

Tone tone_of(const CaseResult& one) {
  if (one.bad()) return Tone::bad;
  if (one.outcome == Outcome::passed) return Tone::good;
  return one.outcome == Outcome::skipped ? Tone::faint : Tone::open;
}

std::string outcome_with_reason(const CaseResult& one) { return outcome_text(one) + ": " + short_reason(one); }

}  // namespace gpuqual
