#include <fmt/format.h>

#include <algorithm>

#include "analysis/ranges.hpp"
#include "report/comparison_page.hpp"
#include "report/finding_text.hpp"
#include "report/fleet/fleet_verdict.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

class PageWriter {
 public:
  PageWriter(const GpuNames& names, std::size_t most) : names_(names), max_(most) {}

  [[nodiscard]] Section section_of(const ModelVerdict& model) const {
    Section section{.title = model.model};
    for (const auto& group : model.groups) {
      if (model.groups.size() > 1) section.blocks.emplace_back(Paragraph{introduction_of(group)});
      add_shared(section, group);
      add_gpus(
          section,
          group.gpus.size() > 1 ? "On some GPUs only" : "On the only GPU (the cause may be the GPU or its software)",
          group.regressed);
      add_gpus(section, "Beyond the threshold, perhaps by drift or chance", group.excused);
    }
    add_unjudged(section, model);
    return section;
  }

 private:
  void add(Section& section, const std::string& title, std::vector<Problem> items) const {
    if (items.size() > max_) {
      const auto rest = items.size() - max_;
      items.resize(max_);
      items.push_back({.text = fmt::format("and {} more; --verbose and the JSON form have them", rest)});
    }
    if (!items.empty()) section.blocks.emplace_back(Problems{std::move(items), title});
  }

  [[nodiscard]] Redactor redactor(const Comparison& gpu) const {
    return names_.redactor(&gpu.runs.before, &gpu.runs.after);
  }

  [[nodiscard]] std::string introduction_of(const UpgradeGroup& group) const {
    constexpr std::size_t max_named = 5;
    const auto gpus = map_to_vector(group.gpus, [&](const Comparison& one) { return names_.of(one.runs.after); });
    const auto change = change_text(group, names_);
    return fmt::format("{} ({}): {}.", counted(gpus.size(), "GPU"), some_of(gpus, max_named),
                       change.empty() ? "no version is known in both runs" : change);
  }

  void add_shared(Section& section, const UpgradeGroup& group) const {
    for (auto first = group.shared.begin(); first != group.shared.end();) {
      const auto hiding = redactor(*first->example);
      const auto heading = heading_of(first->finding, hiding);
      const auto title = "On most GPUs. " + heading;
      std::vector<Problem> items;
      for (; first != group.shared.end() && heading_of(first->finding, hiding) == heading; ++first) {
        const auto where =
            first->gpus > 0 ? fmt::format("{} of {} GPUs", first->gpus, group.gpus.size()) : "the GPUs together";
        // Items beyond the limit are only counted, so their text is not generated.
        items.push_back(
            {.text = items.size() < max_
                         ? fmt::format("{} [{}]", finding_line(first->finding, redactor(*first->example)), where)
                         : ""});
      }
      add(section, title, std::move(items));
    }
  }

  void add_gpus(Section& section, const std::string& title, const std::vector<GpuFindings>& gpus) const {
    constexpr std::size_t max_details = 3;
    std::vector<Problem> items;
    for (const auto& [gpu, findings] : gpus) {
      Problem item{.text = names_.of(gpu->runs.after)};
      const auto hiding = redactor(*gpu);
      for (const auto& failure : later_failures(*gpu)) item.details.push_back({hiding.text(failure)});
      for (std::size_t index = 0; index < std::min(findings.size(), max_details); ++index) {
        item.details.push_back(
            {fmt::format("{}: {}", words_for(findings[index]->kind), finding_line(*findings[index], hiding))});
      }
      if (findings.size() > max_details)
        item.details.push_back({fmt::format("and {} more", findings.size() - max_details)});
      items.push_back(std::move(item));
    }
    add(section, title, std::move(items));
  }

  void add_unjudged(Section& section, const ModelVerdict& model) const {
    std::vector<Problem> missing;
    std::vector<Problem> unsettled;
    std::vector<Problem> new_gpus;
    for (const auto& gpu : gpus_of(model)) {
      const auto name = names_.of(*gpu.run);
      if (gpu.state == GpuVerdict::State::missing) {
        missing.push_back({.text = name});
      } else if (gpu.comparison == nullptr) {
        new_gpus.push_back({.text = fmt::format("{}: {}", name, gpu_text(gpu, names_).line())});
      } else if (!gpu.verdict.passed() && gpu.verdict.status() != VerdictStatus::fail) {
        const auto why = regression_verdict_text(gpu.verdict).redacted(redactor(*gpu.comparison));
        unsettled.push_back({.text = fmt::format("{}: {}", name, why.line())});
      }
    }
    add(section, "Never reported", std::move(missing));
    add(section, "Without a verdict", std::move(unsettled));
    add(section, "Without a baseline", std::move(new_gpus));
  }

  const GpuNames& names_;
  std::size_t max_;
};

}  // namespace

Page fleet_verdict_page(const FleetComparison& fleet, const GpuNames& names, std::size_t most) {
  const auto summaries = fleet_summaries(fleet, names);
  Page page{.name = "fleets",
            .title = "gpuqual comparison of two fleets",
            .sections = {{.blocks = {summaries.begin(), summaries.end()}}}};
  const PageWriter writer(names, most);
  auto notes = common_notes(fleet, names);
  for (const auto& model : fleet.models) {
    if (auto section = writer.section_of(model); !section.blocks.empty()) page.sections.push_back(std::move(section));
  }
  const auto absent = map_to_vector(fleet.absent, [&](const MissingRun& one) { return names.of(one); });
  if (!absent.empty())
    page.sections.push_back({.title = "Expected, and never reported", .blocks = {Paragraph{some_of(absent, most)}}});
  std::ranges::copy(names.explanation(), std::back_inserter(notes));
  notes.emplace_back("For the full details of one GPU, compare its two runs.");
  page.sections.push_back({.title = "Notes", .blocks = {Bullets{notes}}, .folded = true});
  return page;
}

}  // namespace gpuqual
