#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "workloads/dense/cases/family.hpp"
#include "workloads/dense/cases/routing.hpp"

// A draw offers options to the routine's own parser and keeps those that it takes, so a new routine needs no code here.
namespace gpuqual::dense {
namespace {

std::optional<Description> describe_if_valid(const std::string& text) {
  try {
    CaseId id(text);
    auto description = make_case(id)->describe();
    id.finish();
    return description.unsupported.empty() ? std::optional(std::move(description)) : std::nullopt;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

/// Half of all sizes are at or beside a multiple of a tile's side.
std::uint64_t draw_extent(Rng& rng, std::uint64_t limit) {
  const auto size = rng.up_to(limit);
  const auto tile = std::uint64_t{8} << rng.below(6);
  return size < tile || rng.one_in(2) ? size : size / tile * tile - 1 + rng.below(3);
}

std::vector<std::string> draw_options(Rng& rng, std::string_view routine) {
  constexpr std::array scalars{"0", "1", "m1", "0.7", "m1.3"};
  constexpr std::array increments{"m1", "2", "m2", "3", "m7", "64"};
  std::vector<std::string> options;
  const auto offer = [&](std::uint64_t one_in, std::string option) {
    if (rng.one_in(one_in)) options.push_back(std::move(option));
  };
  offer(2, "unbatched");
  for (const auto* key : {"m", "k", "rhs"}) offer(2, fmt::format("{}={}", key, draw_extent(rng, 1U << 15U)));
  offer(2, fmt::format("batch={}", draw_extent(rng, 1024)));
  offer(3, fmt::format("pad={}", rng.up_to(64)));
  for (const auto* key : {"incx", "incy"}) offer(2, fmt::format("{}={}", key, rng.pick(increments)));
  for (const auto* key : {"alpha", "beta", "alpha_imag", "beta_imag"}) {
    offer(3, fmt::format("{}={}", key, rng.pick(scalars)));
  }
  for (const auto* flag : {"trans", "conj", "transa", "conja", "transb", "conjb", "strided", "inplace", "int64",
                           "side=right", "uplo=upper", "diag=unit"}) {
    offer(3, flag);
  }
  offer(3, rng.pick(std::array{"vectors=none", "vectors=all"}));
  offer(2, rng.pick(std::array{"itype=2", "itype=3"}));
  for (const auto* key : {"last", "first"}) offer(2, fmt::format("{}={}", key, rng.up_to(32)));
  offer(4, rng.pick(std::array{"work=zeroed", "work=reused"}));
  offer(8, "threads=2");
  // The LU factorisations have known faults with each kind of special data.
  constexpr std::array special{"data=singular", "data=nan", "data=subnormal"};
  if (!routine.ends_with("getrf")) offer(8, rng.pick(special));
  constexpr std::array hard{"graded", "geometric", "clustered", "repeated", "low_rank", "zero", "identity", "diagonal"};
  offer(2, fmt::format("data={}", rng.pick(hard)));
  return options;
}

/// The routines of routine_table.cpp are checked on the CPU, so they get less work. Those that are called once for each
/// matrix and wait for the GPU each time also get small batches.
bool is_cheap(const std::string& text, const Description& description) {
  const auto fits = [&](double flops, std::uint64_t mebibytes) {
    return description.flops <= flops && description.min_device_bytes <= mebibytes << 20U;
  };
  if (is_blas(CaseId(text))) return fits(2e8, 32);
  const auto batch = description.elements / (description.shape.at(0) * description.shape.at(1));
  return description.host_driven ? batch <= 16 && fits(2e7, 1) : fits(4e6, 1);
}

}  // namespace

std::string draw_case(Rng& rng) {
  constexpr std::array types{"f32", "f64", "c64", "c128"};
  const auto routine = rng.pick(all_routine_names());
  std::string text;
  const auto keep_if_cheap = [&](const std::string& candidate) {
    const auto description = describe_if_valid(candidate);
    if (description && is_cheap(candidate, *description)) text = candidate;
  };
  while (text.empty()) {
    const auto* type = rng.pick(types);
    keep_if_cheap(fmt::format("dense/{}/{}/{}", routine, type, draw_extent(rng, 1U << 20U)));
  }
  for (const auto& option : draw_options(rng, routine)) keep_if_cheap(fmt::format("{}/{}", text, option));
  return text;
}

}  // namespace gpuqual::dense
