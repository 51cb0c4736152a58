#include "analysis/verdict.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "util/exit_status.hpp"

namespace gpuqual {

VerdictStatus status_of(ReasonKind kind) {
  if (kind >= ReasonKind::cases_failed) return VerdictStatus::fail;
  if (kind >= ReasonKind::usage_error) return VerdictStatus::bad_input;
  return kind >= ReasonKind::unfinished ? VerdictStatus::no_verdict : VerdictStatus::pass;
}

int exit_status_of(VerdictStatus status) {
  constexpr std::array statuses{exit_ok, exit_no_verdict, exit_usage, exit_failure};
  return statuses.at(static_cast<std::size_t>(status));
}

bool is_resumable(const Reason& reason) {
  return reason.kind >= ReasonKind::unfinished && reason.kind <= ReasonKind::reports_unwritten;
}

void Verdict::add_count(ReasonKind kind, std::size_t count, std::size_t total) {
  if (count > 0) add({.kind = kind, .count = count, .total = total});
}

void Verdict::include(const Verdict& part, RunRole run) {
  for (const auto& reason : part.reasons) {
    add(reason);
    if (run != RunRole::none) reasons.back().run = run;
  }
}

VerdictStatus Verdict::status() const {
  auto worst = VerdictStatus::pass;
  for (const auto& reason : reasons) worst = std::max(worst, status_of(reason.kind));
  return worst;
}

bool Verdict::has(ReasonKind kind) const { return std::ranges::count(reasons, kind, &Reason::kind) > 0; }

Verdict Verdict::only(VerdictStatus wanted) const {
  Verdict part;
  std::ranges::copy_if(reasons, std::back_inserter(part.reasons),
                       [&](const Reason& reason) { return status_of(reason.kind) == wanted; });
  return part;
}

}  // namespace gpuqual
