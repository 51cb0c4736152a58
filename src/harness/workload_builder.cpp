#include "gpuqual/workload_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <list>
#include <map>

#include "harness/expectation.hpp"
#include "harness/unwritten_bytes.hpp"
#include "results/results.hpp"
#include "util/host_block.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

struct DeclaredArray {
  detail::ArrayState state;
  Role role;
  std::size_t bytes;
  detail::Generator generate;  ///< Null for an output and for scratch memory.
  Block host_copy;
  Buffer* buffer = nullptr;
  std::list<Expectation> expectations;

  [[nodiscard]] bool is_result() const { return role == Role::output || role == Role::in_out; }
};

/// The usual fill, 0xff, has no effect on a kernel that reads its uninitialised output with fmax or atomicMin. These
/// bytes make large, zero and negative values of every type.
void fill_with_finite_values(const DeclaredArray& array, Seed seed) {
  constexpr std::array patterns{std::byte{0x7b}, std::byte{0}, std::byte{0xfb}, std::byte{0x80}};
  std::vector<std::byte> bytes(array.bytes);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = patterns.at((seed + at / (array.bytes / array.state.count)) % patterns.size());
  }
  array.buffer->write(0, bytes);
}

/// The case that a `WorkloadBuilder` declares.
class BuiltCase final : public Case, public NeedsUnwrittenSearch {
 public:
  Description description;
  std::deque<DeclaredArray> arrays;  ///< A deque, because handles point into it.
  std::function<void(Stream)> work;

  [[nodiscard]] Description describe() const override { return description; }

  void allocate(Buffers& buffers) override {
    const auto place = description.on_gpu ? Place::device : Place::host;
    for (auto& array : arrays) array.buffer = &buffers.add(array.state.name, array.role, place, array.bytes);
  }

  void fill(Seed seed, Stream /*stream*/) override {
    // Timing fills an in-place array before each sample, always from the same seed.
    finite_outputs_ = generated_from_ != seed && first_seed_ == seed;
    if (!first_seed_) first_seed_ = seed;
    if (generated_from_ != seed) generate(seed);
    for (auto& array : arrays) {
      if (array.generate) array.buffer->write(0, {array.host_copy.get(), array.bytes});
      if (array.role == Role::output && finite_outputs_) fill_with_finite_values(array, seed);
    }
  }

  void launch(Stream stream) override {
    for (auto& array : arrays) array.state.address = array.buffer->address();
    work(stream);
    for (auto& array : arrays) array.state.address = nullptr;
  }

  Verification verify(Seed seed, Stream /*stream*/) override {
    const bool several = std::ranges::count_if(arrays, &DeclaredArray::is_result) > 1;
    Verification all;
    for (auto& array : arrays) {
      if (!array.is_result() || array.bytes == 0) continue;
      const auto& name = array.state.name;
      const auto output = allocate_host_block(array.bytes);
      array.buffer->read(0, {output.get(), array.bytes});
      for (auto& expectation : array.expectations) {
        auto one = expectation.verify({output.get(), array.bytes}, seed);
        for (const auto& check : one.checks) {
          all.checks.push_back({several ? name + "." + check.metric : check.metric, check.value, check.limit});
        }
        const auto& clause = one.observations[diagnosis_key];
        if (!clause.empty()) add_diagnosis(all, several ? fmt::format("in \"{}\", {}", name, clause) : clause);
      }
    }
    if (finite_outputs_ && !std::ranges::all_of(all.checks, passes)) {
      add_diagnosis(all, "the outputs did not start as NaN, so the kernel may read them or leave parts unwritten");
    }
    return all;
  }

 private:
  void generate(Seed seed) {
    for (auto& array : arrays) array.state.filled = nullptr;
    auto array_seed = seed;
    for (auto& array : arrays) {
      if (!array.generate) continue;
      if (!array.host_copy) array.host_copy = allocate_host_block(std::max<std::size_t>(array.bytes, 1));
      array.generate(array.state, array_seed, array.host_copy.get());
      array.state.filled = array.host_copy.get();
      // Equal inputs would hide a kernel that confuses them.
      array_seed = random_bits(~array_seed, 0);
    }
    generated_from_ = seed;
  }

  bool finite_outputs_ = false;  ///< True when the first input is launched again after another one.
  std::optional<Seed> first_seed_;
  std::optional<Seed> generated_from_;
};

class CaseBuilder final : public WorkloadBuilder {
 public:
  explicit CaseBuilder(CaseId& id) : id_(id) {}

  CaseId& id() override { return id_; }
  Description& description() override { return built_->description; }

  std::unique_ptr<Case> finish() {
    // The body may have read `impl` itself, to offer several kernels. The canonical id holds the answer either way.
    id_.choice("impl", {"cuda", "cpu"});
    const bool on_gpu = id_.canonical() != id_.with_impl("cpu");
    const bool has_cpu = launches_.contains(Place::host);
    built_->work = launches_[on_gpu ? Place::device : Place::host];
    if (!built_->work && !on_gpu) id_.refuse("the workload has no CPU variant");
    if (!built_->work) id_.refuse(has_cpu ? "the workload runs only with impl=cpu" : "the workload has no launch");
    description().on_gpu = on_gpu;
    if (on_gpu && has_cpu) description().baseline = id_.with_impl("cpu");
    describe_arrays(description());
    return std::move(built_);
  }

 private:
  void read_shape(std::span<std::size_t> sizes) override {
    const auto shape = id_.shape(sizes.size());
    if (shape.size() != sizes.size()) id_.refuse("the size must have " + counted(sizes.size(), "dimension"));
    std::ranges::copy(shape, sizes.begin());
    description().shape = shape;
    description().elements = 1;
    for (const auto size : shape) description().elements *= size;
  }

  detail::ArrayState& add(Role role, std::size_t count, std::size_t element_bytes, detail::Generator fill) override {
    constexpr std::array names{"in", "consumed", "out", "in_out", "scratch"};
    const auto earlier = std::ranges::count(built_->arrays, role, &DeclaredArray::role);
    const auto name = names.at(static_cast<std::size_t>(role)) + (earlier == 0 ? "" : std::to_string(earlier + 1));
    const detail::ArrayState state{.name = name, .count = count};
    // The bound leaves room to add up the sizes of all arrays in 64 bits.
    if (count > 64 * CaseId::max_count / element_bytes) state.fail(fmt::format("cannot have {} elements", count));
    built_->arrays.push_back(
        {.state = state, .role = role, .bytes = count * element_bytes, .generate = std::move(fill)});
    return built_->arrays.back().state;
  }

  void set_launch(Place place, std::function<void(Stream)> launch) override {
    if (!launches_.emplace(place, std::move(launch)).second) id_.refuse("the workload calls launch or cpu twice");
  }

  void add_expectation(const detail::ArrayState& result, const Tolerance& tolerance,
                       detail::Comparands comparands) override {
    const auto array = std::ranges::find(built_->arrays, &result, [](const DeclaredArray& one) { return &one.state; });
    if (array == built_->arrays.end() || !array->is_result()) result.fail("has an expect, but is not an output");
    array->expectations.emplace_back(result, tolerance, std::move(comparands));
  }

  void describe_arrays(Description& facts) const {
    std::uint64_t buffer_bytes = 0;
    std::uint64_t input_bytes = 0;
    std::uint64_t output_bytes = 0;
    std::uint64_t output_elements = 0;
    for (const auto& array : built_->arrays) {
      buffer_bytes += array.bytes;
      if (array.generate) input_bytes += array.bytes;
      if (!array.is_result()) continue;
      if (array.expectations.empty()) array.state.fail("has no expect, so nothing would check it");
      output_bytes += array.bytes;
      output_elements += array.state.count;
    }
    if (output_elements == 0) id_.refuse("the workload has no output to check");
    if (facts.shape.empty()) facts.shape = {output_elements};
    if (facts.elements == 0) facts.elements = output_elements;
    facts.moved_bytes = input_bytes + output_bytes;
    facts.min_device_bytes = facts.max_device_bytes = facts.on_gpu ? buffer_bytes : 0;
    // Verifying needs a copy of each input and output, and perhaps a whole reference in a type twice as wide.
    facts.host_bytes = (facts.on_gpu ? 0 : buffer_bytes) + input_bytes + 3 * output_bytes;
  }

  CaseId& id_;
  std::unique_ptr<BuiltCase> built_ = std::make_unique<BuiltCase>();
  std::map<Place, std::function<void(Stream)>> launches_;
};

}  // namespace

void detail::ArrayState::fail(const std::string& problem) const {
  throw Error(fmt::format("the array \"{}\" {}", name, problem));
}

std::unique_ptr<Case> build_case(CaseId& id, const std::function<void(WorkloadBuilder&)>& body) {
  try {
    CaseBuilder builder(id);
    body(builder);
    return builder.finish();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    id.refuse(error.what());
  }
}

}  // namespace gpuqual
