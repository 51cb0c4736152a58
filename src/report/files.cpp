#include <fcntl.h>
#include <fmt/core.h>

#include <cstdio>

#include "core/descriptor.hpp"
#include "core/text.hpp"
#include "gpuqual/errors.hpp"
#include "report/exports.hpp"
#include "report/page.hpp"
#include "report/report.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

void write_whole(const fs::path& file, std::string_view text) {
  const auto draft = file.parent_path() / fmt::format(".{}.{}", file.filename().string(), getpid());
  const Descriptor descriptor(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  // A network file system may not admit to a full disk before the data is flushed.
  const bool written =
      descriptor.is_open() && descriptor.write_all(text) && (fdatasync(descriptor.get()) == 0 || errno == EINVAL);
  if (written && std::rename(draft.c_str(), file.c_str()) == 0) return;

  const auto why = system_error_text();
  unlink(draft.c_str());
  throw Error(fmt::format("cannot write {}: {}", file.string(), why));
}

}  // namespace

void write_reports(const Run& run, const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));

  const auto cases = figures_of(run);
  const auto verdict = judge_run(run);
  const auto page = page_of(run, cases, verdict);
  write_whole(folder / "junit.xml", junit_xml(cases, verdict));
  write_whole(folder / "summary.md", markdown_page(page));
  write_whole(folder / "results.csv", results_csv(run, cases));
  write_whole(folder / "benchmark.json", benchmark_json(run));
  write_whole(folder / "report.html", html_page(page));
}

}  // namespace gpuqual
