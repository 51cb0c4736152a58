#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gpuqual/detail/elements.hpp"
#include "gpuqual/workload.hpp"
#ifdef __CUDACC__
#include "gpuqual/cuda.hpp"
#endif

/// Defines a family of cases in a plugin, at namespace scope. A plugin may have any number, in any of its source files.
///
///     GPUQUAL_WORKLOAD("acme.twice", w) {
///       const auto n = w.size();
///       const auto in = w.input<float>(n);
///       const auto out = w.output<float>(n);
///       w.launch([=](cudaStream_t stream) { twice<<<(n + 255) / 256, 256, 0, stream>>>(in.data(), out.data(), n); });
///       w.expect(out, gpuqual::exact(), [=](std::size_t i) { return 2 * in.at(i); });
///     }
///
/// The body only declares a case. It also runs when cases are listed, so it must be quick and must not call CUDA. Its
/// lambdas run after it has returned, so they must capture by value.
#define GPUQUAL_WORKLOAD(family, builder) GPUQUAL_DETAIL_WORKLOAD(family, builder, __COUNTER__)

namespace gpuqual {

/// How far an output may be from its reference. The error of a complex element is the modulus of the difference.
struct Tolerance {
  enum class Kind : std::uint8_t { absolute, relative, ulps, l2 };
  std::vector<std::pair<Kind, double>> terms;

  /// Per-element terms add up, as in `absolute(atol) + relative(rtol)`. An `l2` term is a separate check that must
  /// pass as well.
  friend Tolerance operator+(Tolerance left, const Tolerance& right) {
    left.terms.insert(left.terms.end(), right.terms.begin(), right.terms.end());
    return left;
  }
};

/// Each element's error may be at most `bound`.
inline Tolerance absolute(double bound) { return {{{Tolerance::Kind::absolute, bound}}}; }
/// Each element's error may be at most `bound` times the magnitude of its reference value.
inline Tolerance relative(double bound) { return {{{Tolerance::Kind::relative, bound}}}; }
/// Each element's error may be at most `bound` times the spacing of the output's type at its reference value.
inline Tolerance ulps(double bound) { return {{{Tolerance::Kind::ulps, bound}}}; }
/// The L2 norm of the error may be at most `bound` times the L2 norm of the reference.
inline Tolerance l2(double bound) { return {{{Tolerance::Kind::l2, bound}}}; }
inline Tolerance exact() { return absolute(0); }

/// A handle to a buffer that the harness owns. Copy it into the lambdas that use it.
template <class T>
class Array {
 public:
  [[nodiscard]] std::size_t size() const { return state_->count; }
  /// The buffer's address: on the GPU inside `launch`, and on the host inside `cpu`. Throws Error anywhere else.
  [[nodiscard]] T* data() const {
    if (state_->address == nullptr) state_->fail("has data() only inside launch and cpu; a reference reads at(i)");
    return static_cast<T*>(state_->address);
  }
  /// A host copy of an input as it was filled, whatever the launch has done to the buffer since.
  [[nodiscard]] std::span<const T> values() const {
    if (state_->filled == nullptr) state_->fail("has no values to read: only an input that has been filled has them");
    return {static_cast<const T*>(state_->filled), size()};
  }
  /// One element of `values()`. Throws Error if `i` is out of range.
  [[nodiscard]] T at(std::size_t i) const {
    if (i >= size()) state_->fail("has no element " + std::to_string(i));
    return values()[i];
  }
  /// Replaces the default name ("in", "in2", "out"...) in messages and in the names of checks.
  [[nodiscard]] Array named(std::string name) const {
    state_->name = std::move(name);
    return *this;
  }

 private:
  friend class WorkloadBuilder;
  explicit Array(detail::ArrayState& state) : state_(&state) {}
  detail::ArrayState* state_;
};

/// Declares one case: its sizes, buffers, launch and expected results. An element is a `float`, `double`, integer,
/// `__half`, `__nv_bfloat16`, `float2`, `double2` or `std::complex`.
class WorkloadBuilder {
 public:
  WorkloadBuilder(const WorkloadBuilder&) = delete;
  WorkloadBuilder& operator=(const WorkloadBuilder&) = delete;

  /// Reads the next part of the id as one size, or as exactly `Rank` sizes such as 480x640.
  std::size_t size() { return shape<1>().front(); }
  template <std::size_t Rank>
  std::array<std::size_t, Rank> shape() {
    std::array<std::size_t, Rank> sizes{};
    read_shape(sizes);
    return sizes;
  }
  /// Reads the other parts of the id, as in `w.id().count("radius", 1)`.
  virtual CaseId& id() = 0;
  /// For optional facts such as `traits` and `host_driven`. The byte counts are computed from the buffers.
  virtual Description& description() = 0;
  /// Sets the number of floating-point operations in one launch.
  void flops(double count) { description().flops = count; }

  /// An input that the launch must leave unchanged. `generate(seed, i)` returns one element, or `generate(seed)` a
  /// vector of all of them; it may read the inputs declared before it. By default, floating-point values are uniform
  /// between -1 and 1, and integers are uniform over their whole range.
  template <class T, class Generate = detail::Noise<T>>
  Array<T> input(std::size_t count, Generate generate = {}) {
    return add_filled<T>(Role::input, count, std::move(generate));
  }
  /// An input that the launch may overwrite.
  template <class T, class Generate = detail::Noise<T>>
  Array<T> consumed_input(std::size_t count, Generate generate = {}) {
    return add_filled<T>(Role::consumed_input, count, std::move(generate));
  }
  /// An input that the launch replaces with its result. It needs an `expect`.
  template <class T, class Generate = detail::Noise<T>>
  Array<T> in_out(std::size_t count, Generate generate = {}) {
    return add_filled<T>(Role::in_out, count, std::move(generate));
  }
  /// The launch must write every element of an output. It needs an `expect`.
  template <class T>
  Array<T> output(std::size_t count) {
    return Array<T>(add(Role::output, count, sizeof(T), nullptr));
  }
  template <class T = std::byte>
  Array<T> scratch(std::size_t count) {
    return Array<T>(add(Role::scratch, count, sizeof(T), nullptr));
  }

  /// `enqueue(stream)` starts the work on the GPU. Only this is timed.
  template <class Enqueue>
  void launch(Enqueue enqueue) {
    set_launch(Place::device, [enqueue = std::move(enqueue)](Stream stream) {
#ifdef __CUDACC__
      // Each plugin has its own copy of the CUDA runtime, whose last error the harness cannot see. The first call
      // clears any error that another case left there.
      cudaGetLastError();
      enqueue(stream);
      check(cudaGetLastError(), "launching the kernel");
#else
      enqueue(stream);
#endif
    });
  }
  /// `compute()` does the same work on the CPU. It is the case with `impl=cpu`, and the baseline of the GPU case.
  void cpu(const std::function<void()>& compute) {
    set_launch(Place::host, [compute](Stream /*stream*/) { compute(); });
  }

  /// `reference(i)` returns the expected value of one element, and is called from several threads at once. Or
  /// `reference()` returns a vector of all of them. Its type may be wider than T. Every value must be finite.
  template <class T, class Reference>
  void expect(const Array<T>& result, const Tolerance& tolerance, Reference reference) {
    const auto load = [](const void* all, std::size_t i) { return detail::to_number(static_cast<const T*>(all)[i]); };
    const auto values = [reference = std::move(reference)](const detail::ArrayState& array) -> detail::Values {
      return [at = detail::by_index(array, reference)](std::size_t i) { return detail::to_number(at(i)); };
    };
    add_expectation(*result.state_, tolerance, {detail::format_of<T>(), load, values});
  }

 protected:
  WorkloadBuilder() = default;
  ~WorkloadBuilder() = default;

 private:
  virtual void read_shape(std::span<std::size_t> sizes) = 0;
  virtual detail::ArrayState& add(Role role, std::size_t count, std::size_t element_bytes, detail::Generator fill) = 0;
  virtual void set_launch(Place place, std::function<void(Stream)> launch) = 0;
  virtual void add_expectation(const detail::ArrayState& result, const Tolerance& tolerance,
                               detail::Comparands comparands) = 0;

  template <class T, class Generate>
  Array<T> add_filled(Role role, std::size_t count, Generate generate) {
    auto fill = [generate = std::move(generate)](const detail::ArrayState& array, Seed seed, void* to) {
      const auto at = detail::by_index(array, generate, seed);
      for (std::size_t i = 0; i < array.count; ++i) static_cast<T*>(to)[i] = static_cast<T>(at(i));
    };
    return Array<T>(add(role, count, sizeof(T), std::move(fill)));
  }
};

/// Makes the case that `body` declares for `id`, for a built-in family's `make_case` or for `Families::add`. Throws
/// UsageError if the declaration lacks a launch, an output or an `expect`, or has an invalid tolerance.
std::unique_ptr<Case> build_case(CaseId& id, const std::function<void(WorkloadBuilder&)>& body);

namespace detail {
/// Records a GPUQUAL_WORKLOAD while its plugin is being loaded. The result only serves to initialise a variable.
bool register_workload(int interface_version, const char* family, void (*body)(WorkloadBuilder&)) noexcept;
}  // namespace detail

}  // namespace gpuqual

// The first macro expands __COUNTER__, so that the second can paste its value into names.
#define GPUQUAL_DETAIL_WORKLOAD(family, builder, number) GPUQUAL_DETAIL_DEFINE(family, builder, number)
#define GPUQUAL_DETAIL_DEFINE(family, builder, number)                                            \
  namespace {                                                                                     \
  struct GpuqualWorkload##number {                                                                \
    static void body(::gpuqual::WorkloadBuilder&);                                                \
  };                                                                                              \
  [[maybe_unused]] const bool gpuqual_registered_##number = ::gpuqual::detail::register_workload( \
      ::gpuqual::plugin_interface_version, family, GpuqualWorkload##number::body);                \
  }                                                                                               \
  void GpuqualWorkload##number::body(::gpuqual::WorkloadBuilder&(builder))
