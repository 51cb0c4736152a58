#pragma once

#include <memory>
#include <utility>

#include "gpuqual/workload.hpp"

namespace gpuqual {

/// Rejects the id, with the same reason, if the kernel library's `validate` rejects its problem.
template <class Problem>
void require_valid(const CaseId& id, const Problem& problem) {
  try {
    validate(problem);
  } catch (const UsageError& error) {
    id.refuse(error.what());
  }
}

/// Stands in for a GPU case in a build without CUDA, so that the case can be listed and recorded as skipped.
class DescribedOnly final : public Case {
 public:
  explicit DescribedOnly(Description description) : description_(std::move(description)) {}

  [[nodiscard]] Description describe() const override { return description_; }
  void allocate(Buffers& /*buffers*/) override { refuse(); }
  void fill(Seed /*seed*/, Stream /*stream*/) override { refuse(); }
  void launch(Stream /*stream*/) override { refuse(); }
  Verification verify(Seed /*seed*/, Stream /*stream*/) override { refuse(); }

 private:
  [[noreturn]] static void refuse() { throw Error("gpuqual was built without CUDA"); }

  Description description_;
};

inline std::unique_ptr<Case> described_only(Description description) {
  return std::make_unique<DescribedOnly>(std::move(description));
}

}  // namespace gpuqual
