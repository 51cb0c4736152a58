#include "gpu/shared_library.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <fmt/format.h>
#include <link.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <utility>

#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

/// Reads element `index` of the array that starts at `offset`. Returns zeros if the file is too short.
template <class Entry>
Entry read_entry(std::istream& file, std::uint64_t offset, std::uint64_t index = 0) {
  Entry entry{};
  file.seekg(static_cast<std::streamoff>(offset + index * sizeof entry));
  return file.read(reinterpret_cast<char*>(&entry), sizeof entry) ? entry : Entry{};
}

std::string read_name(std::istream& file, std::uint64_t offset) {
  std::array<char, 256> name{};
  file.seekg(static_cast<std::streamoff>(offset));
  file.get(name.data(), name.size(), '\0');
  return name.data();
}

}  // namespace

SharedLibrary::SharedLibrary(std::string file)
    : file_(std::move(file)), handle_(dlopen(file_.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Error(dlerror());
}

std::filesystem::path SharedLibrary::path() const {
  link_map* map = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) return {};
  return map->l_name;
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

void* SharedLibrary::require(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr) throw Error(fmt::format("{} has no function {}", file_, symbol));
  return address;
}

std::vector<std::string> needed_libraries(const std::filesystem::path& file) {
  std::ifstream input(file, std::ios::binary);
  const auto header = read_entry<Elf64_Ehdr>(input, 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) return {};
  std::vector<std::string> sonames;
  for (std::uint64_t index = 0; index < header.e_shnum; ++index) {
    const auto section = read_entry<Elf64_Shdr>(input, header.e_shoff, index);
    if (section.sh_type != SHT_DYNAMIC) continue;
    const auto strings = read_entry<Elf64_Shdr>(input, header.e_shoff, section.sh_link);
    for (std::uint64_t row = 0; input && row < section.sh_size / sizeof(Elf64_Dyn); ++row) {
      const auto entry = read_entry<Elf64_Dyn>(input, section.sh_offset, row);
      if (entry.d_tag == DT_NEEDED) sonames.push_back(read_name(input, strings.sh_offset + entry.d_un.d_val));
    }
  }
  return sonames;
}

}  // namespace gpuqual
