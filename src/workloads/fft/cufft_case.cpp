#include <memory>
#include <vector>

#include "fixtures/fft/input.hpp"
#include "gpuqual/cuda.hpp"
#include "gpuqual/cufft.hpp"
#include "workloads/fft/fill.hpp"
#include "workloads/fft/transform_case.hpp"

namespace gpuqual::fft {
namespace {

cufftType type_of(const Transform& transform) {
  const bool single = transform.precision == Precision::f32;
  if (transform.kind == Kind::r2c) return single ? CUFFT_R2C : CUFFT_D2Z;
  if (transform.kind == Kind::c2r) return single ? CUFFT_C2R : CUFFT_Z2D;
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

class CufftCase final : public TransformCase {
 public:
  using TransformCase::TransformCase;

  Plan plan(Stream stream) override {
    handle_ = std::make_unique<CufftHandle>();
    use_stream(stream);
    std::vector<long long> sizes(transform().shape.begin(), transform().shape.end());
    std::size_t work_bytes = 0;
    // Null embeddings select the default layout, and make cuFFT ignore the strides and distances.
    check(cufft().make_plan_many64(handle_->get(), static_cast<int>(sizes.size()), sizes.data(), nullptr, 1, 0, nullptr,
                                   1, 0, type_of(transform()), static_cast<long long>(transform().batch), &work_bytes),
          "planning the transform");
    return {.reported_bytes = work_bytes};
  }

  void fill(Seed seed, Stream stream) override {
    const Input values(transform(), seed);
    check(transform().precision == Precision::f32 ? fill_on_device(values, input().as<float>(), stream)
                                                  : fill_on_device(values, input().as<double>(), stream),
          "filling the input");
  }

  void launch(Stream stream) override {
    if (stream != stream_) use_stream(stream);
    check(execute(), "executing the transform");
  }

  void release() override {
    handle_.reset();
    TransformCase::release();
  }

 private:
  void use_stream(Stream stream) {
    check(cufft().set_stream(handle_->get(), stream), "setting the plan's stream");
    stream_ = stream;
  }

  /// The array types are those that `function` takes.
  template <class In, class Out, class... Direction>
  [[nodiscard]] cufftResult call(cufftResult (*function)(cufftHandle, In*, Out*, Direction...),
                                 Direction... direction) const {
    return function(handle_->get(), input().as<In>(), output().as<Out>(), direction...);
  }

  [[nodiscard]] cufftResult execute() const {
    const auto& library = cufft();
    const bool single = transform().precision == Precision::f32;
    if (transform().kind == Kind::r2c) return single ? call(library.exec_r2c) : call(library.exec_d2z);
    if (transform().kind == Kind::c2r) return single ? call(library.exec_c2r) : call(library.exec_z2d);
    const int direction = transform().inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    return single ? call(library.exec_c2c, direction) : call(library.exec_z2z, direction);
  }

  std::unique_ptr<CufftHandle> handle_;
  Stream stream_ = nullptr;
};

}  // namespace

std::unique_ptr<Case> make_cufft_case(const Transform& transform, const Description& description) {
  return std::make_unique<CufftCase>(transform, description);
}

}  // namespace gpuqual::fft
