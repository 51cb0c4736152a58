#include "workloads/matmul/cases/gpu_case.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "gpuqual/cublas.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"
#include "workloads/common/cases/wisdom.hpp"
#include "workloads/matmul/cases/cuda/gpu_executor.hpp"
#include "workloads/matmul/cases/cuda/library_multiplier.hpp"
#include "workloads/matmul/cases/support.hpp"

namespace gpuqual::matmul {
namespace {

Platform current_platform() {
  Platform platform{.compute_capability = compute_capability(), .cublas_version = 0};
  for (const auto part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    check(cublas().get_property(part, &number), "asking for cuBLAS's version");
    platform.cublas_version = 100 * platform.cublas_version + number;
  }
  return platform;
}

/// The algorithms that one call of `verify` checks.
class Checked final : public Multiplier {
 public:
  /// The GPU reports a fault only at a later call. With a stream to wait for, an error can name its algorithm.
  Checked(Multiplier& inner, bool first_only, std::optional<cudaStream_t> awaited)
      : inner_(inner), algorithms_(inner.algorithms()), awaited_(awaited) {
    if (first_only) algorithms_.resize(1);
  }

  [[nodiscard]] const std::vector<Algorithm>& algorithms() const override { return algorithms_; }
  void multiply(std::size_t algorithm, Scalars scalars) override {
    inner_.multiply(algorithm, scalars);
    if (awaited_) check(cudaStreamSynchronize(*awaited_), algorithms_.at(algorithm).name);
  }

 private:
  Multiplier& inner_;
  std::vector<Algorithm> algorithms_;
  std::optional<cudaStream_t> awaited_;
};

class MatmulCase final : public Case, public StreamOrdered {
 public:
  MatmulCase(const Request& request, Description description)
      : request_(request), description_(std::move(description)) {}

  [[nodiscard]] Description describe() const override { return description_; }

  void allocate(Buffers& buffers) override {
    const auto platform = current_platform();
    if (const auto reason = why_unavailable(request_, platform); !reason.empty()) throw Unsupported(reason);
    buffers_ = &buffers;
    arrays_ = std::make_unique<Arrays>(request_, buffers);
    const auto optional = why_optional(request_, platform);
    if (!optional.empty() || is_large()) try_once(optional);
  }

  Plan plan(Stream stream) override {
    multiplier_ = std::make_unique<LibraryMultiplier>(request_, *arrays_, stream);
    const auto bytes = multiplier_->workspace_bytes();
    if (bytes > (arrays_->workspace == nullptr ? 0 : arrays_->workspace->size_bytes()))
      arrays_->workspace = &buffers_->add("workspace", Role::scratch, Place::device, bytes);
    executor_ = std::make_unique<GpuExecutor>(request_.problem, *arrays_, stream);
    if (request_.fastest) choose_fastest(stream);
    multiplier_->prepare_launch();
    return {.reported_bytes = request_.api == Api::lt ? std::optional(bytes) : std::nullopt};
  }

  void fill(Seed seed, Stream /*stream*/) override {
    const auto inputs = noise_inputs(request_.problem, seed);
    executor_->fill(inputs);
    executor_->fill_c_in_place(inputs);
  }

  void launch(Stream /*stream*/) override { multiplier_->multiply(0, request_.problem.scalars); }

  Verification verify(Seed seed, Stream stream) override {
    // The other algorithms are checked once for each plan, which already executes each of them twice.
    // After a fault on the GPU, cuBLAS gives the next call a status that hides the cause. So where a fault is likely,
    // each call is waited for.
    const bool waits = is_large() || request_.has_less_aligned_d();
    Checked checked(*multiplier_, std::exchange(verified_, true), waits ? std::optional(stream) : std::nullopt);
    return matmul::verify(request_.problem, seed, checked, *executor_);
  }

  void release() override {
    verified_ = false;
    executor_.reset();
    multiplier_.reset();
  }

 private:
  /// A large product is waited for, so that a fault names its algorithm. For a small one that would double the time.
  [[nodiscard]] bool is_large() const { return description_.min_device_bytes >= gibibyte / 4; }

  /// Algorithms round differently, so the processes of a run share one choice. Otherwise the output would vary.
  void choose_fastest(Stream stream) {
    const auto platform = current_platform();
    const auto key = fmt::format("matmul/{:x}/{}/{}/{}", text_hash(description_.id), platform.compute_capability,
                                 platform.cublas_version, multiplier_->algorithms().size());
    const auto wisdom = shared_wisdom(key, [&] {
      fill(0, stream);
      return std::to_string(multiplier_->find_fastest());
    });
    multiplier_->choose(parse_unsigned(wisdom).value_or(0));
  }

  /// Makes the call and waits for it. Skips the case if the library refuses it, and has a reason to.
  void try_once(const std::string& why_optional) try {
    const auto stream = make_stream(cudaStreamDefault);
    plan(stream.get());
    fill(0, stream.get());
    launch(stream.get());
    check(cudaStreamSynchronize(stream.get()), multiplier_->algorithms().front().name);
    release();
  } catch (const Refusal& refusal) {
    if (why_optional.empty()) throw;
    throw Unsupported(fmt::format("{}, and {}", why_optional, refusal.what()));
  }

  Request request_;
  Description description_;
  Buffers* buffers_ = nullptr;
  bool verified_ = false;
  std::unique_ptr<Arrays> arrays_;
  std::unique_ptr<LibraryMultiplier> multiplier_;
  std::unique_ptr<GpuExecutor> executor_;
};

}  // namespace

std::unique_ptr<Case> make_gpu_case(const Request& request, Description description) {
  return std::make_unique<MatmulCase>(request, std::move(description));
}

}  // namespace gpuqual::matmul
