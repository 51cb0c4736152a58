#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <numeric>

#include "cli/command_line.hpp"
#include "report/report.hpp"
#include "runner/gpus.hpp"
#include "util/exit_status.hpp"

namespace gpuqual {
namespace {

enum class CardsFormat : std::uint8_t { terminal, ctest, selector };

using Gpus = std::vector<VisibleGpu>;
using Indices = std::vector<std::size_t>;

/// ctest refuses to start a test for which no resource exists. With `none`, the test starts and says what is missing.
std::string ctest_resources(const Indices& indices) {
  std::vector<std::string> entries(std::max<std::size_t>(indices.size(), 1), R"({"id": "none"})");
  std::ranges::transform(indices, entries.begin(), [](auto index) { return fmt::format(R"({{"id": "{}"}})", index); });
  return fmt::format(R"({{"version": {{"major": 1, "minor": 0}}, "local": [{{"gpus": [{}]}}]}})",
                     fmt::join(entries, ", ")) +
         '\n';
}

std::string selectors(const Gpus& gpus, const Indices& indices) {
  std::vector<std::string> words;
  for (const auto index : indices) {
    // An empty CUDA_VISIBLE_DEVICES would hide the GPU, and so hide its problem.
    if (!gpus[index].problem.empty()) throw Error(fmt::format("GPU {} cannot be used: {}", index, gpus[index].problem));
    words.push_back(gpus[index].selector);
  }
  return fmt::format("{}\n", fmt::join(words, ","));
}

std::string gpu_table(const Gpus& gpus, const Indices& indices) {
  if (gpus.empty()) return "This job has no GPU.\n";
  Table table{.columns = {{.heading = "--device", .style = Column::Style::number},
                          {.heading = "GPU"},
                          {.heading = "CUDA_VISIBLE_DEVICES"},
                          {.heading = "problem"}}};
  for (const auto index : indices) {
    table.columns[0].add(std::to_string(index));
    table.columns[1].add(gpus[index].name);
    table.columns[2].add(gpus[index].selector);
    table.columns[3].add(gpus[index].problem);
  }
  table.drop_blank_columns();
  return table_text(table);
}

}  // namespace

int cards_subcommand(CommandLine& line) {
  auto format = CardsFormat::terminal;
  line.set_exit_status_help("0 success; 1 a GPU cannot be reached; 2 bad usage.");
  line.add_device("List only this GPU, given by its index or UUID");
  line.add_choice("--format", "terminal (the default), ctest (a resource file) or selector (for CUDA_VISIBLE_DEVICES)",
                  {"terminal", "ctest", "selector"}, [&](std::size_t index) { format = CardsFormat(index); });
  line.parse();
  const auto& device = line.request.device;
  Console console;
  const Launcher launcher({}, console);
  const auto gpus = list_gpus(launcher);
  Indices indices(gpus.size());
  std::iota(indices.begin(), indices.end(), 0);
  if (!device.empty() && device != all_devices) indices = {find_gpu(device, gpus, launcher)};
  if (format == CardsFormat::terminal) {
    std::cout << gpu_table(gpus, indices);
    const bool usable = std::ranges::all_of(indices, [&](auto index) { return gpus[index].problem.empty(); });
    return usable ? exit_ok : exit_failure;
  }
  std::cout << (format == CardsFormat::ctest ? ctest_resources(indices) : selectors(gpus, indices));
  return exit_ok;
}

}  // namespace gpuqual
