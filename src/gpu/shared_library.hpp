#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gpuqual {

/// A library loaded with dlopen. It is never unloaded, since its exit handlers and objects outlive any owner.
class SharedLibrary {
 public:
  /// Throws Error, with the dynamic loader's message, if the library cannot be loaded.
  explicit SharedLibrary(std::string file);

  /// The file that the loader found.
  [[nodiscard]] std::filesystem::path path() const;

  /// Looks up a symbol, and returns null if the library does not have it.
  template <class Pointer>
  [[nodiscard]] Pointer optional(const char* symbol) const {
    return reinterpret_cast<Pointer>(find(symbol));
  }
  /// Sets `pointer` to a symbol's address. Throws Error if the library does not have the symbol.
  template <class Pointer>
  void bind(Pointer& pointer, const char* symbol) const {
    pointer = reinterpret_cast<Pointer>(require(symbol));
  }

 private:
  [[nodiscard]] void* find(const char* symbol) const;
  [[nodiscard]] void* require(const char* symbol) const;

  std::string file_;
  void* handle_;
};

/// The sonames that a shared library links (its DT_NEEDED entries), read without loading it. Empty if the file is not a
/// 64-bit ELF file.
std::vector<std::string> needed_libraries(const std::filesystem::path& file);

}  // namespace gpuqual
