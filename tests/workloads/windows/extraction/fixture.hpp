#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/check.hpp"
#include "suite/built_in_suites.hpp"
#include "workloads/windows/cases/family.hpp"
#include "workloads/windows/cases/request.hpp"

namespace gpuqual::windows {

using Metrics = std::set<std::string>;
using Strings = std::vector<std::string>;
using Table = std::vector<std::pair<std::string, std::string>>;

// These functions take ids without the "windows/" prefix.

inline NewCase make(const std::string& id) {
  Registry registry;
  registry.add("windows", make_case);
  return registry.make("windows/" + id);
}

inline Description describe(const std::string& id) { return make(id).description; }

inline Request request_of(const std::string& id) {
  CaseId parts("windows/" + id);
  return read_request(parts);
}

inline CheckResult check(NewCase made) {
  WorkerContext context;
  return check_case(context, std::move(made));
}

inline Metrics failures(const std::vector<Check>& checks) {
  Metrics failed;
  for (const auto& one : checks) {
    if (!passes(one)) failed.insert(one.metric);
  }
  return failed;
}

/// This family's cases in a built-in suite.
inline std::vector<Description> cases_of(const std::string& suite) {
  const std::string prefix = "windows/";
  const auto ours = [&](const std::string& id) {
    return id.starts_with(prefix) ? describe(id.substr(prefix.size())) : Description{.id = id};
  };
  std::vector<Description> cases;
  for (auto& one : select_cases({.suites = {suite}}, built_in_suites(), ours)) {
    if (one.description.family == "windows") cases.push_back(std::move(one.description));
  }
  return cases;
}

}  // namespace gpuqual::windows
