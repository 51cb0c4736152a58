#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/run_result.hpp"

namespace gpuqual {

/// Whether a report shows host names, user names, GPU UUIDs and paths.
enum class Privacy : std::uint8_t { hide, keep };

/// Makes text safe to publish by replacing private names with HOST, USER, UUID and PATH. It recognises paths and UUIDs
/// by their syntax, takes host names from the runs, and takes user names from home directories in the runs' paths.
class Redactor {
 public:
  Redactor(Privacy privacy, const std::vector<const RunResult*>& runs);

  [[nodiscard]] std::string text(std::string text) const;
  [[nodiscard]] Machine machine(Machine machine) const;
  void apply(CaseResults& cases) const;

 private:
  struct Name {
    std::string word;
    std::string_view placeholder;
  };

  void learn(const RunResult& run);
  void learn_name(std::string_view word, std::string_view placeholder);
  void learn_path(const std::string& path);
  void apply(std::string& text) const;

  bool hides_;
  std::vector<std::string> paths_;  // sorted longest first, as is `names_`
  std::vector<Name> names_;
  std::set<std::string, std::less<>> families_;
};

}  // namespace gpuqual
