#include <fmt/format.h>

#include <fstream>
#include <numeric>

#include "cli/comparing.hpp"
#include "cli/final_verdict.hpp"
#include "report/report.hpp"
#include "results/flags.hpp"
#include "runner/gpus.hpp"
#include "runner/queries.hpp"
#include "runner/run_directory.hpp"
#include "runner/run_setup.hpp"
#include "suite/built_in_suites.hpp"
#include "toolkit/release_store.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Returns the directory of the workers if `side` is a build of gpuqual: a checkout, a build directory or a program.
std::optional<fs::path> programs_in(const fs::path& side) {
  std::error_code unreadable;
  const bool is_program = fs::is_regular_file(side, unreadable) && side.filename().native().starts_with("gpuqual") &&
                          side.extension() != ".so";
  for (const auto& directory : {is_program ? side.parent_path() : side, side / "bin", side / "build/bin"}) {
    if (fs::exists(directory / "gpuqual-check", unreadable)) return directory;
  }
  return std::nullopt;
}

bool is_elf_file(const fs::path& path) {
  std::string magic(4, '\0');
  return fs::is_regular_file(path) && std::ifstream(path).read(magic.data(), 4) && magic == "\177ELF";
}

/// Returns the shared settings plus the build, plugin or toolkit at `side`. Its plugin comes before the shared ones.
RunSettings settings_for(const fs::path& side, RunSettings settings) {
  std::error_code error;
  const auto path = fs::canonical(side, error);
  const auto refusal = [&](const std::string& why) { return UsageError(fmt::format("{}: {}", side.string(), why)); };
  if (error) throw refusal(error.message());
  const auto is_file_of = [&](auto* name) {
    return path.filename().native().starts_with(fmt::format("lib{}.so", name));
  };
  if (const auto programs = programs_in(path)) {
    settings.programs = *programs;
  } else if (std::ranges::any_of(vendor_libraries, is_file_of)) {
    throw refusal("this is an NVIDIA library, not a plugin. Name its directory, " + path.parent_path().string());
  } else if (is_elf_file(path)) {
    if (std::ranges::count(settings.plugins, path.native()) > 0)
      throw refusal("a side cannot also be a --plugin of both sides");
    settings.plugins.insert(settings.plugins.begin(), path);
  } else if (std::ranges::any_of(vendor_libraries,
                                 [&](auto* name) { return find_vendor_library(path, name).has_value(); })) {
    if (!settings.toolkit.empty()) throw refusal("this side is a toolkit, so --toolkit cannot apply to both sides");
    settings.toolkit = path;
  } else {
    throw refusal(
        "this is neither a toolkit (with " + vendor_libraries_text() +
        "), a plugin, nor a build of gpuqual (with gpuqual-check). To compare saved runs, use gpuqual compare.");
  }
  return settings;
}

/// One side of the comparison. Each has its own kernel cache, so that neither finds the other's kernels.
struct Side {
  Side(const fs::path& path, const RunSettings& shared, const Request& request, Console& console)
      : settings(settings_for(path, shared)),
        is_plugin(settings.plugins != shared.plugins),
        launcher(launcher_for(settings, console)),
        cache(request.kernel_cache) {
    if (!settings.check_only) launcher.require(Job::time);
    launcher.use(cache);
  }

  [[nodiscard]] RunHeader plan(const std::vector<SelectedCase>& cases, std::string_view name, Console& console) const {
    return plan_new_run(Describer(launcher).select_again(cases, console, name), probe_machine(launcher), settings,
                        launcher);
  }

  RunSettings settings;
  bool is_plugin;
  Launcher launcher;
  KernelCache cache;
};

/// Throws UsageError if `plugin` has its own copy of a library, but would load the one from the other side's tree.
/// That happens when a build directory with an absolute RUNPATH is copied, and both sides would then run the same code.
void require_own_libraries(const fs::path& plugin, const fs::path& other) {
  const auto [own_end, other_end] = std::ranges::mismatch(plugin, other);
  const auto own_root = std::accumulate(plugin.begin(), std::next(own_end), fs::path(), std::divides());
  const auto other_root = own_root.parent_path() / *other_end;
  Process ldd({"/usr/bin/env", "ldd", plugin}, inherited_environment());
  std::string listing;
  for (bool ended = false; !ended; listing += ldd.exchange(std::chrono::milliseconds(10)).out)
    ended = ldd.termination().has_value();
  for (const auto& line : split(listing, '\n')) {
    const auto start = line.find("=> /");
    if (start == std::string::npos || line.find("libgpuqual_runtime") != std::string::npos) continue;
    const auto library = fs::weakly_canonical(line.substr(start + 3, line.rfind(" (") - start - 3));
    const auto inside = library.lexically_relative(other_root);
    if (*inside.begin() == ".." || !fs::exists(own_root / inside)) continue;
    throw UsageError(
        fmt::format("{} would load {} in place of its own copy. Link it with a RUNPATH of $ORIGIN, and keep both "
                    "directories out of LD_LIBRARY_PATH.",
                    plugin.string(), library.string()));
  }
}

/// Selects the cases for two builds of a plugin. A case that only one build has is kept, for the comparison to report.
/// `shared` describes the cases that exist without either build.
std::vector<SelectedCase> select_for_plugins(const Side& a, const Side& b, Describer& shared,
                                             const Selection& selection, UncoveredCalls& uncovered,
                                             RepeatCommand& repeat) {
  if (a.is_plugin != b.is_plugin) {
    throw UsageError("only one side is a plugin. Name two builds of it, or two toolkits and give it as --plugin.");
  }
  if (a.settings.plugins == b.settings.plugins) {
    throw UsageError(fmt::format("both sides are the same file, {}. To measure noise, compare it with a copy.",
                                 a.settings.plugins.front()));
  }
  require_own_libraries(a.settings.plugins.front(), b.settings.plugins.front());
  require_own_libraries(b.settings.plugins.front(), a.settings.plugins.front());
  Describer from_a(a.launcher);
  Describer from_b(b.launcher);
  for (auto* describer : {&shared, &from_a, &from_b}) describer->require_plugins_load();
  const auto describe = [&](const std::string& id) {
    auto description = from_a.try_describe(id);
    return description ? std::move(*description) : from_b.describe(id);
  };
  auto cases = select_cases(selection, built_in_suites(), describe, drawer(a.launcher), &uncovered);
  const auto of_plugin = [&](const SelectedCase& one) { return !shared.try_describe(one.description.id); };
  const auto first = std::ranges::find_if(cases, of_plugin);
  if (first == cases.end()) {
    throw UsageError(
        "no case of the plugin is selected, so it would not be tested. Name its cases, or a --suite of them.");
  }
  // The command that repeats a finding in any other case must get past that check too.
  if (!std::ranges::all_of(cases, of_plugin)) repeat.tail.insert(0, ' ' + shell_quote(first->description.id));
  return cases;
}

int run_both_sides(const fs::path& path_a, const fs::path& path_b, const Request& request,
                   const Presentation& presentation) {
  auto shared = new_run_settings(request, true);
  shared.alternation = random_id();
  auto options = compare_options(shared);
  auto console = console_for(presentation);
  const Side a(path_a, shared, request, console);
  Side b(path_b, shared, request, console);
  b.launcher.share_plans_with(a.launcher);
  RepeatCommand repeat{.head = fmt::format("{} ab {} {}", own_command(), shell_quote(fs::canonical(path_a).native()),
                                           shell_quote(fs::canonical(path_b).native())),
                       .tail = execution_flags(shared) + comparison_flags(shared),
                       .selection = selection_arguments(request)};
  UncoveredCalls uncovered;
  const auto cases = [&] {
    const Launcher launcher(shared, console);
    Describer describer(launcher);
    return a.is_plugin || b.is_plugin ? select_for_plugins(a, b, describer, request.selection, uncovered, repeat)
                                      : describer.select(request.selection, &uncovered);
  }();
  options.asked = cases.size();
  auto header_a = a.plan(cases, "side A", console);
  auto header_b = b.plan(cases, "side B", console);
  header_a.settings.uncovered_calls = header_b.settings.uncovered_calls = uncovered;

  const auto directory = output_directory(request);
  auto record_a = open_new_record(directory / "a", false);
  auto record_b = open_new_record(directory / "b", false);
  record_a.start(std::move(header_a));
  record_b.start(std::move(header_b));
  console.open_log(directory / "workers.log");
  const auto to_time_again = [&] {
    return std::vector(2, cases_to_measure_again(result_of(record_a.run()), result_of(record_b.run()), options));
  };
  const auto early_end = supervise({{.record = record_a, .launcher = a.launcher, .name = "A", .jobs = request.jobs},
                                    {.record = record_b, .launcher = b.launcher, .name = "B", .jobs = request.jobs}},
                                   to_time_again, console);

  FinishedPair runs{final_result(record_a, early_end), final_result(record_b, early_end), options, repeat};
  const auto report = [&](const RunResult& run, const char* name) {
    return try_writing([&] { write_reports(run, directory / name, presentation.privacy); }, console);
  };
  const bool reported_a = report(runs.before, "a");
  runs.reported = report(runs.after, "b") && reported_a;
  console.inform("the runs and the verdict are in " + directory.string());
  return finish_comparison(std::move(runs), presentation, directory, console).verdict.exit_status();
}

}  // namespace

int ab_subcommand(CommandLine& line) {
  fs::path path_a;
  fs::path path_b;
  line.add_value("A", "PATH",
                 "The baseline: a CUDA release, a toolkit's directory, a plugin's file, or a build of gpuqual",
                 store_in(path_a));
  line.add_value("B", "PATH", "The toolkit, plugin or build to compare with A", store_in(path_b));
  line.add_selection();
  line.add_toolkit();
  line.add_device();
  line.add_run_options();
  line.add_compare_options();
  line.parse();
  return run_both_sides(resolve_release(path_a), resolve_release(path_b), line.request, line.presentation);
}

}  // namespace gpuqual
