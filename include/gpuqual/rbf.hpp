#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "gpuqual/errors.hpp"

struct CUstream_st;

/// Nearest neighbours and multiquadric shape functions on the GPU. docs/kernels.md is the guide.
///
/// Every pointer is to device memory. Coordinates are stored point after point, `dimensions` doubles each. An object
/// allocates all its workspace in its constructor, on the current device. Its functions only enqueue work on the stream
/// that they are given, and it may be used on one stream at a time. An invalid problem throws UsageError, and a call
/// that fails throws Error.
namespace gpuqual::rbf {

inline constexpr int max_dimensions = 3;
inline constexpr int max_neighbours = 300;
inline constexpr std::uint64_t max_nodes = 0x7fffffff;
inline constexpr double min_shape = 1e-100;
inline constexpr double max_shape = 1e100;

/// The polynomials that the weights reproduce exactly.
enum class Polynomial : std::uint8_t { none, constant, linear };

enum class Method : std::uint8_t {
  fused,     ///< Assembles, factors and solves in one kernel. This is the fastest method.
  cublas,    ///< cuBLAS's batched LU and solve.
  inverse,   ///< cuBLAS's batched explicit inverse, times the right-hand side.
  cusolver,  ///< cuSOLVER's batched Cholesky, on the definite part of the system.
  pivoted,   ///< A slow LU with partial pivoting, which is also the fallback of the other methods.
};

/// The outcome for one point.
enum class Status : std::uint8_t {
  solved,
  solved_again,  ///< The method broke down, and the pivoted fallback solved it. The weights are just as accurate.
  singular,      ///< Two nodes coincide, or the nodes do not determine the linear term. The weights are NaN.
  invalid,       ///< A neighbour index is out of range, or a coordinate is not finite. The weights are NaN.
};

struct Problem {
  int dimensions = 3;
  std::uint64_t nodes = 0;
  std::uint64_t points = 0;  ///< A Solver sizes its workspace for at most this many, or for any number if this is 0.
  int neighbours = 50;       ///< The number of nodes in each point's stencil, called k.
  double shape = 0.01;       ///< The basis function is sqrt(r^2 + shape).
  Polynomial polynomial = Polynomial::none;
  Method method = Method::fused;
  std::size_t budget_bytes = std::size_t{512} << 20U;  ///< The most workspace that the object may allocate.
};

/// The number of terms in the polynomial. About the point p, they are 1, x - px, y - py and z - pz.
constexpr int polynomial_terms(const Problem& problem) {
  if (problem.polynomial == Polynomial::none) return 0;
  return problem.polynomial == Polynomial::constant ? 1 : 1 + problem.dimensions;
}

/// Throws UsageError, with the cause, unless the sizes and the shape are within the limits. Needs no GPU.
void validate(const Problem& problem);

/// These return a budget that suffices for a valid problem, though a larger one can be faster. They need no GPU.
/// ShapeFunctions needs their sum. StreamedShapeFunctions needs the search's budget plus twice the solver's.
std::size_t search_budget_bytes(const Problem& problem);
std::size_t solver_budget_bytes(const Problem& problem);

/// The output arrays, each with one row for each point.
struct Stencils {
  std::int32_t* neighbours = nullptr;  ///< k values per point.
  double* weights = nullptr;           ///< k values per point.
  Status* status = nullptr;            ///< One value per point.
  double* multipliers = nullptr;       ///< The Lagrange multipliers, `polynomial_terms` per point. May be null.
};

/// Finds the exact k nearest nodes, nearest first. Distances are compared as (dx * dx + dy * dy) + dz * dz with every
/// operation rounded, and a tie goes to the lower index. A node whose distance is not finite is never a neighbour, and
/// a row with too few neighbours is padded with -1.
class Search {
 public:
  explicit Search(const Problem& problem);
  ~Search();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// Stores a sorted copy of the nodes. Call it again after they move. It clears the error in `cudaGetLastError`.
  void index(const double* nodes, CUstream_st* stream);
  void find(const double* points, std::uint64_t count, std::int32_t* neighbours, CUstream_st* stream) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Computes the weights w for which sum(w[j] * f(node j)) is the interpolant of f at the point.
class Solver {
 public:
  explicit Solver(const Problem& problem);
  ~Solver();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// Reads `stencils.neighbours`, in which a point's nodes may be in any order, and writes the other arrays.
  void solve(const double* nodes, const double* points, std::uint64_t count, const Stencils& stencils,
             CUstream_st* stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs a Search and then a Solver, within one budget.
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

/// Like ShapeFunctions, for stencils that do not all fit on the GPU. The budget also covers one chunk of stencils.
class StreamedShapeFunctions {
 public:
  /// Called for each chunk in order, as soon as its work is enqueued. Work that it enqueues on the same stream sees the
  /// stencils of `count` points, starting at `first`. The next chunk then overwrites them.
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
