#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "suite/selection.hpp"
#include "tests/suite/suite_ids.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using test::usage_error_of;
using Strings = std::vector<std::string>;

/// The axes nx, ny and nz, and the batch. An absent one is 0.
using Size = std::array<unsigned, 4>;

class SuiteProperty : public testing::Test {
 protected:
  std::string pick(const Strings& choices) { return choices.at(random() % choices.size()); }

  /// Draws at most three sizes, so that no row can be the sum of three others by chance.
  std::vector<Size> random_sizes(bool with_batch) {
    constexpr std::array lengths{2U, 7U, 64U, 127U, 360U, 512U, 1025U, 4099U, 16384U, 44100U};
    const auto length = [&] { return lengths.at(random() % lengths.size()); };
    std::vector<Size> sizes(1 + random() % 3);
    for (auto& size : sizes) {
      std::generate_n(size.begin(), 1 + random() % 3, length);
      if (with_batch && random() % 2 == 0) size[3] = length();
    }
    return sizes;
  }

  std::string spell(unsigned n) {
    const auto exponent = std::bit_width(n) - 1;
    return pick({std::to_string(n), fmt::format("2^{}+{}", exponent, n - std::bit_floor(n))});
  }

  std::string spell_cell(unsigned n, char separator) {
    if (n == 0) return "";
    const std::string point = separator == ';' ? "," : ".";
    const auto marks = pick({separator == ';' ? "." : ",", " ", "\u00a0", "'"});
    const auto grouped = n < 1000 ? std::to_string(n) : fmt::format("{}{}{:03}", n / 1000, marks, n % 1000);
    return pick({spell(n), grouped, grouped + point + pick({"0", "00"})});
  }

  std::string spell_list(const std::vector<Size>& sizes) {
    std::string text;
    for (const auto& size : sizes) {
      const auto times = pick({"x", " x ", "X", "×", " × ", "*", ", ", "  ", ";", "\t", "|"});
      text += pick({"", "", "\n", "# 8x8\n", "  "}) + spell(size[0]);
      for (std::size_t axis = 1; axis < 3 && size.at(axis) != 0; ++axis) text += times + spell(size.at(axis));
      text += pick({"", " ", " # ours"}) + "\n";
    }
    return text;
  }

  /// The cells are nx, ny, nz, the batch and a note.
  std::string spell_row(const Strings& cells, const std::vector<std::size_t>& order, char separator) {
    Strings row;
    for (const auto index : order) {
      const auto cell = index < cells.size() ? cells[index] : "";
      const bool quoted = cell.find_first_of(std::string{separator, '\n'}) != std::string::npos || random() % 3 == 0;
      row.push_back(pick({"", " "}) + (quoted ? '"' + cell + '"' : cell));
    }
    return fmt::format("{}\n{}", fmt::join(row, std::string{separator}), pick({"", "", std::string{separator, '\n'}}));
  }

  std::string spell_table(const std::vector<Size>& sizes) {
    const char separator = pick({",", ";", "\t", "|"}).front();
    std::vector<std::size_t> order{0, 1, 2, 3, 4, 5};
    std::ranges::shuffle(order, random);
    const Strings header{pick({"nx", "NX", "N_x (px)"}), pick({"ny", "Ny"}), pick({"nz", "n z"}),
                         pick({"batch", "Batch size"}), pick({"Comment", "Kunde"})};
    auto text = pick({"", fmt::format("sep={}\n", separator)}) + pick({"", "Our sizes in 2026\n", "Größen\n\n"});
    for (const auto& size : sizes) {
      if (&size == sizes.data() || random() % 4 == 0) text += spell_row(header, order, separator);
      Strings cells;
      for (const auto n : size) cells.push_back(spell_cell(n, separator));
      cells.push_back(pick({"", "camera", "left, right; both", "two\nlines"}));
      text += spell_row(cells, order, separator);
    }
    return text;
  }

  static Strings clean_ids(const std::vector<Size>& sizes) {
    Strings patterns;
    for (const auto& size : sizes) {
      const auto shape = fmt::format("{}", fmt::join(size.begin(), std::find(size.begin(), size.end() - 1, 0), "x"));
      const auto batch = size[3] == 0 ? "" : fmt::format("/batch={}", size[3]);
      patterns.push_back(fmt::format("fft/{{c2c,r2c,c2r}}/{{f32,f64}}/{}{}", shape, batch));
    }
    return test::ids_of_patterns(patterns);
  }

  std::mt19937 random{4};
};

TEST_F(SuiteProperty, AnySpellingReadsLikeTheCleanList) {
  for (int round = 0; round < 2000; ++round) {
    const bool as_table = round % 2 == 0;
    const auto sizes = random_sizes(as_table);
    const auto text = as_table ? spell_table(sizes) : spell_list(sizes);
    Strings ids;
    ASSERT_EQ(usage_error_of([&] { ids = test::ids_of_suite(text); }), "") << text;
    ASSERT_EQ(ids, clean_ids(sizes)) << text;
  }
}

TEST_F(SuiteProperty, TypoInARowNeverDropsIt) {
  for (int round = 0; round < 3000; ++round) {
    Strings lines{"512;256", "4099;", "64;32"};
    auto& line = lines.at(random() % lines.size());
    line.replace(random() % line.size(), random() % 2, pick({"l", "O", "x", " ", ".", ",", ";", "-", "\"", "/", "e"}));
    lines.insert(lines.begin() + round % 2, "nx;ny");
    const auto text = fmt::format("{}", fmt::join(lines, "\n"));
    Strings ids;
    const bool refused = !usage_error_of([&] { ids = test::ids_of_suite(text); }).empty();
    const auto left_to_a_family = [](const std::string& id) { return !id.starts_with("fft/"); };
    ASSERT_TRUE(refused || ids.size() == 18 || std::ranges::any_of(ids, left_to_a_family)) << text;
  }
}

TEST_F(SuiteProperty, DamagedFilesGiveIdsOrARefusal) {
  const Strings fragments{"\"", "#", "\n", "\r", " ", "\t", ",",          ";", "|",
                          "[",  "(", "{",  "^",  ".", "e+", "9999999999", "nx"};
  for (int round = 0; round < 2000; ++round) {
    auto text = round % 4 == 0 ? spell_list(random_sizes(false)) : spell_table(random_sizes(true));
    if (round % 4 == 1) text = replace_all(replace_all(text, "\"", ""), ";", " ");
    for (auto edits = 1 + random() % 4; edits > 0; --edits) {
      const auto at = random() % text.size();
      text.replace(at, random() % 3, pick({pick(fragments), std::string(1, static_cast<char>(random()))}));
    }
    // Any exception other than a UsageError fails the test.
    const auto message = usage_error_of([&] { test::ids_of_suite(text); });
    ASSERT_TRUE(message.empty() || message.starts_with("s:")) << message;
  }
}

TEST_F(SuiteProperty, ArbitraryBytesGiveIdsOrARefusal) {
  test::Scratch scratch;
  const auto describe = [](const std::string& id) { return Description{.id = id}; };
  for (int round = 0; round < 500; ++round) {
    std::string bytes(random() % 24, ' ');
    std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
    bytes.insert(0, pick({"", "\xff\xfe", "\xfe\xff", "nx,ny\n", "nx ny batch\n"}));
    const auto file = scratch.write(std::to_string(round), bytes).string();
    std::size_t cases = 0;
    const auto message = usage_error_of([&] { cases = select_cases({.suites = {file}}, {}, describe).size(); });
    ASSERT_TRUE(cases > 0 || message.find(file) != std::string::npos) << testing::PrintToString(bytes);
  }
}

}  // namespace
}  // namespace gpuqual
