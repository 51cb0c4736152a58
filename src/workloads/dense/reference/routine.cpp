#include "workloads/dense/reference/routine.hpp"

#include <lapacke.h>

#include <algorithm>
#include <cmath>

#include "workloads/dense/reference/equation.hpp"
#include "workloads/dense/reference/scalar.hpp"

namespace gpuqual::dense {

void Errors::merge(const Errors& other) {
  ratio = larger(ratio, other.ratio);
  orthogonality = larger(orthogonality, other.orthogonality);
  values = larger(values, other.values);
  residual = larger(residual, other.residual);
  sharp_residual = larger(sharp_residual, other.sharp_residual);
  disorder = larger(disorder, other.disorder);
}

std::vector<std::string> Routine::libraries() const {
  if (library == "cublas") return {"cublas"};
  return {"cublas", std::string(library)};
}

bool Routine::pivots_are_valid(const Equation& equation) const {
  for (std::size_t step = 0; step < equation.pivots.size(); ++step) {
    const auto row = static_cast<std::uint64_t>(equation.pivots[step]);
    if (row <= step || row > m) return false;
  }
  return true;
}

Operand& Routine::add(Slot slot, Role role, Pattern pattern, std::uint64_t height, std::uint64_t width) {
  auto& operand = operands[slot];
  operand = {{.pattern = pattern,
              .rows = height,
              .columns = width,
              .ld = height + pad,
              .batch = batch,
              .is_double = is_double(),
              .is_complex = is_complex()}};
  operand.role = role;
  operand.result_rows = height;
  operand.result_columns = width;
  for (std::uint64_t reach = 1; reach < height; reach *= 4) operand.damping /= 2;
  return operand;
}

Operand& Routine::add_vector(Slot slot, Role role, std::uint64_t length, bool is_real) {
  auto& operand = add(slot, role, Pattern::general, length, 1);
  operand.ld = length;
  operand.is_complex = is_complex() && !is_real;
  return operand;
}

Operand& Routine::add_triangle(CaseId& id, Slot slot, Role role) {
  auto& operand = add(slot, role, Pattern::triangular, n, n);
  operand.upper = read_upper(id);
  operand.unit = id.choice("diag", {"nonunit", "unit"}) == 1;
  if (data == Data::nan && operand.unit && n == 1) id.refuse("a unit triangle of size 1 has no element to be NaN");
  return operand;
}

double Routine::read_scalar(CaseId& id, const std::string& key, double fallback) const {
  const double rounded = read_rounded(id, key, fallback, precision);
  if (rounded != fallback && data != Data::random) id.refuse("alpha and beta need random data");
  return rounded;
}

int Routine::run_lapack(const Operands& layout, const Addresses& member) const {
  // LAPACKE would otherwise reject an input that holds a NaN.
  [[maybe_unused]] static const bool configured = (LAPACKE_set_nancheck(0), true);
  const bool in_double = layout[matrix_slot()].is_double;
  CallState state{.operands = &layout, .addresses = member};
  const Scalars scalars(*this, in_double, state);
  for (const auto& call : lapack) {
    const auto& function = call.function(in_double, is_complex());
    const int status = invoke(function, function.address, {.number = LAPACK_COL_MAJOR}, call.arguments, state);
    if (status != 0) return status;
  }
  return 0;
}

Operands Routine::seeded(Seed seed) const {
  auto all = operands;
  for (const auto slot : slots) all[slot].seed = random_bits(seed, slot);
  // Subnormal numbers go into the right-hand sides if there are any. All other special data goes into the matrix.
  auto* sides = std::ranges::find(all, Pattern::columns, &Operand::pattern);
  auto& special = data == Data::subnormal && sides != all.end() ? *sides : all[matrix_slot()];
  special.data = is_spectral && data == Data::random ? Data::arithmetic : data;
  if (all[B].pattern == Pattern::tau || all[B].pattern == Pattern::pencil_b) {
    all[B].seed = special.seed;
    all[B].data = special.data;
  }
  return all;
}

std::uint64_t Routine::info_bytes() const {
  if (info == Info::none) return 0;
  return sizeof(int) * (info == Info::per_member ? batch : 1);
}

std::uint64_t Routine::member_cost() const {
  constexpr double cost_per_call = 256;
  constexpr double enough_for_a_thread = 0x1p20;
  double scalars = 0;
  for (const auto& operand : operands) scalars += static_cast<double>(operand.rows * operand.columns);
  return static_cast<std::uint64_t>(std::min(cost_per_call + 8 * scalars + flops / 8, enough_for_a_thread));
}

double Routine::residual_unit() const { return epsilon() * std::sqrt(static_cast<double>(std::max(roundings, k + 2))); }

Scalars::Scalars(const Routine& routine, bool is_double, CallState& state)
    : doubles{routine.alpha, routine.beta},
      floats{static_cast<float>(routine.alpha), static_cast<float>(routine.beta)} {
  const auto value = [&](std::size_t index) {
    return Value{.pointer = is_double ? static_cast<void*>(&doubles.at(index)) : &floats.at(index),
                 .real = doubles.at(index)};
  };
  state[Provided::alpha] = value(0);
  state[Provided::beta] = value(1);
}

}  // namespace gpuqual::dense
