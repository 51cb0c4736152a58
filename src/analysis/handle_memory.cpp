#include "analysis/handle_memory.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "suite/id_parts.hpp"
#include "util/numeric.hpp"

namespace gpuqual {
namespace {

/// Returns what a passing case of cuBLAS or cuSOLVER was traced to allocate besides its data and its reported work
/// area, or 0 for any other case. The library under test is the last one that a case names.
std::uint64_t unreported_bytes(const CaseResult& one) {
  const auto& libraries = one.traits->libraries;
  if (libraries.empty() || (libraries.back() != "cublas" && libraries.back() != "cusolver")) return 0;
  if (!one.passed() || one.memory_sampled()) return 0;
  const auto& memory = one.memory;
  // A `query` case keeps no memory between its calls, so its handle shows only in its peak.
  const auto bytes = memory.held_bytes == 0 ? memory.peak_bytes : memory.held_bytes;
  return saturating_sub(bytes.value_or(0), memory.data_bytes.value_or(0) + memory.reported_bytes.value_or(0));
}

}  // namespace

void attribute_memory_to_handles(RunResult& run) {
  std::map<std::string, std::vector<double>> sizes_by_library;
  for (const auto& one : run.cases) {
    if (const auto bytes = unreported_bytes(one); bytes > 0)
      sizes_by_library[one.traits->libraries.back()].push_back(static_cast<double>(bytes));
  }
  for (const auto& [library, sizes] : sizes_by_library)
    run.handle_bytes[library] = static_cast<std::uint64_t>(median(sizes).value_or(0));
  for (auto& one : run.cases) {
    const auto bytes = unreported_bytes(one);
    if (bytes == 0) continue;
    // Each of a case's threads has a handle of its own.
    const auto handles = count_in(one.id, "threads").value_or(1);
    one.handle_bytes = std::min(bytes, handles * run.handle_bytes.at(one.traits->libraries.back()));
  }
}

}  // namespace gpuqual
