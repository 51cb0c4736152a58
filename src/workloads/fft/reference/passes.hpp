#pragma once

#include <cstdint>
#include <memory>
#include <variant>

#include "gpuqual/buffer.hpp"
#include "workloads/fft/reference/closed_form.hpp"
#include "workloads/fft/reference/findings.hpp"
#include "workloads/fft/reference/input.hpp"
#include "workloads/fft/reference/view.hpp"

// A pass is a functor that is called once for each element index of its view, in any order, on the host or the device.
namespace gpuqual::fft {

struct FillNoise {
  View view;
  Input input;
  double scale = 1;

  GPUQUAL_HOST_DEVICE void operator()(std::uint64_t index) const {
    const auto components = view.array.components;
    const auto offset = view.array.offset(view.array.point(index));
    for (std::uint64_t part = 0; part < components; ++part) {
      const auto scalar = index * components + part;
      const double value =
          view.scalars.precision == Precision::f64 ? input.at<double>(scalar) : input.at<float>(scalar);
      view.scalars.store(offset * components + part, value * scale * view.unweight(offset));
    }
  }
};

struct FillClosedForm {
  View view;
  ClosedForm form;

  GPUQUAL_HOST_DEVICE void operator()(std::uint64_t index) const {
    const auto components = view.array.components;
    const auto point = view.array.point(index);
    const auto offset = view.array.offset(point);
    const auto value = form.at(Side::input, point) * view.unweight(offset);
    for (std::uint64_t part = 0; part < components; ++part) {
      view.scalars.store(offset * components + part, value.component(part));
    }
  }
};

/// Copies the elements into a poisoned array without gaps. Elements that still hold the poison are skipped.
struct Pack {
  View view;
  Scalars packed;
  double scale = 1;

  GPUQUAL_HOST_DEVICE void operator()(std::uint64_t index) const {
    const auto components = view.array.components;
    const auto offset = view.array.offset(view.array.point(index));
    for (std::uint64_t part = 0; part < components; ++part) {
      const auto from = offset * components + part;
      if (view.scalars.is_poison(from)) continue;
      packed.store(index * components + part, view.scalars.load(from) * scale * view.unweight(offset));
    }
  }
};

struct Compare {
  View view;
  ClosedForm form;
  double tolerance = HUGE_VAL;

  GPUQUAL_HOST_DEVICE void operator()(std::uint64_t index, Findings& findings) const {
    const auto components = view.array.components;
    const auto point = view.array.point(index);
    const auto offset = view.array.offset(point);
    const auto expected = form.at(Side::output, point);
    bool right = true;
    for (std::uint64_t part = 0; part < components; ++part) {
      const double found = view.scalars.load(offset * components + part) * view.unweight(offset);
      const double error = found - expected.component(part);
      findings.errors.add(index * components + part, error, expected.component(part));
      right = right && std::abs(error) <= tolerance;
    }
    if (right) return;
    findings.wrong.add(index);
    if (view.scalars.is_poison(offset * components)) ++findings.unwritten;
  }
};

/// The bit pattern that marks a scalar as not written.
enum class Marker : std::uint8_t { poison, gap };

GPUQUAL_HOST_DEVICE constexpr std::int64_t marker_bits(Marker marker, std::uint64_t offset) {
  return marker == Marker::gap ? gap_bits_at(offset) : poison_bits;
}

struct WriteMarker {
  View view;
  Marker marker;

  GPUQUAL_HOST_DEVICE void operator()(std::uint64_t index) const {
    const auto first = view.array.offset(view.array.point(index)) * view.array.components;
    for (auto offset = first; offset < first + view.array.components; ++offset) {
      view.scalars.set_bits(offset, marker_bits(marker, offset));
    }
  }
};

struct CountWritten {
  View view;
  Marker marker;

  GPUQUAL_HOST_DEVICE void operator()(std::uint64_t index, Findings& findings) const {
    const auto first = view.array.offset(view.array.point(index)) * view.array.components;
    for (auto offset = first; offset < first + view.array.components; ++offset) {
      if (view.scalars.bits(offset) != marker_bits(marker, offset)) ++findings.written;
    }
  }
};

using Writing = std::variant<FillNoise, FillClosedForm, Pack, WriteMarker>;
using Reading = std::variant<Compare, CountWritten>;

/// Runs passes in the order of the calls, on the host or the device, wherever the arrays are.
class Executor {
 public:
  virtual ~Executor() = default;

  /// This may return before the pass has finished.
  virtual void write(const Writing& pass) = 0;
  virtual Findings read(const Reading& pass) = 0;
  /// Returns a poisoned buffer.
  virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;
};

}  // namespace gpuqual::fft
