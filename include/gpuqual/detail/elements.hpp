#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>

#include "gpuqual/precision.hpp"
#include "gpuqual/random.hpp"

struct __half;
struct __nv_bfloat16;

/// The templates behind gpuqual/workload_builder.hpp, which hide element types from the harness. Do not use them
/// directly.
namespace gpuqual::detail {

/// Holds every element exactly, including 64-bit integers.
using Number = std::complex<long double>;

template <class T>
concept StdComplex = requires(T value) { value.imag(); };
template <class T>
concept CudaComplex = requires(T value) { value.y; } && sizeof(T) == 2 * sizeof(T::y);
template <class T>
concept CudaHalf = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
Number to_number(const T& value) {
  if constexpr (StdComplex<T>) {
    return {value.real(), value.imag()};
  } else if constexpr (CudaComplex<T>) {
    return {to_number(value.x).real(), to_number(value.y).real()};
  } else {
    return static_cast<std::conditional_t<CudaHalf<T>, float, long double>>(value);
  }
}

/// The format of a real element, or of each part of a complex one. An integer has no `digits`.
template <class T>
constexpr ElementType format_of() {
  static_assert(!std::is_same_v<T, bool>, "an unwritten bool has no valid value: use std::uint8_t");
  if constexpr (StdComplex<T>) {
    return format_of<typename T::value_type>();
  } else if constexpr (CudaComplex<T>) {
    return format_of<decltype(T::y)>();
  } else if constexpr (CudaHalf<T>) {
    return element_type(std::is_same_v<T, __half> ? Precision::f16 : Precision::bf16);
  } else if constexpr (std::is_integral_v<T>) {
    return {.bytes = sizeof(T)};
  } else {
    return element_type(PrecisionOf<T>::value);
  }
}

/// The default generator of inputs.
template <class T>
struct Noise {
  T operator()(Seed seed, std::size_t i) const {
    if constexpr (StdComplex<T>) {
      return {Noise<typename T::value_type>()(seed, 2 * i), Noise<typename T::value_type>()(seed, 2 * i + 1)};
    } else if constexpr (CudaComplex<T>) {
      return {Noise<decltype(T::y)>()(seed, 2 * i), Noise<decltype(T::y)>()(seed, 2 * i + 1)};
    } else if constexpr (format_of<T>().digits == 0) {
      return static_cast<T>(random_bits(seed, i));
    } else {
      return static_cast<T>(noise<std::conditional_t<std::is_same_v<T, double>, double, float>>(seed, i));
    }
  }
};

/// The part of an array that its `Array` handles share with the harness.
struct ArrayState {
  std::string name;
  std::size_t count = 0;
  void* address = nullptr;       ///< Null except during a launch, so that no reference can read the output.
  const void* filled = nullptr;  ///< The host's copy of an input. It is null until the input has been generated.

  /// Throws Error, with the array's name before `problem`.
  [[noreturn]] void fail(const std::string& problem) const;
};

/// Turns a generator or a reference into a function of the index. `source` either takes the index after `arguments`,
/// or returns the whole array.
template <class Source, class... Arguments>
auto by_index(const ArrayState& array, const Source& source, Arguments... arguments) {
  if constexpr (std::is_invocable_v<const Source&, Arguments..., std::size_t>) {
    return [&source, arguments...](std::size_t i) { return source(arguments..., i); };
  } else {
    const auto all = std::make_shared<const std::decay_t<decltype(source(arguments...))>>(source(arguments...));
    if (all->size() != array.count) {
      array.fail("has " + std::to_string(array.count) + " elements, but its reference or generator returned " +
                 std::to_string(all->size()));
    }
    return [all](std::size_t i) { return (*all)[i]; };
  }
}

/// Writes all the elements of an input to host memory.
using Generator = std::function<void(const ArrayState&, Seed, void* to)>;
using Values = std::function<Number(std::size_t)>;

/// The typed half of a call of `WorkloadBuilder::expect`.
struct Comparands {
  ElementType format;
  Number (*load)(const void* elements, std::size_t i) = nullptr;
  std::function<Values(const ArrayState&)> reference;  ///< It is called once for each verified execution.
};

}  // namespace gpuqual::detail
