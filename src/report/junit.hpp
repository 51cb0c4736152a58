#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "report/verdict_text.hpp"

namespace gpuqual {

/// Builds a JUnit file. Its first test is the verdict, so the file is green only if the verdict is a pass.
class JunitSuite {
 public:
  enum class Result : std::uint8_t { passed, failure, error, skipped };

  JunitSuite(std::string_view name, const VerdictText& verdict);

  void add(std::string_view group, std::string_view name, Result result, std::string_view message,
           std::string_view repeat = "");
  [[nodiscard]] std::string text() const;

 private:
  std::string name_;
  std::string tests_;
  std::size_t count_ = 0;
  std::map<Result, std::size_t> counts_{{Result::failure, 0}, {Result::error, 0}, {Result::skipped, 0}};
};

}  // namespace gpuqual
