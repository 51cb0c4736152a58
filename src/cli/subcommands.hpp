#pragma once

#include "report/comparison_report.hpp"
#include "report/site/forms.hpp"
#include "runner/request.hpp"

// Each returns the exit status.
namespace gpuqual {

/// The two runs of `compare`, or the two stacks of `ab`.
struct Pair {
  std::filesystem::path before;
  std::filesystem::path after;
};

/// How results are to be shown.
struct Presentation {
  Format format = Format::terminal;  ///< Of a comparison.
  Privacy privacy = Privacy::hide;
};

struct ReportRequest {
  std::vector<std::string> runs;
  std::filesystem::path directory = "report";
  std::set<Form> forms;  ///< Empty for all.
};

struct FitRequest {
  std::string pattern;
  std::optional<std::filesystem::path> from;
  bool largest = false;
  bool alternatives = true;
  bool json = false;
};

struct MergeRequest {
  std::vector<std::string> shards;
  std::optional<std::filesystem::path> directory;
  std::optional<std::filesystem::path> against;  ///< In place of the shards' own baseline.
  bool allow_skips = false;
};

enum class CardsFormat : std::uint8_t { terminal, ctest, selector };

int compare_subcommand(const Request& request, const Pair& runs, const Presentation& presentation);
int ab_subcommand(const Request& request, const Pair& runs, const Presentation& presentation);
int run_subcommand(const Request& given, const Presentation& presentation);
int report_subcommand(const ReportRequest& request, Privacy privacy);
int fit_subcommand(const Request& request, const FitRequest& wanted);
int merge_subcommand(const MergeRequest& request, Privacy privacy);
int cards_subcommand(const Request& request, CardsFormat format);
int list_subcommand(const Request& request);
int doctor_subcommand(const Request& request);

}  // namespace gpuqual
