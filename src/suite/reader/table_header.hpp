#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

struct HeaderColumn {
  enum class Role : std::uint8_t {
    nx,
    ny,
    nz,
    shape,
    batch,
    rank,
    transform,    ///< Words such as r2c or double.
    inplace,      ///< Yes or no.
    inverse,      ///< Yes or no.
    unsupported,  ///< It changes the work in a way that a table cannot ask for.
    note,
    unknown
  };

  explicit HeaderColumn(std::string_view heading);

  [[nodiscard]] bool holds_size() const { return role == Role::nx || role == Role::shape; }
  [[nodiscard]] bool holds_numbers() const { return role <= Role::rank; }
  [[nodiscard]] bool is_read() const { return role < Role::unsupported; }

  std::string name;  ///< As it was typed.
  std::string unit;  ///< What the name has in brackets.
  Role role = Role::unknown;
  std::size_t start = 0;  ///< In characters from the start of the line. Only where blanks separate the columns.
};

/// The row that names the columns of a table of sizes.
struct TableHeader {
  /// None unless the line names a column of sizes and holds no number. `declared` is the separator of a `sep=` line.
  static std::optional<TableHeader> read(std::string_view line, std::optional<char> declared);

  /// Throws UsageError if the columns contradict each other, or if a unit would change a number.
  void check() const;

  /// A cell for each column, and any that lie beyond. Throws UsageError where it cannot tell which belongs where.
  [[nodiscard]] std::vector<std::string> cells_of(std::string_view row) const;

  std::vector<HeaderColumn> columns;
  char separator = ',';  ///< A blank stands for any number of them.
};

/// Whether the text, such as `points` or `[px]`, says only that something is counted.
bool is_counting_unit(std::string_view text);

}  // namespace gpuqual
