#include "analysis/handle_memory.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "suite/id_parts.hpp"
#include "util/numeric.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Returns 0 unless the case has a handle. A cuSOLVER case names that library last, after cuBLAS.
std::uint64_t unreported_bytes(const CaseResult& one) {
  const auto& libraries = one.traits->libraries;
  if (libraries.empty() || (libraries.back() != "cublas" && libraries.back() != "cusolver")) return 0;
  if (!one.passed() || one.memory_sampled()) return 0;
  const auto held_bytes = one.memory.held_bytes.value_or(0);
  return held_bytes - std::min(held_bytes, one.memory.data_bytes.value_or(0) + one.memory.reported_bytes.value_or(0));
}

/// Each of a case's threads has a handle of its own.
std::uint64_t handle_count(const CaseResult& one) {
  for (const auto& part : split_id(one.id)) {
    if (part.key == "threads") return parse_unsigned(part.value.value_or("")).value_or(1);
  }
  return 1;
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
    if (const auto bytes = unreported_bytes(one); bytes > 0)
      one.handle_bytes = std::min(bytes, handle_count(one) * run.handle_bytes.at(one.traits->libraries.back()));
  }
}

}  // namespace gpuqual
