#include <fmt/format.h>

#include <atomic>
#include <string>
#include <vector>

#include "gpuqual/cublas.hpp"
#include "gpuqual/cuda.hpp"
#include "gpuqual/cusolver.hpp"
#include "harness/vendor_handle.hpp"
#include "util/parallel.hpp"
#include "workloads/rbf/cases/cases.hpp"
#include "workloads/rbf/cases/fingerprint.hpp"

namespace gpuqual::rbf::testbed {
namespace {

/// A case whose plan is an object from gpuqual/rbf.hpp. Its workspace is checked against its budget.
template <class Library, class Base>
class LibraryCase : public Base, public HoldsVendorHandle {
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

  void create_bare_handle(Stream stream) override {
    for (const auto& vendor : this->describe().libraries) {
      if (vendor == "cublas") CublasHandle().use(stream);
      if (vendor == "cusolver") CusolverHandle().use(stream);
    }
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

template <class Library>
class GpuCase final : public LibraryCase<Library, StoredCase> {
 public:
  using LibraryCase<Library, StoredCase>::LibraryCase;

  void launch(Stream stream) override { run(this->library(), stream); }

  Verification verify(Seed seed, Stream stream) override {
    return this->with_budget_check(StoredCase::verify(seed, stream));
  }

 private:
  void run(Search& search, Stream stream) {
    search.index(this->nodes(), stream);
    search.find(this->points(), this->problem().points, this->stencils().neighbours, stream);
  }

  void run(Solver& solver, Stream stream) {
    solver.solve(this->nodes(), this->points(), this->problem().points, this->stencils(), stream);
  }

  void run(ShapeFunctions& job, Stream stream) { job.compute(this->nodes(), this->points(), this->stencils(), stream); }
};

/// The stencils are never all in memory, so a launch stores only a fingerprint of each. `verify` streams them again and
/// checks them, and the fingerprints show that they are the same as those of the launch.
class StreamCase final : public LibraryCase<StreamedShapeFunctions, DatasetCase> {
 public:
  using LibraryCase::LibraryCase;

  void allocate(Buffers& buffers) override {
    DatasetCase::allocate(buffers);
    fingerprints_ = &buffers.add("fingerprints", Role::output, place(), problem().points * sizeof(std::uint64_t));
  }

  void launch(Stream stream) override {
    for_each_chunk(stream, [&](const Chunk& chunk) {
      write_fingerprints(fingerprints_of(chunk), chunk.count, fingerprints_->as<std::uint64_t>() + chunk.first, stream);
    });
  }

  Verification verify(Seed seed, Stream stream) override {
    Verifier verifier(problem(), dataset(seed), request().outputs());
    auto chunks = verifier.in_chunks();
    std::uint64_t changed = 0;
    for_each_chunk(stream, [&](const Chunk& on_gpu) {
      chunks.add(on_gpu.first, on_gpu.count, [&](HostChunk& on_host) {
        download(on_gpu, on_host, stream);
        changed += count_changed(stencils_in(on_host));
      });
    });
    chunks.finish();
    auto verification = with_budget_check(verifier.verification());
    verification.checks.push_back({.metric = "fingerprints_differ", .value = static_cast<double>(changed)});
    verification.observations["chunk_points"] = std::to_string(library().chunk_points());
    return verification;
  }

 private:
  void for_each_chunk(Stream stream, const std::function<void(const Chunk&)>& use) {
    const auto consume = [&](std::uint64_t first, std::uint64_t count, const Stencils& stencils) {
      if (first > problem().points || count > problem().points - first) {
        throw Error(fmt::format("a chunk has {} points from point {}, of only {}", count, first, problem().points));
      }
      if (stencils.multipliers == nullptr && polynomial_terms(problem()) > 0) {
        throw Error("a chunk has no multipliers, without which its residuals cannot be checked");
      }
      use({.first = first, .count = count, .rows = stencils});
    };
    library().compute(nodes(), points(), consume, stream);
  }

  [[nodiscard]] Fingerprints fingerprints_of(const Chunk& chunk) const {
    return {.stencils = chunk.rows,
            .k = static_cast<unsigned>(problem().neighbours),
            .terms = static_cast<unsigned>(polynomial_terms(problem()))};
  }

  void download(const Chunk& on_gpu, HostChunk& on_host, Stream stream) const {
    const auto& rows = on_gpu.rows;
    const std::array<const void*, 4> arrays{rows.neighbours, rows.weights, rows.multipliers, rows.status};
    const auto row_bytes = request().layout().row_bytes;
    for (std::size_t array = 0; array < arrays.size(); ++array) {
      auto& to = on_host.arrays[array];
      if (to.empty()) continue;
      const auto* from =
          static_cast<const std::byte*>(arrays[array]) + (on_host.first - on_gpu.first) * row_bytes[array];
      check(cudaMemcpyAsync(to.data(), from, to.size(), cudaMemcpyDeviceToHost, stream), "reading a chunk");
    }
    check(cudaStreamSynchronize(stream), "reading a chunk");
  }

  [[nodiscard]] std::uint64_t count_changed(const Chunk& on_host) const {
    std::vector<std::uint64_t> launched(on_host.count);
    fingerprints_->read(on_host.first * sizeof(std::uint64_t), std::as_writable_bytes(std::span(launched)));
    const auto checked = fingerprints_of(on_host);
    std::atomic<std::uint64_t> changed = 0;
    parallel_for(on_host.count, checked.k, [&](std::uint64_t begin, std::uint64_t end) {
      for (auto row = begin; row < end; ++row) {
        if (checked.share(row, 0, 1) != launched[row]) ++changed;
      }
    });
    return changed;
  }

  Buffer* fingerprints_ = nullptr;
};

}  // namespace

std::unique_ptr<Case> make_gpu_case(const Request& request, const Description& description) {
  if (request.kind == Kind::search) return std::make_unique<GpuCase<Search>>(request, description);
  if (request.kind == Kind::solve) return std::make_unique<GpuCase<Solver>>(request, description);
  if (request.kind == Kind::stream) return std::make_unique<StreamCase>(request, description);
  return std::make_unique<GpuCase<ShapeFunctions>>(request, description);
}

}  // namespace gpuqual::rbf::testbed
