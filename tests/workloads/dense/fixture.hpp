#pragma once

#include <map>
#include <set>
#include <string>

#include "harness/buffer_set.hpp"
#include "harness/registry.hpp"
#include "workloads/dense/cases/family.hpp"

namespace gpuqual::test {

using Metrics = std::set<std::string>;

inline NewCase make_dense(const std::string& id) {
  Registry registry;
  registry.add("dense", dense::make_case);
  return registry.make(id);
}

inline Metrics missed_by(const Verification& verification) {
  Metrics missed;
  for (const auto& check : verification.checks) {
    if (!passes(check)) missed.insert(check.metric);
  }
  return missed;
}

/// The CPU form of a case, filled and stopped before its launch, with its buffers open to tampering.
class Trial final : public Buffers {
 public:
  static constexpr Seed seed = 7;

  /// `id` lacks "dense/" and "/impl=lapack".
  explicit Trial(const std::string& id) : work_(make_dense("dense/" + id + "/impl=lapack").work) {
    work_->allocate(*this);
    work_->plan(nullptr);
    set_.poison();
    work_->fill(seed, nullptr);
  }

  Buffer& add(std::string name, Role role, Place place, std::size_t size_bytes) override {
    return *(named_[name] = &set_.add(name, role, place, size_bytes));
  }

  void launch() { work_->launch(nullptr); }
  [[nodiscard]] Verification verify() const { return work_->verify(seed, nullptr); }
  [[nodiscard]] Metrics missed() const { return missed_by(verify()); }

  [[nodiscard]] Buffer* buffer(const std::string& name) const { return named_.at(name); }
  template <class T>
  [[nodiscard]] std::span<T> array(const std::string& name) const {
    return {buffer(name)->as<T>(), buffer(name)->size_bytes() / sizeof(T)};
  }

 private:
  BufferSet set_{Setting{}};
  std::map<std::string, Buffer*> named_;
  std::unique_ptr<Case> work_;
};

}  // namespace gpuqual::test
