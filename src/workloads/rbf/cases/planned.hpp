#pragma once

#include <memory>

#include "gpuqual/workload.hpp"
#include "workloads/rbf/reference/verify.hpp"

namespace gpuqual::rbf::testbed {

/// A case whose plan is an object of the library, which is held to its budget.
template <class Library, class Base>
class Planned : public Base {
 public:
  using Base::Base;

  Plan plan(Stream /*stream*/) override {
    library_ = std::make_unique<Library>(this->problem());
    return {.reported_bytes = library_->workspace_bytes()};
  }

  void release() override {
    library_.reset();
    Base::release();
  }

 protected:
  [[nodiscard]] Library& library() const { return *library_; }

  [[nodiscard]] Verification with_budget_check(Verification verification) const {
    verification.checks.push_back(check_workspace(library_->workspace_bytes(), this->problem()));
    return verification;
  }

 private:
  std::unique_ptr<Library> library_;
};

}  // namespace gpuqual::rbf::testbed
