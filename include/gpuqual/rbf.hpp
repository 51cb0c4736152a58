#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "gpuqual/errors.hpp"

struct CUstream_st;

/// Nearest neighbours and multiquadric shape functions on the GPU. docs/rbf.md is the guide.
///
/// Every pointer is device memory. Coordinates lie point after point, `dimensions` doubles each. An object allocates
/// all its workspace when it is made, on the current device; its functions only enqueue work on the stream that they
/// are given, and it serves one stream at a time. A problem that cannot be used throws UsageError, and a call that
/// fails throws Error.
namespace gpuqual::rbf {

inline constexpr int max_dimensions = 3;
inline constexpr int max_neighbours = 300;
inline constexpr std::uint64_t max_nodes = 0x7fffffff;
inline constexpr double min_shape = 1e-100;
inline constexpr double max_shape = 1e100;

/// The polynomials that the weights reproduce exactly.
enum class Polynomial : std::uint8_t { none, constant, linear };

enum class Method : std::uint8_t {
  fused,     ///< Assembles, factors and solves in one kernel. The fastest.
  cublas,    ///< cuBLAS's batched LU and solve.
  inverse,   ///< cuBLAS's batched explicit inverse, times the right-hand side.
  cusolver,  ///< cuSOLVER's batched Cholesky, on the definite part of the system.
  pivoted,   ///< The slow LU that the others fall back on.
};

/// What became of one point.
enum class Status : std::uint8_t {
  solved,
  solved_again,  ///< The method broke down, and pivoting solved it. The weights are as good.
  singular,      ///< Two nodes coincide, or the nodes do not determine the linear term. The weights are NaN.
  invalid,       ///< An index is not a node's, or a coordinate is not finite. The weights are NaN.
};

struct Problem {
  int dimensions = 3;
  std::uint64_t nodes = 0;
  std::uint64_t points = 0;  ///< A Solver takes no more workspace than so many need; for it, 0 is any number.
  int neighbours = 50;       ///< k
  double shape = 0.01;       ///< The basis function is sqrt(r^2 + shape).
  Polynomial polynomial = Polynomial::none;
  Method method = Method::fused;
  std::size_t budget_bytes = std::size_t{512} << 20U;  ///< The most workspace that the object may allocate.
};

/// How many terms the polynomial has: 1, then x - px, y - py and z - pz about the point p.
constexpr int polynomial_terms(const Problem& problem) {
  if (problem.polynomial == Polynomial::none) return 0;
  return problem.polynomial == Polynomial::constant ? 1 : 1 + problem.dimensions;
}

/// Throws UsageError, with the cause, unless the sizes and the shape are within the limits. Needs no GPU.
void validate(const Problem& problem);

/// Budgets that suffice for a valid problem, though a larger one can be faster. ShapeFunctions needs their sum, and
/// StreamedShapeFunctions the solver's once more. They need no GPU.
std::size_t search_budget_bytes(const Problem& problem);
std::size_t solver_budget_bytes(const Problem& problem);

/// A row for each point.
struct Stencils {
  std::int32_t* neighbours = nullptr;  ///< k a point
  double* weights = nullptr;           ///< k a point
  Status* status = nullptr;            ///< one a point
  double* multipliers = nullptr;       ///< Those of the polynomial's terms. May be null.
};

/// The exact k nearest nodes, nearest first. Distances compare as (dx * dx + dy * dy) + dz * dz with every operation
/// rounded, and of two equal ones the lower index comes first. A node whose distance is not finite is no neighbour,
/// and a row that is left short ends in -1.
class Search {
 public:
  explicit Search(const Problem& problem);
  ~Search();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// Keeps a sorted copy of the nodes. Call it again when they have moved. Clears what `cudaGetLastError` holds.
  void index(const double* nodes, CUstream_st* stream);
  void find(const double* points, std::uint64_t count, std::int32_t* neighbours, CUstream_st* stream) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The weights w with which sum(w[j] * f(node j)) is the interpolant of f at the point.
class Solver {
 public:
  explicit Solver(const Problem& problem);
  ~Solver();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// Reads `stencils.neighbours`, whose rows may be in any order, and writes the rest.
  void solve(const double* nodes, const double* points, std::uint64_t count, const Stencils& stencils,
             CUstream_st* stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A search and a solver within one budget.
class ShapeFunctions {
 public:
  explicit ShapeFunctions(const Problem& problem);

  [[nodiscard]] std::size_t workspace_bytes() const;
  void compute(const double* nodes, const double* points, const Stencils& stencils, CUstream_st* stream);

 private:
  std::uint64_t points_;
  Search search_;
  Solver solver_;
};

/// The same, for stencils that do not fit on the GPU together: the budget also holds one chunk of them.
class StreamedShapeFunctions {
 public:
  /// Called for each chunk in order, as soon as its work is enqueued. What it enqueues on the same stream sees the
  /// stencils of the points from `first`; the next chunk then overwrites them.
  using Consumer = std::function<void(std::uint64_t first, std::uint64_t count, const Stencils& stencils)>;

  explicit StreamedShapeFunctions(const Problem& problem);
  ~StreamedShapeFunctions();

  [[nodiscard]] std::size_t workspace_bytes() const;
  [[nodiscard]] std::uint64_t chunk_points() const;
  void compute(const double* nodes, const double* points, const Consumer& consume, CUstream_st* stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuqual::rbf
