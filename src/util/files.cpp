#include "util/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{64} << 20U;

std::string read_bytes(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > max_file_bytes) {
      throw UsageError(fmt::format("{} is larger than {}", file.string(), format_bytes(max_file_bytes)));
    }
  }
  if (!stream.eof()) throw UsageError(fmt::format("cannot read {}: {}", file.string(), system_error_text()));
  return bytes;
}

std::string from_utf16(std::string bytes, const std::filesystem::path& file) {
  std::string text(bytes.size() * 2, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) throw UsageError(fmt::format("{} is not valid UTF-16; save it as UTF-8", file.string()));
  text.resize(text.size() - room);
  return text;
}

}  // namespace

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

std::string read_text_file(const std::filesystem::path& file) {
  auto text = read_bytes(file);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) text = from_utf16(std::move(text), file);
  if (text.find('\0') != std::string::npos) {
    throw UsageError(fmt::format("{} is not plain text; save it as UTF-8", file.string()));
  }
  return replace_all(replace_all(replace_all(std::move(text), "\xef\xbb\xbf", ""), "\r\n", "\n"), "\r", "\n");
}

void for_each_line(std::string_view name, std::string_view text,
                   const std::function<void(std::string_view line, const std::string& place)>& visit) {
  std::size_t number = 0;
  const auto plain = with_plain_spaces(text);
  for (std::string_view rest = plain; !rest.empty();) {
    const auto whole_line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(whole_line.size() + 1, rest.size()));
    ++number;
    const auto line = trim(whole_line);
    if (line.empty() || line.starts_with('#')) continue;
    const auto place = fmt::format("{}:{}", name, number);
    at_origin(place + ": ", [&] { visit(line, place); });
  }
}

void make_directory(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) throw UsageError(fmt::format("cannot make the directory {}: {}", directory.string(), error.message()));
}

void write_atomically(const std::filesystem::path& file, std::string_view text) {
  const auto temporary = file.parent_path() / fmt::format(".{}.{}", file.filename().string(), getpid());
  const Descriptor descriptor(open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  // A network file system may not report a full disk until the data is flushed.
  const bool written =
      descriptor.is_open() && descriptor.write_all(text) && (fdatasync(descriptor.get()) == 0 || errno == EINVAL);
  if (written && std::rename(temporary.c_str(), file.c_str()) == 0) return;

  const auto why = system_error_text();
  unlink(temporary.c_str());
  throw Error(fmt::format("cannot write {}: {}", file.string(), why));
}

}  // namespace gpuqual
