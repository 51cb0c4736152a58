#include "workloads/rbf/cases/family.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <string>

#include "gpuqual/fit_options.hpp"
#include "harness/vendor_handle.hpp"
#include "util/text.hpp"
#include "workloads/common/cases/family_helpers.hpp"
#include "workloads/rbf/cases/cases.hpp"

namespace gpuqual::rbf::testbed {
namespace {

constexpr std::array<std::string_view, 4> kind_names{"search", "solve", "job", "stream"};

// These repeat the library's defaults, so that an id keeps its meaning if those change.
constexpr std::uint64_t default_neighbours = 50;
constexpr double default_shape = 0.01;
constexpr std::uint64_t default_budget_bytes = std::uint64_t{512} << 20U;

Geometry read_geometry(CaseId& id) {
  Geometry geometry{.sides = id.shape(max_dimensions)};
  geometry.at_nodes = id.choice("at", {"between", "nodes"}) == 1;
  geometry.layout = static_cast<Layout>(id.choice("nodes", {"jittered", "regular", "random", "clustered", "twins"}));
  geometry.points = id.count("points", geometry.nodes());
  return geometry;
}

Problem read_search(CaseId& id, const Geometry& geometry) {
  const auto k = id.count("k", default_neighbours);
  if (k > max_neighbours) id.refuse(fmt::format("k must be from 1 to {}, not {}", max_neighbours, k));
  id.exclude_from_seed("budget");
  return {.dimensions = static_cast<int>(geometry.sides.size()),
          .nodes = geometry.nodes(),
          .points = geometry.points,
          .neighbours = static_cast<int>(k),
          .budget_bytes = id.count("budget", default_budget_bytes)};
}

void read_solver(CaseId& id, Request& request) {
  constexpr std::size_t lapack = 5;
  request.problem.polynomial = static_cast<Polynomial>(id.choice("poly", {"none", "constant", "linear"}));
  request.problem.shape = id.decimal("shape", default_shape);
  const auto impl = id.choice("impl", {"fused", "cublas", "inverse", "cusolver", "pivoted", "lapack"});
  request.on_gpu = impl != lapack;
  request.problem.method = request.on_gpu ? static_cast<Method>(impl) : Method::pivoted;
  if (!request.on_gpu && request.kind == Kind::stream) id.refuse("only the GPU streams. Use rbf/job with impl=lapack.");
}

void require_budget(const CaseId& id, const Request& request) {
  const auto& problem = request.problem;
  auto bytes = request.kind == Kind::solve ? 0 : search_budget_bytes(problem);
  if (request.kind != Kind::search) bytes += solver_budget_bytes(problem) * (request.kind == Kind::stream ? 2 : 1);
  if (problem.budget_bytes >= bytes) return;
  id.refuse(fmt::format("it may need {} of workspace, and its budget is {}. Give it budget={} or more.",
                        format_bytes(bytes), format_bytes(problem.budget_bytes), std::bit_ceil(bytes)));
}

Request read_request(CaseId& id) {
  Request request{.kind = static_cast<Kind>(id.word_among("kind", kind_names))};
  id.precision({Precision::f64});
  request.geometry = read_geometry(id);
  request.problem = read_search(id, request.geometry);
  if (request.kind == Kind::search) {
    request.on_gpu = id.choice("impl", {"gpu", "kdtree"}) == 0;
  } else {
    read_solver(id, request);
  }
  require_valid(id, request.problem);
  if (request.on_gpu) require_budget(id, request);
  return request;
}

/// Counts the method's own factorisation and solve for each point. It leaves out the assembly and any retry.
double solver_flops(const Request& request) {
  if (request.kind == Kind::search) return 0;
  const auto method = request.problem.method;
  // In thirds of n^3, a symmetric factorisation takes 1, an LU 2, and an LU with the inverse 6.
  double thirds = method == Method::inverse ? 6 : 2;
  if (method == Method::fused || method == Method::cusolver) thirds = 1;
  const double n = request.problem.neighbours + polynomial_terms(request.problem);
  return (thirds * n * n * n / 3 + 2 * n * n) * static_cast<double>(request.problem.points);
}

std::uint64_t data_bytes(const Request& request) {
  const auto& problem = request.problem;
  const auto row = request.kind == Kind::stream ? sizeof(std::uint64_t) : request.layout().total_row_bytes();
  return (problem.nodes + problem.points) * request.coordinate_bytes() + problem.points * row;
}

Description describe_work(const Request& request) {
  const auto& problem = request.problem;
  return {.traits = {{"kind", std::string(kind_names.at(static_cast<std::size_t>(request.kind)))},
                     {"precision", "f64"},
                     {"bound", request.kind == Kind::search ? "memory" : "arithmetic"},
                     {"neighbours", std::to_string(problem.neighbours)},
                     {"points", std::to_string(problem.points)}},
          .shape = request.geometry.sides,
          .elements = problem.points * static_cast<std::uint64_t>(problem.neighbours),
          .flops = solver_flops(request),
          .moved_bytes = data_bytes(request),
          .host_bytes = Dataset::bytes_for(request.geometry) + 2 * chunk_bytes};
}

Description describe_cpu(const Request& request) {
  auto description = describe_work(request);
  description.on_gpu = false;
  description.host_bytes += data_bytes(request) + KdTree::bytes_for(request.problem.nodes);
  return description;
}

Description describe_gpu(const Request& request, const CaseId& id) {
  // The library keeps each launch short, so this many points can take hundreds of launches.
  constexpr std::uint64_t many_points = std::uint64_t{1} << 24U;
  const auto method = request.problem.method;
  auto description = describe_work(request);
  if (request.kind != Kind::stream)
    description.baseline = id.with_impl(request.outputs().weights ? "lapack" : "kdtree");
  if (method == Method::cublas || method == Method::inverse) description.libraries = {"cublas"};
  if (method == Method::cusolver) description.libraries = {"cusolver"};
  const bool uses_vendor = !description.libraries.empty();
  description.min_device_bytes = data_bytes(request);
  description.max_device_bytes = data_bytes(request) + request.problem.budget_bytes;
  if (uses_vendor) description.max_device_bytes += HoldsVendorHandle::allowance_bytes;
  description.traits["memory"] = "bounded";
  description.host_driven =
      request.kind == Kind::job || request.kind == Kind::stream || uses_vendor || request.problem.points > many_points;
  set_fit_options(description, {.batch = "points",
                                .batch_size = request.problem.points,
                                .methods = {id.with_impl("fused")},
                                .budgets = {"budget"}});
  return description;
}

}  // namespace

std::unique_ptr<Case> make_case(CaseId& id) {
  const auto request = read_request(id);
  if (!request.on_gpu) return make_cpu_case(request, describe_cpu(request));
#if GPUQUAL_CUDA
  return make_gpu_case(request, describe_gpu(request, id));
#else
  return described_only(describe_gpu(request, id));
#endif
}

}  // namespace gpuqual::rbf::testbed
