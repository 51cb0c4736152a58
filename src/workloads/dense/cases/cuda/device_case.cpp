#include "workloads/dense/cases/cuda/device_case.hpp"

#include "gpuqual/cuda.hpp"
#include "workloads/dense/cases/cuda/fill.hpp"

namespace gpuqual::dense {

void DeviceCase::allocate(Buffers& buffers) {
  DenseCase::allocate(buffers);
  if (!takes_pointer_arrays(problem())) return;
  const auto add = [&](const char* name, const Buffer* array) {
    return array == nullptr ? nullptr : &buffers.add(name, Role::input, Place::device, problem().batch * sizeof(void*));
  };
  pointers_ = {
      .a = add("a_pointers", arrays().a), .b = add("b_pointers", arrays().b), .x = add("x_pointers", arrays().x)};
}

void DeviceCase::fill(Seed seed, Stream stream) {
  const auto fill_operand = [&](const Operand& operand, const Buffer* array, const Buffer* pointers) {
    if (array == nullptr) return;
    if (operand.pattern != Pattern::unset) check(fill_matrices(operand, array->address(), stream), "filling the input");
    if (pointers == nullptr) return;
    check(fill_pointers(operand, array->address(), pointers->as<void*>(), stream), "filling an array of pointers");
  };
  const auto seeded = problem().operands(seed);
  fill_operand(seeded.a, arrays().a, pointers_.a);
  fill_operand(seeded.b, arrays().b, pointers_.b);
  fill_operand(seeded.x, arrays().x, pointers_.x);
  if (problem().takes_pivots()) check(fill_pivots(seeded.a, arrays().pivots->as<int>(), stream), "filling the pivots");
}

}  // namespace gpuqual::dense
