#include "workloads/dense/reference/verify.hpp"

#include <algorithm>
#include <string>

#include "workloads/common/reference/chunked_verifier.hpp"
#include "workloads/common/reference/openblas.hpp"
#include "workloads/dense/reference/member_checker.hpp"

namespace gpuqual::dense {
namespace {

// The arrays of a chunk are the operands, by slot, and then these two.
constexpr std::size_t pivots_array = slots.size();
constexpr std::size_t info_array = slots.size() + 1;

ChunkLayout layout_of(const Routine& routine, std::uint64_t chunk_bytes) {
  ChunkLayout layout{.chunk_bytes = chunk_bytes};
  for (const auto& operand : routine.operands) {
    layout.row_bytes.push_back(operand.role == Role::input ? 0 : operand.member_bytes());
  }
  layout.row_bytes.push_back(routine.pivots == Pivots::output ? routine.member_pivot_bytes() : 0);
  layout.row_bytes.push_back(sizeof(int));
  return layout;
}

Addresses member_in(HostChunk& chunk, const ChunkLayout& layout, std::uint64_t index) {
  const auto row = [&](std::size_t array) { return chunk.rows<std::byte>(array) + index * layout.row_bytes[array]; };
  Addresses member{.pivots = row(pivots_array), .info = chunk.rows<int>(info_array) + index};
  for (const auto slot : slots) member.operands[slot] = row(slot);
  return member;
}

/// Lists the checks that apply to the routine, and any other that failed.
Verification verification_of(const Routine& routine, const Findings& found) {
  Verification result{.checks = {{.metric = "ratio", .value = found.ratio, .limit = ratio_tolerance},
                                 {.metric = "residual", .value = found.residual, .limit = residual_tolerance}}};
  if (found.compared > 0)
    result.checks.push_back({.metric = "lapack", .value = found.lapack, .limit = ratio_tolerance});
  const auto add_count = [&](const char* metric, std::uint64_t count, bool applies) {
    if (applies || count > 0) result.checks.push_back({.metric = metric, .value = static_cast<double>(count)});
  };
  const bool consumes_input = std::ranges::count(routine.operands, Role::consumed_input, &Operand::role) > 0;
  add_count("not_finite", found.not_finite, true);
  add_count("nan_lost", found.nan_lost, routine.data == Data::nan || routine.data == Data::nan_example);
  add_count("wrong_info", found.wrong_info, routine.info != Info::none);
  add_count("bad_pivots", found.bad_pivots, routine.pivots == Pivots::output);
  add_count("overwritten", found.overwritten, routine.pad > 0 || consumes_input);
  // This keeps a known fault with special data from excusing the same symptom in an ordinary member.
  add_count("bystanders", found.bystanders, routine.data != Data::random);
  if (routine.compared_with_lapack) result.observations["compared_with_lapack"] = std::to_string(found.compared);
  if (found.first_wrong) result.observations["first_wrong_member"] = std::to_string(*found.first_wrong);
  return result;
}

}  // namespace

Verification verify(const Routine& routine, const Arrays& arrays, Seed seed, std::uint64_t chunk_bytes) {
  make_openblas_serial();
  // An `info` for the whole batch reports only bad arguments, and there are none.
  int batch_info = 0;
  if (routine.info == Info::per_batch) arrays.info->read(0, std::as_writable_bytes(std::span(&batch_info, 1)));
  Findings findings{.wrong_info = batch_info == 0 ? 0U : 1U};

  const auto layout = layout_of(routine, chunk_bytes);
  ChunkedVerifier verifier(layout, [&](HostChunk& chunk) {
    check_in_parallel(chunk.count, routine.member_cost(), findings, [&](std::uint64_t begin, std::uint64_t end) {
      MemberChecker checker(routine, seed);
      Findings part;
      for (auto row = begin; row < end; ++row)
        part.merge(checker.check(chunk.first + row, member_in(chunk, layout, row)));
      return part;
    });
  });
  std::vector<const Buffer*> buffers(arrays.operands.begin(), arrays.operands.end());
  buffers.push_back(arrays.pivots);
  buffers.push_back(routine.info == Info::per_member ? arrays.info : nullptr);
  verifier.add(0, routine.batch, buffers);
  verifier.finish();
  return verification_of(routine, findings);
}

std::uint64_t verification_bytes(const Routine& routine) {
  constexpr std::uint64_t matrices_per_thread = 10;
  const auto largest = std::ranges::max(routine.operands, {}, &Operand::stride).stride();
  const auto layout = layout_of(routine, default_chunk_bytes);
  const auto members = std::min(layout.chunk_rows(), routine.batch);
  const auto threads = std::min(members, static_cast<std::uint64_t>(threads_for(members * routine.member_cost())));
  return 2 * members * layout.total_row_bytes() + threads * matrices_per_thread * largest * sizeof(double);
}

}  // namespace gpuqual::dense
