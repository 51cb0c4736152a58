#include "util/whole_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstdio>

#include "gpuqual/errors.hpp"
#include "util/descriptor.hpp"
#include "util/text.hpp"

namespace gpuqual {

void make_directory(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) throw UsageError(fmt::format("cannot make the directory {}: {}", directory.string(), error.message()));
}

void write_whole(const std::filesystem::path& file, std::string_view text) {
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

}  // namespace gpuqual
