#pragma once

#include <functional>
#include <string>
#include <vector>

#include "report/comparison_report.hpp"
#include "runner/request.hpp"

namespace CLI {
class App;
}

namespace gpuqual {

/// The arguments of one subcommand. The subcommand declares its options, calls `parse`, and then reads their values.
class CommandLine {
 public:
  using Setter = std::function<void(const std::string&)>;

  CommandLine(CLI::App& subcommand, std::function<void()> parse_all)
      : app_(subcommand), parse_all_(std::move(parse_all)) {}

  /// Throws UsageError for a mistake. For `--help`, it throws an exception that `main` handles.
  void parse();

  void set_exit_status_help(const std::string& text);
  void add_flag(const std::string& name, const std::string& help, bool& value);
  /// Adds an option with one value, or a required positional argument if the name has no dash. An empty value, as from
  /// an unset shell variable, is an error and never means the default.
  void add_value(const std::string& names, const std::string& value_name, const std::string& help, const Setter& set);
  /// Adds an option that may be repeated, or one or more positional arguments if the name has no dash.
  void add_list(const std::string& name, const std::string& value_name, const std::string& help,
                std::vector<std::string>& values);

  // These add the options that several subcommands share. Their values go into `request` and `presentation`.
  void add_selection();
  void add_plugins();
  void add_toolkit();
  void add_memory();
  void add_device(const std::string& help = "The GPU to use, by its index in gpuqual cards or its UUID");
  void add_shard();
  void add_output();
  void add_worker_options();
  void add_run_options();
  void add_compare_options();
  void add_allow_skips();
  void add_privacy();
  void add_label();
  void add_verbosity();

  Request request;
  Presentation presentation;

 private:
  void add_count(const std::string& flag, int most, const std::string& help, std::optional<int>& count);

  CLI::App& app_;
  std::function<void()> parse_all_;
};

/// Returns a setter that assigns an option's value to `target`.
CommandLine::Setter store_in(auto& target) {
  return [&target](const std::string& value) { target = value; };
}

/// Returns the position of a value of `--format` in `names`. Throws UsageError if it is not one of them.
std::size_t format_index(const std::string& text, const std::vector<std::string_view>& names);

// Each subcommand is defined in the file of its name, and returns the exit status.
int ab_subcommand(CommandLine& line);
int cards_subcommand(CommandLine& line);
int compare_subcommand(CommandLine& line);
int doctor_subcommand(CommandLine& line);
int fit_subcommand(CommandLine& line);
int list_subcommand(CommandLine& line);
int merge_subcommand(CommandLine& line);
int report_subcommand(CommandLine& line);
int run_subcommand(CommandLine& line);

}  // namespace gpuqual
