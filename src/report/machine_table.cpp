#include "report/machine_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>

#include "util/text.hpp"

namespace gpuqual {
namespace {

void add(Table& table, std::string_view name, std::string_view value) {
  if (value.empty()) return;
  table.columns.front().cells.emplace_back(name);
  table.columns.back().cells.emplace_back(value);
}

std::string amount(std::optional<int> value, std::string_view unit = "") {
  return value ? fmt::format("{}{}", *value, unit) : "";
}

std::string amount_if_any(int value) { return value > 0 ? std::to_string(value) : ""; }

std::string size_if_any(std::optional<std::uint64_t> bytes) { return bytes && *bytes > 0 ? format_bytes(*bytes) : ""; }

std::string_view on_or_off(std::optional<bool> value) {
  if (!value) return {};
  return *value ? "on" : "off";
}

void add_gpu(Table& table, const GpuInfo& gpu) {
  add(table, "GPU state", name_of(gpu.state));
  add(table, "GPU problem", gpu.problem);
  add(table, "GPU", gpu.name);
  add(table, "UUID", gpu.uuid);
  add(table, "compute capability", gpu.compute_capability);
  add(table, "GPU memory", size_if_any(gpu.memory_bytes));
  add(table, "L2 cache", size_if_any(gpu.l2_bytes));
  add(table, "multiprocessors", amount(gpu.multiprocessors));
  add(table, "max SM clock", amount(gpu.max_sm_clock_mhz, " MHz"));
  add(table, "max memory clock", amount(gpu.max_memory_clock_mhz, " MHz"));
  add(table, "power limit", amount(gpu.power_limit_w, " W"));
  add(table, "ECC", on_or_off(gpu.ecc));
  add(table, "MIG", on_or_off(gpu.mig));
  add(table, "compute mode", gpu.compute_mode);
  add(table, "process list", on_or_off(gpu.lists_processes));
  add(table, "other processes", amount_if_any(gpu.other_processes));
  add(table, "driver", gpu.driver);
  add(table, "driver's CUDA", gpu.driver_cuda);
  add(table, "CUDA runtime", gpu.runtime);
  add(table, "memory tracing", gpu.memory_tracing);
}

void add_library(Table& table, const Library& library) {
  const auto text =
      fmt::format("{}{}{}{}", library.version.empty() ? "unknown version" : library.version,
                  library.path.empty() ? "" : " ", library.path, library.from_toolkit ? " (from --toolkit)" : "");
  add(table, library.name, trim(text));
}

void add_host(Table& table, const HostInfo& host) {
  add(table, "host", host.name);
  add(table, "system", host.system);
  add(table, "kernel", host.kernel);
  add(table, "CPU", host.cpu);
  add(table, "usable CPUs", amount_if_any(host.cpus));
  add(table, "host memory", size_if_any(host.memory_bytes));
  for (const auto& [name, value] : host.environment) add(table, "environment", fmt::format("{}={}", name, value));
}

void add_build(Table& table, const BuildInfo& build) {
  add(table, "gpuqual", build.version);
  add(table, "revision", build.revision);
  add(table, "compiler", build.compiler);
  add(table, "flags", trim(build.flags));
  add(table, "CUDA compiler", build.cuda_compiler);
  add(table, "CUDA flags", trim(build.cuda_flags));
  add(table, "CUDA architectures", build.cuda_architectures);
}

}  // namespace

Table machine_table(const Machine& machine) {
  Table table{.columns = {{.heading = "item"}, {.heading = "value"}}};
  add_gpu(table, machine.gpu);
  for (const auto& library : machine.libraries) add_library(table, library);
  add_host(table, machine.host);
  add_build(table, machine.build);
  for (const auto& problem : machine.problems) add(table, "problem", problem);
  return table;
}

Table machines_table(const std::vector<std::pair<std::string, Machine>>& machines) {
  Table table{.columns = {{.heading = "item"}}};
  for (const auto& [heading, machine] : machines) {
    table.columns.push_back({.heading = heading, .style = Column::Style::prose});
    auto& items = table.columns.front().cells;
    auto& values = table.columns.back().cells;
    const auto own = machine_table(machine);
    for (std::size_t row = 0; row < own.rows(); ++row) {
      const auto& item = own.columns.front().cells[row];
      const auto place = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
      if (place == items.size()) items.push_back(item);
      values.resize(items.size());
      values[place].append(values[place].empty() ? "" : "; ").append(own.columns.back().cells[row]);
    }
  }
  const auto rows = table.rows();
  for (auto& column : table.columns) {
    column.cells.resize(rows);
    std::ranges::replace(column.cells, "", "none");
  }
  return table;
}

std::string machine_line(const RunResult& run) {
  return machine_line(run.machine, {run.libraries.begin(), run.libraries.end()});
}

std::string machine_line(const Machine& machine, const std::vector<std::string>& libraries) {
  const auto& gpu = machine.gpu;
  std::vector<std::string> parts{gpu.name.empty() ? fmt::format("GPU {}", name_of(gpu.state)) : gpu.name};
  if (gpu.memory_bytes) parts.push_back(format_bytes(*gpu.memory_bytes));
  if (!gpu.driver.empty()) parts.push_back("driver " + gpu.driver);
  for (const auto& name : libraries) {
    if (const auto* library = find_library(machine.libraries, name)) {
      parts.emplace_back(trim(fmt::format("{} {}", name, library->version)));
    }
  }
  const auto& host = machine.host;
  if (!host.cpu.empty()) parts.push_back(fmt::format("{} x {}", host.cpus, host.cpu));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace gpuqual
