#include "util/input_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {

InputFile::InputFile(const std::filesystem::path& path) : path_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw UsageError(fmt::format("cannot read {}: {}", path_.string(), system_error_text()));
}

std::size_t InputFile::read(std::span<char> space) {
  const int bytes = gzread(file_.get(), space.data(), static_cast<unsigned>(space.size()));
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error != Z_OK) {
    const auto why = error == Z_ERRNO ? system_error_text() : "it is compressed with gzip, and damaged or cut short";
    throw UsageError(fmt::format("cannot read {}: {}", path_.string(), why));
  }
  const auto count = static_cast<std::size_t>(std::max(bytes, 0));
  ended_ = count < space.size();
  return count;
}

bool InputFile::compressed() const { return gzdirect(file_.get()) == 0; }

}  // namespace gpuqual
