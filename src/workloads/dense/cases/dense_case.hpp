#pragma once

#include <memory>

#include "gpuqual/workload.hpp"
#include "workloads/dense/reference/problem.hpp"
#include "workloads/dense/reference/verify.hpp"

namespace gpuqual::dense {

/// What every implementation of a routine shares: its buffers and how it is judged.
class DenseCase : public Case {
 public:
  DenseCase(const Problem& problem, Description description);

  [[nodiscard]] Description describe() const override { return description_; }
  void allocate(Buffers& buffers) override;
  Verification verify(Seed seed, Stream stream) override;

 protected:
  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// For their layout: they have no seed.
  [[nodiscard]] const Operands& operands() const { return operands_; }
  [[nodiscard]] const Arrays& arrays() const { return arrays_; }

 private:
  Problem problem_;
  Operands operands_;
  Description description_;
  Arrays arrays_;
};

/// Null for a buffer that the routine lacks.
template <class T>
T* address_of(const Buffer* buffer) {
  return buffer == nullptr ? nullptr : buffer->as<T>();
}

template <template <class> class Implementation>
std::unique_ptr<Case> make_in_precision(const Problem& problem, const Description& description) {
  if (problem.single) return std::make_unique<Implementation<float>>(problem, description);
  return std::make_unique<Implementation<double>>(problem, description);
}

inline bool is_from_cusolver(const Problem& problem) {
  return problem.is(Routine::potrf, Routine::potrs, Routine::xgetrf);
}
inline bool takes_pointer_arrays(const Problem& problem) { return !problem.strided && !problem.is(Routine::xgetrf); }

std::unique_ptr<Case> make_cublas_case(const Problem& problem, const Description& description);
std::unique_ptr<Case> make_cusolver_case(const Problem& problem, const Description& description);
std::unique_ptr<Case> make_lapack_case(const Problem& problem, const Description& description);

}  // namespace gpuqual::dense
