#pragma once

#include <cstdint>

#include "gpuqual/rbf.hpp"
#include "workloads/rbf/reference/chunked_verifier.hpp"
#include "workloads/rbf/reference/inputs.hpp"

namespace gpuqual::rbf::testbed {

enum class Kind : std::uint8_t { search, solve, job, stream };

/// What an id asks for.
struct Request {
  Kind kind = Kind::job;
  Geometry geometry;
  Problem problem;
  bool on_gpu = true;

  [[nodiscard]] Outputs outputs() const { return {.neighbours = kind != Kind::solve, .weights = kind != Kind::search}; }
  [[nodiscard]] RowBytes row() const { return row_bytes(problem, outputs()); }
  [[nodiscard]] std::uint64_t coordinate_bytes() const { return geometry.sides.size() * sizeof(double); }
};

}  // namespace gpuqual::rbf::testbed
