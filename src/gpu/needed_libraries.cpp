#include "gpu/needed_libraries.hpp"

#include <elf.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <fstream>

namespace gpuqual {
namespace {

/// Element `index` of the array that starts at `offset`. It is all zeros if the file ends before it.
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
