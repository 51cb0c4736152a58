#include <algorithm>
#include <atomic>
#include <utility>

#include "gpuqual/cuda.hpp"
#include "util/host_block.hpp"
#include "util/parallel.hpp"
#include "workloads/machine/cases/cuda/cases.hpp"
#include "workloads/machine/cases/cuda/kernels.hpp"

namespace gpuqual::machine {
namespace {

using Word = std::uint64_t;

class CopyCase final : public Case {
 public:
  CopyCase(Description description, Route route) : description_(std::move(description)), route_(route) {}

  [[nodiscard]] Description describe() const override { return description_; }

  void allocate(Buffers& buffers) override {
    source_ = &buffers.add("source", Role::input, route_.from, words() * sizeof(Word));
    target_ = &buffers.add("target", Role::output, route_.to, words() * sizeof(Word));
  }

  // The source is filled by a kernel even if it is pinned host memory, which the GPU can write directly.
  void fill(Seed seed, Stream stream) override {
    check(fill_words(source_->as<Word>(), words(), seed, stream), "filling the source");
  }

  void launch(Stream stream) override {
    check(cudaMemcpyAsync(target_->address(), source_->address(), source_->size_bytes(), cudaMemcpyDefault, stream),
          "copying");
  }

  Verification verify(Seed seed, Stream /*stream*/) override {
    const auto chunk_words = std::min(words(), chunk_bytes / sizeof(Word));
    const auto block = allocate_host_block(chunk_words * sizeof(Word));
    std::atomic<std::uint64_t> wrong = 0;
    for (std::uint64_t first = 0; first < words(); first += chunk_words) {
      const std::span chunk(block_as<Word>(block), std::min(chunk_words, words() - first));
      target_->read(first * sizeof(Word), std::as_writable_bytes(chunk));
      parallel_for(chunk.size(), [&](std::uint64_t begin, std::uint64_t end) {
        std::uint64_t found = 0;
        for (auto index = begin; index < end; ++index)
          found += chunk[index] == random_bits(seed, first + index) ? 0 : 1;
        wrong += found;
      });
    }
    return {.checks = {{.metric = "wrong_words", .value = static_cast<double>(wrong)}}};
  }

 private:
  [[nodiscard]] std::uint64_t words() const { return description_.elements; }

  Description description_;
  Route route_;
  Buffer* source_ = nullptr;
  Buffer* target_ = nullptr;
};

}  // namespace

std::unique_ptr<Case> make_copy_case(const Description& description, Route route) {
  return std::make_unique<CopyCase>(description, route);
}

}  // namespace gpuqual::machine
