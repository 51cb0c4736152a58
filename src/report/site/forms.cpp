#include "report/site/forms.hpp"

#include <fmt/format.h>

#include <array>

#include "report/escape.hpp"
#include "report/exports.hpp"
#include "report/fleet/fleet_view.hpp"
#include "report/markdown.hpp"
#include "report/site/web.hpp"

namespace gpuqual {
namespace {

std::string markdown_with_menu(const Page& page, const std::vector<Page>& pages) {
  std::string menu;
  for (const auto& other : pages) {
    const auto label = markdown_text(other.label);
    menu += menu.empty() ? "" : " · ";
    menu += &other == &page ? label : fmt::format("[{}]({})", label, markdown_file(other.name));
  }
  return fmt::format("{}\n\n{}", menu, markdown_of(page));
}

void add_markdown(std::vector<OutputFile>& files, const std::vector<Page>& pages) {
  for (const auto& page : pages) {
    files.push_back({markdown_file(page.name), [&page, &pages] { return markdown_with_menu(page, pages); }});
    for_each_plot(page,
                  [&](const Plot& plot) { files.push_back({plot_file(plot), [&plot] { return svg_file(plot); }}); });
  }
}

Form form_of_file(const std::filesystem::path& file) {
  if (file.extension() == ".csv") return Form::csv;
  return file.extension() == ".md" || file.extension() == ".svg" ? Form::markdown : Form::html;
}

std::string all_results(const RunSet& run_set) {
  const auto names = gpu_names(run_set.fleet.value_or(Fleet()), run_set.privacy);
  auto text = results_header();
  for (const auto* runs : {&run_set.runs, &run_set.unlisted}) {
    for (const auto& run : *runs) append_results(text, *run, names.of(*run));
  }
  return text;
}

}  // namespace

std::filesystem::path write_report(const RunSet& run_set, const std::set<Form>& forms,
                                   const std::filesystem::path& directory) {
  const Contents contents(run_set);
  const auto pages = pages_of(contents);
  std::vector<OutputFile> files;
  // The largest file comes first, so that other threads generate the rest in the meantime.
  if (forms.contains(Form::csv)) {
    files = {{"results.csv", [&] { return all_results(run_set); }},
             {"cliffs.csv", [&] { return cliffs_csv(run_set, contents.cliffs); }}};
    if (const auto& fleet = run_set.fleet)
      files.push_back({"fleet.csv", [&all = *fleet, &run_set] { return fleet_csv(all, run_set.privacy); }});
  }
  if (forms.contains(Form::html)) std::ranges::move(site_files(contents, pages), std::back_inserter(files));
  if (forms.contains(Form::markdown)) add_markdown(files, pages);
  write_output(files, directory, [&](const std::filesystem::path& file) { return forms.contains(form_of_file(file)); });
  constexpr std::array first_files{"index.html", "README.md", "results.csv"};
  return directory / first_files.at(static_cast<std::size_t>(*forms.begin()));
}

}  // namespace gpuqual
