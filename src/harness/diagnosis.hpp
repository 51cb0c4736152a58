#pragma once

#include <cstdint>
#include <string>

#include "harness/error_sums.hpp"

namespace gpuqual {

/// What a diagnosis needs to know about an output that exceeded its tolerance.
struct FailedOutput {
  std::uint64_t elements = 0;  ///< Counted over the whole batch.
  std::uint64_t batch = 1;
  std::uint64_t components = 1;  ///< 2 for complex elements.
  int digits = 0;                ///< The bits of the element type's significand, or 0 for integers.
  double l2 = 0;                 ///< The measured relative L2 error.
  double allowed_rms_error = 0;  ///< The root mean square error of a scalar that the L2 tolerance allows.
};

/// Takes every element of a failed output in order, and says what kind of error the output has and where.
class Diagnoser {
 public:
  struct Element {
    bool right = true;  ///< True if the element is within the tolerance.
    bool finite = true;
    bool untouched = true;  ///< True if the element still has the value that it had before the launch.
    double squared_error = 0;
  };

  explicit Diagnoser(const FailedOutput& output) : output_(output) {}

  void add(const Element& element);
  [[nodiscard]] std::uint64_t wrong_elements() const { return wrong_.count; }
  /// True if some wrong element is unwritten, NaN or infinite.
  [[nodiscard]] bool has_missing_values() const { return unwritten_.count + not_finite_.count > 0; }
  /// A clause for `add_diagnosis`, such as "one element is wrong: element 32 of batch member 3".
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] std::string unwritten_text() const;
  [[nodiscard]] bool is_confined() const;

  FailedOutput output_;
  std::uint64_t index_ = 0;
  IndexTally wrong_;
  IndexTally not_finite_;
  IndexTally unwritten_;  // the wrong elements that are untouched
  IndexTally wrong_members_;
  IndexTally unwritten_members_;
  bool member_untouched_ = true;
  double right_error_squares_ = 0;
};

/// A coarser diagnosis, for a comparison that ran on the GPU and only counted the wrong and the unwritten elements.
std::string diagnose_counts(const FailedOutput& output, const IndexTally& wrong, std::uint64_t unwritten);

}  // namespace gpuqual
