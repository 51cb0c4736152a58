#include "workloads/fft/family.hpp"

#include <array>
#include <cmath>
#include <string>

#include "fixtures/fft/fftw.hpp"
#include "fixtures/fft/reference.hpp"
#include "workloads/described_only.hpp"
#include "workloads/fft/transform_case.hpp"

namespace gpuqual::fft {
namespace {

Precision read_precision(CaseId& id) {
  const auto index = id.word("precision", {"f32", "f64", "f16", "bf16"});
  if (index > 1) id.refuse("f16 and bf16 transforms are not supported in this version. Use f32 or f64.");
  return static_cast<Precision>(index);
}

Transform read_transform(CaseId& id) {
  Transform transform{.kind = static_cast<Kind>(id.word("kind", {"c2c", "r2c", "c2r"})),
                      .precision = read_precision(id),
                      .shape = id.shape(max_rank),
                      .batch = id.count("batch", 1),
                      .inplace = id.flag("inplace"),
                      .inverse = id.flag("inverse")};
  if (transform.inverse && transform.kind != Kind::c2c) {
    id.refuse("a real transform takes no inverse: r2c is the forward transform, and c2r its inverse");
  }
  if (transform.batch > CaseId::max_count / transform.size()) {
    id.refuse("the batch and the sizes multiply to more than 2^48 elements");
  }
  return transform;
}

/// The convention for comparing FFTs, whatever the algorithm really does: 5 N log2 N, and half that for real data.
double nominal_flops(const Transform& transform) {
  return (transform.kind == Kind::c2c ? 5 : 2.5) * static_cast<double>(transform.elements()) *
         std::log2(static_cast<double>(transform.size()));
}

/// What cuFFT may allocate beyond the data. It has kernels for prime factors up to 127, and was seen to need one more
/// complex array for those. For others it uses Bluestein's method, and was seen to hold 16 arrays while planning.
std::uint64_t cufft_work_bound(const Transform& transform) {
  constexpr std::uint64_t largest_radix = 127;
  constexpr std::uint64_t tables_and_code_bytes = std::uint64_t{64} << 20U;
  const std::uint64_t arrays = transform.largest_prime_factor() <= largest_radix ? 4 : 32;
  return arrays * transform.elements() * 2 * transform.scalar_bytes() + tables_and_code_bytes;
}

Description describe_work(const Transform& transform) {
  constexpr std::array kinds{"c2c", "r2c", "c2r"};
  return {.traits = {{"kind", kinds.at(static_cast<std::size_t>(transform.kind))},
                     {"precision", transform.precision == Precision::f32 ? "f32" : "f64"},
                     {"largest_prime_factor", std::to_string(transform.largest_prime_factor())}},
          .shape = transform.shape,
          .elements = transform.elements(),
          .flops = nominal_flops(transform),
          .moved_bytes = (transform.input().scalars() + transform.output().scalars()) * transform.scalar_bytes(),
          .host_bytes = reference_bytes(transform)};
}

Description describe_fftw(const Transform& transform) {
  auto description = describe_work(transform);
  description.on_gpu = false;
  description.host_bytes += transform.data_bytes() + fftw_work_bytes(transform, transform.scalar_bytes());
  return description;
}

Description describe_cufft(const Transform& transform, const CaseId& id) {
  auto description = describe_work(transform);
  description.baseline = id.with_impl("fftw");
  description.libraries = {"cufft"};
  description.min_device_bytes = transform.data_bytes();
  description.max_device_bytes = transform.data_bytes() + cufft_work_bound(transform);
  return description;
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  const auto transform = read_transform(id);
  const bool is_baseline = id.choice("impl", {"cufft", "fftw"}) == 1;
  if (is_baseline) return make_fftw_case(transform, describe_fftw(transform), id.canonical());
#if GPUQUAL_CUDA
  return make_cufft_case(transform, describe_cufft(transform, id));
#else
  return described_only(describe_cufft(transform, id));
#endif
}

}  // namespace gpuqual::fft
