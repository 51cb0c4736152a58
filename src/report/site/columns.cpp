#include "report/site/columns.hpp"

#include <algorithm>
#include <array>

#include "report/cell_text.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Formats the case's share of the GPU's copy bandwidth or of its FMA rate, whichever is larger.
std::string share_text(const CaseResult& one) {
  const bool arithmetic = one.fma_share > one.copy_share;
  const auto share = arithmetic ? one.fma_share : one.copy_share;
  return share ? percent(share, *share < 0.1 ? 1 : 0) + (arithmetic ? " FMA" : " copy") : "";
}

constexpr auto columns = std::to_array<ResultColumn>({
    {"time, ms", Topic::speed, time_text, "the median of the rounds' medians, without planning and transfers"},
    {"spread", Topic::speed, [](const CaseResult& f) { return percent(f.spread, 1); },
     "the slowest round minus the fastest"},
    {"of peak", Topic::speed, share_text,
     "the share of the GPU's copy bandwidth or of its multiply-add rate (FMA), whichever is larger, as that run "
     "measured them"},
    {"vs CPU", Topic::speed, [](const CaseResult& f) { return f.speedup ? speedup_text(f) + "×" : ""; },
     "the speed-up over the CPU baseline, if that run timed it"},
    {"plan, ms", Topic::speed,
     [](const CaseResult& f) { return f.plan_ms.value_or(1) < 0.001 ? "<0.001" : decimal(f.plan_ms); },
     "planning, with a warm kernel cache"},
    {"data, MiB", Topic::memory, [](const CaseResult& f) { return mib(f.memory.data_bytes); },
     "the case's own buffers on the GPU"},
    {"reported, MiB", Topic::memory, [](const CaseResult& f) { return mib(f.memory.reported_bytes); },
     "the work area that the library reports, if any"},
    {"peak, MiB", Topic::memory, [](const CaseResult& f) { return metered_text(f, f.peak_beyond_data_bytes()); },
     "the measured peak allocation beyond the data"},
    {"check", Topic::error, metric_text, "the check nearest its tolerance", Column::Style::text},
    {"error", Topic::error, [](const CaseResult& f) { return scientific(f.error()); }},
    {"tolerance", Topic::error, [](const CaseResult& f) { return scientific(f.limit()); }},
    {"GB/s", Topic::throughput, [](const CaseResult& f) { return decimal(f.gb_per_s); },
     "the minimum bytes that the work must read and write, divided by its time"},
    {"GFLOP/s", Topic::throughput, [](const CaseResult& f) { return decimal(f.gflop_per_s); }},
    {"upload, ms", Topic::throughput, [](const CaseResult& f) { return decimal(f.upload_ms); }},
    {"download, ms", Topic::throughput, [](const CaseResult& f) { return decimal(f.download_ms); }},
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

std::string outcome_with_reason(const CaseResult& one) {
  return outcome_text(one) + ": " + abridged(reason_of(one), cell_reason_bytes);
}

}  // namespace gpuqual
