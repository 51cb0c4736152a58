#pragma once

#include "gpuqual/cublas.hpp"
#include "workloads/dense/cases/dense_case.hpp"

namespace gpuqual::dense {

/// A case on the GPU: it makes its input there, with the arrays of pointers that batched routines take.
class DeviceCase : public DenseCase {
 public:
  using DenseCase::DenseCase;

  void allocate(Buffers& buffers) override;
  void fill(Seed seed, Stream stream) override;

 protected:
  /// As the libraries take them. Null or 0 for what the routine lacks.
  template <class Real>
  struct Arguments {
    int n;
    int rows;  ///< Of x, as are the columns.
    int columns;
    int batch;
    Real** a;
    int lda;
    Real** b;
    int ldb;
    Real** x;
    int ldx;
    int* pivots;
    int* info;
    cublasFillMode_t uplo;
  };

  template <class Real>
  [[nodiscard]] Arguments<Real> arguments() const {
    return {.n = static_cast<int>(problem().n),
            .rows = static_cast<int>(operands().x.rows),
            .columns = static_cast<int>(operands().x.columns),
            .batch = static_cast<int>(problem().batch),
            .a = address_of<Real*>(pointers_.a),
            .lda = static_cast<int>(operands().a.ld),
            .b = address_of<Real*>(pointers_.b),
            .ldb = static_cast<int>(operands().b.ld),
            .x = address_of<Real*>(pointers_.x),
            .ldx = static_cast<int>(operands().x.ld),
            .pivots = address_of<int>(arrays().pivots),
            .info = address_of<int>(arrays().info),
            .uplo = problem().upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER};
  }

 private:
  Arrays pointers_;
};

}  // namespace gpuqual::dense
