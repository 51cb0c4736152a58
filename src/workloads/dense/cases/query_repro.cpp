#include <fmt/format.h>

#include "util/text.hpp"
#include "workloads/dense/cases/call_writer.hpp"
#include "workloads/dense/cases/repro.hpp"

namespace gpuqual::dense {

ReproParts query_repro(const Routines& routines) {
  const auto& last = *routines.back();
  const CallWriter writer(last, false);
  const auto limit = bytes_before_refusal(last);
  auto text = writer.handle() + fmt::format(R"(long long largest = 0;
bool correct = true;
// The problems grow, so a size that is negative or far below an earlier one has overflowed.
const auto judge = [&](int status) {{
  const long long size = {};
  printf("status %d, %lld bytes\n", status, status == 0 ? size : 0);
  if (status != 0 && {}) return;  // A query may fail once its size no longer fits in an int.
  if (status != 0 || size < 0 || (largest >= {} && size < largest / 2)) correct = false;
  largest = std::max(largest, size);
}};
)",
                                            writer.work_size(), limit ? fmt::format("largest > {}", *limit) : "false",
                                            large_work_bytes);
  for (const auto& routine : routines)
    text += fmt::format("judge({});\n", CallWriter(*routine, false).spell(routine->sizing));
  ReproParts parts{.libraries = last.libraries()};
  parts.body = indented(text + "return correct;", 2);
  return parts;
}

}  // namespace gpuqual::dense
