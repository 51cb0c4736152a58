#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "harness/live_case.hpp"
#include "util/text.hpp"
#include "workloads/dense/cases/call_writer.hpp"
#include "workloads/dense/cases/repro.hpp"

// A routine's `repro_check` is the body of a function that returns true if one member is right. It may use
// repro_algebra.hpp, and:
//
//     a_in, b_in, x_in    the inputs, with an unstored triangle completed
//     x, y, z             the results
//     pivots              the pivots, whether they are an input or a result
//     set_values          the eigenvalues or singular values that the matrix was given
//     alpha, beta         the scalars
namespace gpuqual::dense {
namespace {

constexpr std::string_view device_source = R"(
using namespace gpuqual::dense;
using namespace gpuqual::dense::repro;

__global__ void generate(Generator layout, unsigned pass, char* data) {
  for (Index e = blockIdx.x * blockDim.x + threadIdx.x; e < layout.rows * layout.columns * layout.batch; e += gridDim.x * blockDim.x) {
    const Index line = e / layout.rows, p = line / layout.columns;
    layout.run_pass(pass, p, e % layout.rows, line % layout.columns, layout.storage(data, p));
  }
}

__global__ void find_stray_writes(Generator layout, bool keeps_other_triangle, char* data, int* found) {
  for (Index e = blockIdx.x * blockDim.x + threadIdx.x; e < layout.stride() * layout.batch; e += gridDim.x * blockDim.x) {
    const Index i = e % layout.ld, j = e / layout.ld % layout.columns;
    const Storage member = layout.storage(data, e / layout.stride());
    const bool is_kept = i >= layout.rows || (keeps_other_triangle && !layout.holds(i, j));
    if (is_kept && member.poisoned_parts(i, j) < member.parts()) *found = 1;
  }
}

// A batch of column-major matrices on the GPU. Whatever is not generated has every bit set, which is NaN.
struct Array : Generator {
  char* data = nullptr;

  Index bytes() const { return stride() * batch * element_bytes(); }
  template <class T>
  T* at(Index p) const { return (T*)storage(data, p).address; }
  template <class T>
  T** pointers() const {
    std::vector<T*> each(batch);
    for (Index p = 0; p < batch; ++p) each[p] = at<T>(p);
    return upload(each);
  }

  void poison() { CHECK(cudaMemset(data, 0xff, bytes())); }
  // Returns a copy of the input.
  std::vector<char> fill(gpuqual::Seed from) {
    seed = from;
    poison();
    for (unsigned pass = 0; pass < passes(); ++pass) generate<<<4096, 256>>>(*this, pass, data);
    return without_padding();
  }
  std::vector<char> without_padding() const {
    if (ld == rows) return download(data, bytes());
    const Index height = rows * element_bytes();
    std::vector<char> copy(height * columns * batch);
    CHECK(cudaMemcpy2D(copy.data(), height, data, ld * element_bytes(), height, columns * batch, cudaMemcpyDeviceToHost));
    return copy;
  }
  bool has_stray_writes(bool keeps_other_triangle) const {
    int* found = upload(std::vector<int>(1));
    find_stray_writes<<<4096, 256>>>(*this, keeps_other_triangle, data, found);
    return download(found, 1)[0] != 0;
  }
};
)";

constexpr PerSlot<char> matrix_names{'a', 'b', 'x', 'y', 'z'};

/// Writes the reproducer of one case of routine_table.cpp. It executes twice, with the seeds that the case has.
class SolverReproWriter {
 public:
  SolverReproWriter(const Routine& routine, const std::string& problem)
      : routine_(routine),
        calls_(routine, true),
        operands_(routine.seeded(seed_of(problem, 1))),
        second_(routine.seeded(seed_of(problem, 2))) {}

  [[nodiscard]] ReproParts parts() const {
    ReproParts parts{.libraries = routine_.libraries()};
    parts.headers = {"complex", "cstring", "limits", "numeric", "utility"};
    if (routine_.threads > 1) parts.headers.emplace_back("thread");
    for (const auto& line : split(embedded_headers(), '\n')) {
      const bool is_blank_again = line.empty() && parts.declarations.ends_with("\n\n");
      if (!line.starts_with("#include") && line != "#pragma once" && !is_blank_again) parts.declarations += line + "\n";
    }
    parts.declarations += device_source;
    const auto execution = fill() + launch() + read_results() + members();
    parts.body = indented(
        arrays() + caller() + "for (const int execution : {0, 1}) {\n" + indented(execution, 2) + "}\nreturn true;", 2);
    return parts;
  }

 private:
  [[nodiscard]] bool takes(Provided what) const { return routine_.vendor.takes(what); }
  [[nodiscard]] const char* pivot_type() const { return routine_.pivot_bytes == sizeof(int) ? "int" : "int64_t"; }
  [[nodiscard]] char matrix_array() const { return array_names[routine_.matrix_slot()]; }

  [[nodiscard]] std::string arrays() const {
    std::string text = fmt::format("const Index batch = {};\n", routine_.batch);
    for (const auto slot : slots) {
      const auto& o = operands_[slot];
      if (!o.exists()) continue;
      text += fmt::format(
          "Array {0}{{{{Pattern({1}), /*rows*/ {2}, /*columns*/ {3}, /*ld*/ {4}, batch, /*is_double*/ {5}, "
          "/*is_complex*/ {6}, /*upper*/ {7}, /*unit*/ {8}, Data({9}), /*condition*/ {10:a}, /*scale*/ {11:a}, "
          "/*damping*/ {12}, /*reflector_rows*/ {13}}}}};\n{0}.data = device_array<char>({0}.bytes());\n",
          array_names[slot], static_cast<int>(o.pattern), o.rows, o.columns, o.ld, o.is_double, o.is_complex, o.upper,
          o.unit, static_cast<int>(o.data), o.condition, o.scale, o.damping, o.reflector_rows);
    }
    if (routine_.pivots != Pivots::none) {
      text += fmt::format("auto* all_pivots = device_array<{}>({} * batch);\n", pivot_type(), routine_.k);
    }
    if (routine_.info != Info::none) text += "int* info = device_array<int>(batch);\n";
    const auto real = element_type_text(routine_.is_double(), false);
    if (takes(Provided::alpha)) text += fmt::format("const {} alpha = {};\n", real, routine_.alpha);
    if (takes(Provided::beta)) text += fmt::format("const {} beta = {};\n", real, routine_.beta);
    if (takes(Provided::perturbation)) text += "double* perturbations = new double[batch]();\n";
    return text;
  }

  [[nodiscard]] std::string work_area() const {
    if (!routine_.sizing.exists()) return "";
    auto text = fmt::format(R"(CHECK({});
const long long size = {};
printf("The work area has %lld bytes.\n", size);
CHECK(size < 0);
auto* work = ({}*)device_array<char>(size + 1);
)",
                            calls_.spell(routine_.sizing), calls_.work_size(),
                            element_type_text(routine_.is_double(), routine_.is_complex()));
    if (takes(Provided::host_work)) {
      text += fmt::format("std::vector<char> host_work(host_work_bytes, {});\n",
                          routine_.work_area == WorkArea::zeroed ? 0 : -1);
    }
    return text;
  }

  [[nodiscard]] std::string caller() const {
    auto setup = calls_.handle();
    if (routine_.threads > 1) {
      setup +=
          "cudaStream_t stream;\nCHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));\n"
          "CHECK(cusolverDnSetStream(handle, stream));\n";
    }
    if (takes(Provided::residual_norms)) setup += "std::vector<double> residual_norms(batch);\n";
    std::string call = "CHECK(" + calls_.spell(routine_.vendor) + ");\n";
    if (takes(Provided::host_info)) call += "CHECK(host_info);\n";
    if (takes(Provided::found) || takes(Provided::found_64))
      call += fmt::format("CHECK(found != {});\n", operands_[Y].result_rows);
    if (routine_.batching == Batching::one_by_one) {
      call = fmt::format("for (; p < batch; p += {}) {{\n{}}}\n", routine_.threads, indented(call, 2));
    }
    if (routine_.sizing.exists() && routine_.work_area != WorkArea::reused) {
      call.insert(
          0, fmt::format("CHECK(cudaMemsetAsync(work, {}, size, {}));\n",
                         routine_.work_area == WorkArea::zeroed ? "0" : "0xff", routine_.threads > 1 ? "stream" : "0"));
    }
    const auto body = setup + work_area() + "return [=](Index p) mutable {\n" + indented(call, 2) + "};";
    return "// Returns a function that makes the calls from matrix p on.\nconst auto make_caller = [&] {\n" +
           indented(body, 2) +
           fmt::format(
               "}};\nstd::vector<decltype(make_caller())> callers;\n"
               "while (callers.size() < {}) callers.push_back(make_caller());\n",
               routine_.threads);
  }

  [[nodiscard]] std::string fill() const {
    std::string text;
    for (const auto slot : slots) {
      if (operands_[slot].is_generated()) {
        text += fmt::format("auto {}_before = {}.fill(execution == 0 ? {:#x}u : {:#x}u);\n", matrix_names[slot],
                            array_names[slot], operands_[slot].seed, second_[slot].seed);
      } else if (operands_[slot].exists()) {
        text += fmt::format("{}.poison();\n", array_names[slot]);
      }
    }
    if (routine_.pivots == Pivots::input) {
      text += fmt::format(R"(std::vector<{0}> given({1} * batch);
for (Index e = 0; e < given.size(); ++e) given[e] = A.pivot(e / {1}, e % {1});
CHECK(cudaMemcpy(all_pivots, given.data(), given.size() * sizeof({0}), cudaMemcpyHostToDevice));
)",
                          pivot_type(), routine_.k);
    }
    if (routine_.pivots == Pivots::output) {
      text += fmt::format("CHECK(cudaMemset(all_pivots, 0xff, {} * batch));\n", routine_.member_pivot_bytes());
    }
    if (routine_.info != Info::none) text += "CHECK(cudaMemset(info, 0xff, batch * sizeof(int)));\n";
    return text + "CHECK(cudaDeviceSynchronize());\n";
  }

  [[nodiscard]] std::string launch() const {
    if (routine_.threads == 1) return "callers[0](0);\nCHECK(cudaDeviceSynchronize());\n";
    return R"(std::vector<std::thread> threads;
for (Index t = 0; t < callers.size(); ++t) threads.emplace_back([&, t] { CHECK(cudaSetDevice(0)); callers[t](t); });
for (auto& thread : threads) thread.join();
CHECK(cudaDeviceSynchronize());
)";
  }

  [[nodiscard]] std::string read_results() const {
    std::string text;
    for (const auto slot : slots) {
      const auto& operand = operands_[slot];
      const auto add = [&](std::string_view line) {
        text += fmt::format(fmt::runtime(line), array_names[slot], matrix_names[slot], operand.keeps_other_triangle()) +
                "\n";
      };
      if (operand.is_result() || operand.keeps_values) add("auto {1}_after = {0}.without_padding();");
      if (operand.exists() && operand.role == Role::input) {
        add(R"(if (!require({0}.without_padding() == {1}_before, "The call changed its input {0}.")) return false;)");
      } else if (operand.ld > operand.rows || operand.keeps_other_triangle()) {
        add(R"(if (!require(!{0}.has_stray_writes({2}), "The call wrote to a part of {0} that it must leave alone.")))"
            " return false;");
      }
    }
    if (routine_.pivots != Pivots::none)
      text += fmt::format("const auto host_pivots = download(all_pivots, {} * batch);\n", routine_.k);
    if (routine_.info != Info::none) text += "const auto infos = download(info, batch);\n";
    return text;
  }

  [[nodiscard]] std::string matrices() const {
    std::string text;
    for (const auto slot : slots) {
      const auto& o = operands_[slot];
      const auto array = array_names[slot];
      if (o.is_generated()) {
        text += fmt::format("const Matrix {0}_in = read({1}, {0}_before, p, {1}.rows, {1}.columns, true);\n",
                            matrix_names[slot], array);
      }
      if (o.keeps_values) {
        text += fmt::format(R"(const Matrix {0}_now = read({1}, {0}_after, p, {1}.rows, {1}.columns, true);
if (!require(is_unchanged({0}_in, {0}_now), "The call changed its input {1}.")) return false;
)",
                            matrix_names[slot], array);
      }
      if (!o.is_result()) continue;
      if (o.result_is_full) text += fmt::format("Generator full = {};\nfull.pattern = Pattern::general;\n", array);
      text += fmt::format("const Matrix {0} = read({1}, {0}_after, p, {2}, {3}, false);\n", matrix_names[slot],
                          o.result_is_full ? "full" : std::string(1, array), o.result_rows, o.result_columns);
    }
    if (routine_.pivots != Pivots::none) {
      text += fmt::format("const Pivots pivots(host_pivots.begin() + p * {0}, host_pivots.begin() + (p + 1) * {0});\n",
                          routine_.k);
    }
    if (routine_.is_spectral) text += fmt::format("const auto set_values = set_values_of({}, p);\n", matrix_array());
    return text;
  }

  /// The statements that decide a member by its `info` and its special data, where they can.
  [[nodiscard]] std::string special_cases() const {
    const auto is_special = fmt::format("{}.data_of(p) != Data::random", matrix_array());
    const bool per_member = routine_.info == Info::per_member;
    std::string text;
    if (routine_.has_nan()) {
      text += fmt::format("if ({}{}has_nans({}, {});\n", is_special,
                          per_member ? " && infos[p] >= 0) return infos[p] > 0 || " : ") return ",
                          routine_.least_nans == 0 ? "diagonal_part(x)" : "x",
                          std::max<std::uint64_t>(routine_.least_nans, 1));
    }
    if (routine_.info == Info::none) return text;
    if ((routine_.may_find_singular || routine_.pivots == Pivots::output) && routine_.batch >= many_members) {
      text += fmt::format(
          "// Rounding makes a few of so many random matrices singular.\n"
          "if (infos[p] > 0 && {}.data_of(p) == Data::random && ++singular <= batch / {}) return true;\n",
          matrix_array(), many_members);
    }
    const bool singular = routine_.data == Data::singular;
    text += fmt::format(R"(const int found = infos[{}], expected = {};
if (found != expected) return printf("The info should be %d, and is %d.\n", expected, found), false;
)",
                        per_member ? "p" : "0",
                        singular ? fmt::format("{} ? {}.breakdown(p) + 1 : 0", is_special, matrix_array()) : "0");
    if (singular && !routine_.completes_singular) text += "if (expected != 0) return true;\n";
    return text;
  }

  [[nodiscard]] std::string members() const {
    const double tolerance = residual_tolerance * routine_.residual_unit();
    const double underflow = tolerance * routine_.underflow_floor();
    auto check = fmt::format("limits = {{{:.3g}, {:.3g}, batch}};\n", tolerance, underflow);
    if (takes(Provided::perturbation)) {
      check += "if (perturbations[p] != 0) printf(\"The reported perturbation is %g.\\n\", perturbations[p]);\n";
      check += fmt::format("limits.perturbation = std::min(std::abs(perturbations[p]), {:.3g});\n",
                           std::sqrt(epsilon_of(routine_.precision)) * routine_.matrix().scale);
    }
    check += matrices() + special_cases() + routine_.repro_check;
    return std::string(check.find("++singular") == std::string::npos ? "" : "Index singular = 0;\n") +
           "const auto is_right = [&](Index p) {\n" + indented(check, 2) + R"(};
for (Index p = 0; p < batch; ++p) {
  if (!is_right(p)) return printf("Matrix %zu is wrong in execution %d.\n", p, execution + 1), false;
}
)";
  }

  static constexpr std::uint64_t many_members = 16384;

  const Routine& routine_;
  CallWriter calls_;
  Operands operands_;
  Operands second_;  // These have the seeds of the second execution.
};

}  // namespace

ReproParts solver_repro(const Routine& routine, const std::string& problem) {
  return SolverReproWriter(routine, problem).parts();
}

}  // namespace gpuqual::dense
