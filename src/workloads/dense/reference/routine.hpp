#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gpuqual/case_id.hpp"
#include "workloads/dense/reference/library_call.hpp"
#include "workloads/dense/reference/operand.hpp"

namespace gpuqual::dense {

enum class Pivots : std::uint8_t { none, input, output };
enum class Info : std::uint8_t { none, per_member, per_batch };
/// How the vendor's function takes a batch. With `one_by_one` it is called once for each member.
enum class Batching : std::uint8_t { pointer_arrays, strided, one_by_one };
/// The hard matrices that a routine takes.
enum class HardData : std::uint8_t { none, nonsingular, all };
/// What the work area holds when a call starts. A `reused` one is poisoned once, and then left as the last call left
/// it.
enum class WorkArea : std::uint8_t { poisoned, zeroed, reused };

/// Multiplies sizes in floating point, since the result may not fit in 64 bits.
inline double product(std::uint64_t first, std::uint64_t second, std::uint64_t third) {
  return static_cast<double>(first) * static_cast<double>(second) * static_cast<double>(third);
}

/// These are plain relative errors. The checker divides them by the rounding unit.
struct Errors {
  double ratio = 0;           ///< The residual ratio that LAPACK's own test programs use.
  double orthogonality = 0;   ///< Their ratio for the loss of orthogonality.
  double values = 0;          ///< Their ratio for the difference from the set eigenvalues or singular values.
  double residual = 0;        ///< The largest of those errors in a form that is sharper for large matrices.
  double sharp_residual = 0;  ///< For a pivoted factorisation, the residual beside the 2-norm of its terms.
  double disorder = 0;        ///< How far a value lies on the wrong side of the one before it.

  void merge(const Errors& other);
};

class Equation;

/// A routine with the sizes and options of one case. Each file in cases/routines/ derives routines from this.
struct Routine {
  virtual ~Routine() = default;

  // These are read from the id before `define` is called.
  std::string_view name;
  Precision precision = Precision::f32;
  std::uint64_t n = 1;
  std::uint64_t batch = 1;
  std::uint64_t pad = 0;  ///< The leading dimension of every matrix is this much more than its number of rows.
  Data data = Data::random;

  // `define` sets these where the default does not fit.
  std::string_view library = "cublas";
  std::string_view unsupported;  ///< Why the vendor's documentation rules the case out, if it does.
  std::string_view rivals;  ///< The routines that solve the same problem, this among them, with spaces between them.
  Batching batching = Batching::pointer_arrays;
  bool waits_for_gpu = false;  ///< The vendor's function may synchronise, and so cannot be enqueued ahead of time.
  std::uint64_t m = 1;         ///< The rows of a rectangular problem. The default is n.
  std::uint64_t k = 1;  ///< The length of the inner products, or the number of pivots or of values. The default is n.
  /// The most rounding errors that can add up in one element of the result, if that is more than k + 2.
  std::uint64_t roundings = 0;
  bool has_single_accuracy = false;  ///< The routine promises only the accuracy of f32, whatever its type.
  double alpha = 1;
  double beta = 0;
  Operands operands;
  Pivots pivots = Pivots::none;
  std::uint64_t pivot_bytes = sizeof(int);
  Info info = Info::none;
  double flops = 0;                    ///< The leading terms of LAPACK's operation count for one real member.
  std::uint64_t extra_work_bytes = 0;  ///< What the work area is known to need beyond a few copies of the data.

  bool takes_injected_data = true;
  HardData hard_data = HardData::none;
  /// How many elements of X a NaN in the input must reach. With 0, at least one diagonal element must be NaN.
  std::uint64_t least_nans = 0;
  bool completes_singular = false;  ///< The result is promised to be valid even if the matrix is singular.
  /// A positive `info` is allowed for a random matrix that is singular to working precision.
  bool may_find_singular = false;
  bool compared_with_lapack = true;  ///< X is compared with LAPACK's, which needs the answer to be unique.
  bool has_orthogonal_result = false;
  bool is_spectral = false;  ///< It computes eigenvalues or singular values, which its random matrices have set.

  std::vector<LibraryCall> lapack;  ///< These run on one member, until one returns an `info` that is not 0.
  LibraryCall sizing;               ///< The vendor's query for the sizes of the work areas, if there is one.
  LibraryCall vendor;
  /// The statements that check one member in a reproducer. cases/solver_repro.cpp lists the names in scope.
  std::string repro_check;

  // These are read from the id afterwards.
  WorkArea work_area = WorkArea::poisoned;
  std::uint64_t threads = 1;  ///< The host threads that share the members, each with its own handle and stream.

  /// Reads the routine's own options, adds its operands, and sets the fields above.
  virtual void define(CaseId& id) = 0;
  /// Measures how far one member's result is from satisfying the routine's equation.
  [[nodiscard]] virtual Errors measure(const Equation& equation) const = 0;

  /// Returns false if a pivot names a row that its step could not have chosen.
  [[nodiscard]] virtual bool pivots_are_valid(const Equation& equation) const;
  /// Returns false if the result shows that the pivots, though valid, were badly chosen.
  [[nodiscard]] virtual bool is_well_pivoted(const Equation& /*equation*/) const { return true; }
  /// The `info` that a member should get if nothing was injected. Among millions in f32, rounding makes some singular.
  [[nodiscard]] virtual int expected_info(const Equation& /*equation*/) const { return 0; }

  /// Adds a matrix of this size, with the padding, batch and element type of the case.
  Operand& add(Slot slot, Role role, Pattern pattern, std::uint64_t height, std::uint64_t width);
  /// Adds a vector, which has no padding.
  Operand& add_vector(Slot slot, Role role, std::uint64_t length, bool is_real = false);
  /// Adds an n x n triangular matrix, and reads its options `uplo` and `diag`.
  Operand& add_triangle(CaseId& id, Slot slot, Role role);
  /// Reads a scalar such as alpha, rounded to the element type.
  double read_scalar(CaseId& id, const std::string& key, double fallback) const;
  static bool read_upper(CaseId& id) { return id.choice("uplo", {"lower", "upper"}) == 1; }

  /// Above this size, LAPACK would take far longer than the rest of the check.
  [[nodiscard]] bool runs_lapack_in_check() const { return compared_with_lapack && std::min(m, n) <= 1024; }
  /// The vendor libraries that a call needs. cuSOLVER calls cuBLAS too.
  [[nodiscard]] std::vector<std::string> libraries() const;
  [[nodiscard]] bool has_nan() const { return data == Data::nan || data == Data::nan_example; }
  [[nodiscard]] bool is_complex() const { return element_type(precision).is_complex; }
  [[nodiscard]] bool is_double() const { return epsilon_of(precision) == epsilon_of(Precision::f64); }
  [[nodiscard]] const Function& function_of(const LibraryCall& call) const {
    return call.function(is_double(), is_complex());
  }

  /// Runs `lapack` on one member, which is laid out as `layout` says, and returns `info`. There must be room for k
  /// pivots of type int.
  [[nodiscard]] int run_lapack(const Operands& layout, const Addresses& member) const;

  /// The operand that holds the matrix to be factored, inverted, solved with or multiplied by.
  [[nodiscard]] Slot matrix_slot() const { return operands[A].exists() ? A : X; }
  [[nodiscard]] const Operand& matrix() const { return operands[matrix_slot()]; }
  /// Returns the operands with their seeds and special data set.
  [[nodiscard]] Operands seeded(Seed seed) const;
  [[nodiscard]] std::uint64_t member_pivot_bytes() const { return pivots == Pivots::none ? 0 : k * pivot_bytes; }
  [[nodiscard]] std::uint64_t info_bytes() const;
  /// The cost of one member, in the unit of `parallel_for`.
  [[nodiscard]] std::uint64_t member_cost() const;

  [[nodiscard]] double epsilon() const { return epsilon_of(has_single_accuracy ? Precision::f32 : precision); }
  /// The tolerance of LAPACK's ratios in units of epsilon / 2. Its tests allow linear solvers 30 of those, and
  /// eigenvalues and the SVD 50 times epsilon.
  [[nodiscard]] double ratio_tolerance() const { return is_spectral ? 100 : 30; }
  /// The unit of `Errors::residual`. A sum of that many rounding errors has a standard deviation of at most 0.29 units.
  [[nodiscard]] double residual_unit() const;
  /// What is added to a size before an error is divided by it. Below the smallest normal number, each of the k
  /// roundings is as large as it is at that number.
  [[nodiscard]] double underflow_floor() const { return static_cast<double>(k) * (is_double() ? 0x1p-1022 : 0x1p-126); }
};

/// The tolerance of the residual, in its unit. In f64 the check's own arithmetic may add as much error as the routine
/// makes. TF32 arithmetic fails this check, though it passes LAPACK's ratio at larger sizes.
inline constexpr double residual_tolerance = 4;

/// Holds alpha and beta in both precisions, for as long as a call needs their addresses.
struct Scalars {
  /// Makes `state` refer to this object.
  Scalars(const Routine& routine, bool is_double, CallState& state);

  std::array<double, 2> doubles;
  std::array<float, 2> floats;
};

}  // namespace gpuqual::dense
