#include "workloads/dense/cases/dense_case.hpp"

#include <utility>

namespace gpuqual::dense {

DenseCase::DenseCase(const Problem& problem, Description description)
    : problem_(problem), operands_(problem.operands()), description_(std::move(description)) {}

void DenseCase::allocate(Buffers& buffers) {
  const auto add = [&](const char* name, Role role, std::uint64_t bytes) {
    return bytes == 0 ? nullptr : &buffers.add(name, role, description_.on_gpu ? Place::device : Place::host, bytes);
  };
  // potrsBatched may use the other triangle as a work area.
  arrays_.a = add("a", problem_.is(Routine::potrs) ? Role::consumed_input : Role::input, operands_.a.bytes());
  arrays_.b = add("b", Role::input, operands_.b.bytes());
  arrays_.x = add("x", operands_.x.pattern == Pattern::unset ? Role::output : Role::in_out, operands_.x.bytes());
  arrays_.pivots = add("pivots", problem_.takes_pivots() ? Role::input : Role::output,
                       problem_.batch * problem_.pivots() * problem_.pivot_bytes());
  arrays_.info = add("info", Role::output, problem_.infos() * sizeof(int));
}

Verification DenseCase::verify(Seed seed, Stream /*stream*/) { return dense::verify(problem_, arrays_, seed); }

}  // namespace gpuqual::dense
