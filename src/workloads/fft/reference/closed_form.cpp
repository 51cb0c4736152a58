#include "workloads/fft/reference/closed_form.hpp"

namespace gpuqual::fft {

ClosedForm::ClosedForm(const Transform& transform, Seed seed)
    : seed_(random_bits(seed, 0)),
      kind_(transform.kind),
      forward_(transform.is_forward()),
      scale_(transform.input_scale() / 2),
      squarings_(transform.precision == Precision::f64 ? 0 : 15),
      first_(axis_of(transform, 2, seed)),
      middle_(axis_of(transform, 1, seed)),
      last_(axis_of(transform, 0, seed)) {}

ClosedForm::Axis ClosedForm::axis_of(const Transform& transform, std::size_t from_end, Seed seed) {
  return {.length = transform.axis_from_end(from_end),
          .one = Golay(random_bits(seed, 2 * from_end + 1)),
          .other = Golay(random_bits(seed, 2 * from_end + 2))};
}

}  // namespace gpuqual::fft
