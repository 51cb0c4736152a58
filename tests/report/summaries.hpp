#pragma once

#include <string>

#include "report/document.hpp"

namespace gpuqual::test {

/// Returns a summary as the lines "PASS subject", "Results: text" and so on, which are not wrapped.
inline std::string lines_of(const Summary& summary) {
  auto text = std::string(word_for(summary.status)) + ' ' + summary.subject + '\n';
  for (const auto& row : summary.all_rows()) text += row.label + ": " + row.text + '\n';
  return text;
}

}  // namespace gpuqual::test
