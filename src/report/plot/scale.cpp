#include "report/plot/scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace gpuqual {
namespace {

/// Returns evenly spaced ticks, with a step of 1, 2 or 5 times a power of ten.
std::vector<double> even_ticks(double low, double high, int most) {
  const double min_step = (high - low) / most;
  const double power = std::pow(10, std::floor(std::log10(min_step)));
  double step = 10 * power;
  for (const double factor : {5, 2, 1}) {
    if (factor * power >= min_step) step = factor * power;
  }
  std::vector<double> ticks;
  for (auto count = std::llround(std::ceil(low / step)); static_cast<double>(count) * step <= high; ++count) {
    ticks.push_back(static_cast<double>(count) * step);
  }
  return ticks;
}

/// `low` and `high` are logarithms.
std::vector<double> decade_ticks(double low, double high, int stride, const std::vector<double>& factors) {
  std::vector<double> ticks;
  for (auto decade = static_cast<int>(std::floor(low / stride)) * stride; decade <= high; decade += stride) {
    for (const double factor : factors) {
      const double place = decade + std::log10(factor);
      if (place >= low && place <= high) ticks.push_back(factor * std::pow(10, decade));
    }
  }
  return ticks;
}

}  // namespace

bool Scale::can_show(double value) const {
  constexpr double largest = 1e30;
  return value <= largest && (value >= 1 / largest || (!logarithmic_ && value == 0));
}

void Scale::include(double value) {
  if (!can_show(value)) return;
  const double place = logarithmic_ ? std::log10(value) : value;
  values_ = empty_ ? Span{place, place} : Span{std::min(values_.low, place), std::max(values_.high, place)};
  empty_ = false;
}

Scale::Span Scale::span() const {
  constexpr double margin_share = 0.06;
  if (!logarithmic_) return {0, values_.high > 0 ? values_.high * (1 + margin_share) : 1};
  constexpr double min_margin = 0.02;
  const double margin = std::max(margin_share * (values_.high - values_.low), min_margin);
  return {values_.low - margin, values_.high + margin};
}

double Scale::share(double value) const {
  const auto [low, high] = span();
  return ((logarithmic_ ? std::log10(value) : value) - low) / (high - low);
}

std::vector<double> Scale::ticks(int most) const {
  const auto [low, high] = span();
  if (!logarithmic_) return even_ticks(low, high, most);
  auto ticks = decade_ticks(low, high, 1, {1, 2, 5});
  if (ticks.size() < 3) return even_ticks(std::pow(10, low), std::pow(10, high), most);
  if (std::ssize(ticks) > most) ticks = decade_ticks(low, high, 1, {1, 3});
  for (int stride = 1; std::ssize(ticks) > most; ++stride) ticks = decade_ticks(low, high, stride, {1});
  return ticks;
}

std::string tick_text(double value) {
  constexpr std::array prefixes{"", "k", "M", "G", "T"};
  std::size_t prefix = 0;
  for (; value >= 999.9999 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  auto text = fmt::format("{:.4g}{}", value, prefixes.at(prefix));
  if (const auto zero = text.find("e-0"); zero != std::string::npos) text.erase(zero + 2, 1);
  return text;
}

}  // namespace gpuqual
