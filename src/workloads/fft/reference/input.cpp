#include "workloads/fft/reference/input.hpp"

#include <cmath>

#include "util/parallel.hpp"

namespace gpuqual::fft {

Input::Input(const Transform& transform, Seed seed)
    : seed_(seed),
      rows_(transform.input()),
      hermitian_(transform.kind == Kind::c2r),
      levels_(transform.is_half() ? std::ldexp(1.0F, transform.digits() - 1) : 0),
      level_(static_cast<float>(transform.input_scale() * epsilon_of(transform.precision))),
      first_axis_(transform.axis_from_end(2)),
      middle_axis_(transform.axis_from_end(1)),
      last_axis_(transform.axis_from_end(0)) {}

template <class Real, class Stored>
void Input::fill(Stored* array) const {
  parallel_for(scalars(), [&](std::uint64_t begin, std::uint64_t end) {
    for (auto index = begin; index < end; ++index) array[rows_.offset(index)] = at<Real>(index);
  });
}

template void Input::fill<float>(float*) const;
template void Input::fill<float>(double*) const;
template void Input::fill<double>(double*) const;
template void Input::fill<double>(long double*) const;

}  // namespace gpuqual::fft
