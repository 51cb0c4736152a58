#include "workloads/fft/reference/verifier.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "gpuqual/errors.hpp"
#include "results/results.hpp"
#include "workloads/fft/reference/diagnosis.hpp"
#include "workloads/fft/reference/tolerances.hpp"

namespace gpuqual::fft {
namespace {

/// True if the output must be copied to the default layout and a wide type before the FFTW reference can read it.
bool needs_packing(const Transform& transform) {
  return transform.layout || transform.is_half() || transform.has_callback(Side::output);
}

Precision packed_precision(const Transform& transform) {
  return transform.is_half() ? Precision::f32 : transform.precision;
}

std::uint64_t packed_bytes(const Transform& transform) {
  auto packed = transform.plain();
  packed.precision = packed_precision(transform);
  return packed.output_bytes();
}

}  // namespace

Verifier::Verifier(Transform transform, Executor& executor) : transform_(std::move(transform)), executor_(executor) {}

void Verifier::fill(Seed seed, const Buffer& input, const Buffer& output, double scale) {
  if (transform_.layout) {
    executor_.write(WriteMarker{.view = all_scalars(output), .marker = Marker::gap});
    executor_.write(WriteMarker{.view = View(transform_, writable_side(), output.address()), .marker = Marker::poison});
  }
  const View view(transform_, Side::input, input.address());
  if (transform_.method == Method::fftw) {
    executor_.write(FillNoise{.view = view, .input = Input(transform_, seed), .scale = scale});
  } else {
    executor_.write(FillClosedForm{.view = view, .form = ClosedForm(transform_, seed)});
  }
}

Verification Verifier::verify(Seed seed, const Buffer& output, double scale) {
  auto result =
      transform_.method == Method::fftw ? verify_by_fftw(seed, output, scale) : verify_by_closed_form(seed, output);
  if (!transform_.layout) return result;
  const auto gaps = gaps_written(writable_side(), output, Marker::gap);
  result.checks.push_back({.metric = "gaps_written", .value = static_cast<double>(gaps)});
  if (gaps > 0) add_diagnosis(result, "a write fell between the elements of the output");
  return result;
}

// In an in-place c2r, the input spectrum covers the real output and its padding.
Side Verifier::writable_side() const {
  return transform_.inplace && transform_.kind == Kind::c2r ? Side::input : Side::output;
}

View Verifier::all_scalars(const Buffer& buffer) const {
  View whole(transform_, Side::output, buffer.address());
  whole.array = {.sizes = {1, 1, 1, buffer.size_bytes() / transform_.scalar_bytes()}, .steps = {.last = 1}};
  return whole;
}

std::uint64_t Verifier::gaps_written(Side side, const Buffer& buffer, Marker marker) {
  return read(CountWritten{.view = all_scalars(buffer), .marker = marker}).written -
         read(CountWritten{.view = View(transform_, side, buffer.address()), .marker = marker}).written;
}

Verification Verifier::verify_by_fftw(Seed seed, const Buffer& output, double scale) {
  if (!needs_packing(transform_) && scale == 1) {
    if (!reference_) reference_ = make_reference(transform_);
    return reference_->verify(output, seed);
  }
  const auto packed = executor_.allocate(packed_bytes(transform_));
  executor_.write(Pack{.view = View(transform_, Side::output, output.address()),
                       .packed = {packed->address(), packed_precision(transform_)},
                       .scale = 1 / scale});
  if (!packed_reference_) packed_reference_ = make_reference(transform_.plain());
  return packed_reference_->verify(*packed, seed);
}

Verification Verifier::verify_by_closed_form(Seed seed, const Buffer& output) {
  Compare pass{.view = View(transform_, Side::output, output.address()), .form = ClosedForm(transform_, seed)};
  const auto error = read(pass).errors.norms(transform_.output().scalars());
  const auto tolerances = error_tolerances(transform_, std::numeric_limits<double>::digits > transform_.digits());
  return check_tolerances(tolerances, error, transform_, "closed form in double", [&] {
    pass.tolerance = tolerances.max * error.reference_rms;
    return diagnose({.transform = transform_, .seed = seed, .error = error, .tolerances = tolerances}, read(pass));
  });
}

// The count of elements is checked because a pass that the GPU silently skipped would find no error.
Findings Verifier::read(const Reading& pass) {
  const auto findings = executor_.read(pass);
  const auto elements = std::visit([](const auto& one) { return one.view.array.elements(); }, pass);
  if (findings.visited == elements) return findings;
  throw Error(fmt::format("checking reached {} of {} elements", findings.visited, elements));
}

std::uint64_t packing_bytes(const Transform& transform) {
  return transform.method == Method::fftw && needs_packing(transform) ? packed_bytes(transform) : 0;
}

}  // namespace gpuqual::fft
