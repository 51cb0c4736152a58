#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/dense/cases/repro.hpp"

namespace gpuqual::dense {

inline constexpr PerSlot<char> array_names{'A', 'B', 'X', 'Y', 'Z'};

inline std::string element_type_text(bool is_double, bool is_complex) {
  if (is_complex) return is_double ? "cuDoubleComplex" : "cuComplex";
  return is_double ? "double" : "float";
}

/// Spells the calls of a routine, and the declarations that they need.
class CallWriter {
 public:
  /// A query alone has no arrays.
  CallWriter(const Routine& routine, bool has_arrays) : routine_(routine), has_arrays_(has_arrays) {}

  [[nodiscard]] std::string handle() const {
    std::string text = routine_.library == "cublas" ? "cublasHandle_t handle;\nCHECK(cublasCreate(&handle));\n"
                                                    : "cusolverDnHandle_t handle;\nCHECK(cusolverDnCreate(&handle));\n";
    const auto declare = [&](Provided what, std::string_view declaration) {
      if (routine_.vendor.takes(what)) text.append(declaration).append("\n");
    };
    using enum Provided;
    declare(params, "cusolverDnParams_t params;\nCHECK(cusolverDnCreateParams(&params));");
    declare(syevj_params, "syevjInfo_t params;\nCHECK(cusolverDnCreateSyevjInfo(&params));");
    declare(gesvdj_params, "gesvdjInfo_t params;\nCHECK(cusolverDnCreateGesvdjInfo(&params));");
    declare(host_info, "int host_info = 0;");
    declare(found, "int found = 0;");
    declare(found_64, "int64_t found = 0;");
    declare(bound_address, "double unused_bound = 0;");
    if (routine_.sizing.takes(work_count)) text += "int work_count = 0;\n";
    if (routine_.sizing.takes(work_bytes)) text += "size_t work_bytes = 0, host_work_bytes = 0;\n";
    return text;
  }

  [[nodiscard]] std::string spell(const LibraryCall& call) const {
    std::vector<std::string> arguments{"handle"};
    for (const auto& argument : call.arguments) arguments.push_back(spell(argument, &call == &routine_.sizing));
    return fmt::format("{}({})", routine_.function_of(call).symbol, fmt::join(arguments, ", "));
  }

  /// An expression for the size that the query gave.
  [[nodiscard]] std::string work_size() const {
    if (routine_.sizing.takes(Provided::work_bytes)) return "(long long)work_bytes";
    return fmt::format("work_count * {}LL", bytes_of(routine_.precision));
  }

 private:
  [[nodiscard]] std::string spell(const Argument& argument, bool in_query) const {
    using enum Argument::Kind;
    const auto& operand = routine_.operands[argument.at.slot];
    if (argument.kind == number) return std::to_string(argument.number);
    if (argument.kind == letter) return fmt::format("'{:c}'", static_cast<char>(argument.number));
    if (argument.kind == constant) return argument.text;
    if (argument.kind == leading) return std::to_string(operand.ld);
    if (argument.kind == provided) return spell(argument.provided, in_query);
    if (!has_arrays_) return "nullptr";
    const auto name = array_names[argument.at.slot];
    const auto type = element_type_text(operand.is_double, operand.is_complex);
    if (routine_.batching == Batching::pointer_arrays) return fmt::format("{}.pointers<{}>()", name, type);
    return fmt::format("{}.at<{}>({})", name, type, in_query ? '0' : 'p');
  }

  [[nodiscard]] std::string spell(Provided what, bool in_query) const {
    using enum Provided;
    if (what == pivots) return fmt::format("all_pivots + p * {}", routine_.k);
    if (what == info) return routine_.info == Info::per_member ? "info + p" : "info";
    if (what == batch) return std::to_string(routine_.batch);
    const std::map<Provided, std::string> names{{null, "nullptr"},
                                                {host_info, "&host_info"},
                                                {alpha, "&alpha"},
                                                {beta, "&beta"},
                                                {work, "work"},
                                                {work_count, "work_count"},
                                                {work_bytes, "work_bytes"},
                                                {host_work, "host_work.data()"},
                                                {host_work_bytes, "host_work_bytes"},
                                                {params, "params"},
                                                {syevj_params, "params"},
                                                {gesvdj_params, "params"},
                                                {found, "&found"},
                                                {found_64, "&found"},
                                                {unused_bound, "0"},
                                                {bound_address, "&unused_bound"},
                                                {perturbation, "perturbations + p"},
                                                {residual_norms, "residual_norms.data()"}};
    const bool is_size = what == work_count || what == work_bytes || what == host_work_bytes;
    return (in_query && is_size ? "&" : "") + names.at(what);
  }

  const Routine& routine_;
  bool has_arrays_;
};

}  // namespace gpuqual::dense
