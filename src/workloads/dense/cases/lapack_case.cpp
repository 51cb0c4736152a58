#include <algorithm>
#include <memory>
#include <vector>

#include "util/parallel.hpp"
#include "workloads/common/reference/openblas.hpp"
#include "workloads/dense/cases/dense_case.hpp"
#include "workloads/dense/reference/lapack.hpp"

namespace gpuqual::dense {
namespace {

/// Threads share out the members, and each calls a serial LAPACK.
template <class Real>
class LapackCase final : public DenseCase {
 public:
  using DenseCase::DenseCase;

  Plan plan(Stream /*stream*/) override {
    make_openblas_serial();
    return {};
  }

  void fill(Seed seed, Stream /*stream*/) override {
    const auto seeded = problem().operands(seed);
    parallel_for(problem().batch, problem().member_cost(), [&](std::uint64_t begin, std::uint64_t end) {
      for (auto member = begin; member < end; ++member) fill_member(seeded, member);
    });
  }

  void launch(Stream /*stream*/) override {
    if (problem().is(Routine::potrs)) *info(0) = 0;
    parallel_for(problem().batch, problem().member_cost(), [&](std::uint64_t begin, std::uint64_t end) {
      std::vector<int> pivots(problem().k);
      for (auto member = begin; member < end; ++member) run_member(member, pivots);
    });
  }

 private:
  static Real* matrix(const Buffer* buffer, const Operand& operand, std::uint64_t member) {
    return address_of<Real>(buffer) + member * operand.stride();
  }
  template <class Index>
  [[nodiscard]] Index* pivots_of(std::uint64_t member) const {
    return arrays().pivots->template as<Index>() + member * problem().pivots();
  }
  [[nodiscard]] int* info(std::uint64_t member) const { return arrays().info->template as<int>() + member; }

  void fill_member(const Operands& seeded, std::uint64_t member) const {
    const auto store = [&](const Buffer* buffer, const Operand& operand) {
      if (operand.pattern != Pattern::unset)
        operand.store_member(member, buffer->as<Real>() + member * operand.stride());
    };
    store(arrays().a, seeded.a);
    store(arrays().b, seeded.b);
    store(arrays().x, seeded.x);
    if (!problem().takes_pivots()) return;
    for (std::uint64_t step = 0; step < problem().n; ++step)
      pivots_of<int>(member)[step] = seeded.a.pivot(member, step);
  }

  /// `spare` takes the pivots that matinv does not keep, and those that xgetrf keeps in 64 bits.
  void run_member(std::uint64_t member, std::vector<int>& spare) const {
    const bool in_place = problem().takes_pivots() || problem().is(Routine::getrf);
    const int status = run_lapack<Real>(problem(), operands(),
                                        {.a = matrix(arrays().a, operands().a, member),
                                         .b = matrix(arrays().b, operands().b, member),
                                         .x = matrix(arrays().x, operands().x, member),
                                         .pivots = in_place ? pivots_of<int>(member) : spare.data()});
    if (problem().is(Routine::xgetrf)) std::ranges::copy(spare, pivots_of<std::int64_t>(member));
    if (problem().has_member_info()) *info(member) = status;
  }
};

}  // namespace

std::unique_ptr<Case> make_lapack_case(const Problem& problem, const Description& description) {
  return make_in_precision<LapackCase>(problem, description);
}

}  // namespace gpuqual::dense
