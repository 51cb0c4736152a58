#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <vector>

#include "harness/check.hpp"
#include "harness/timing.hpp"
#include "harness/vendor_handle.hpp"
#include "tests/harness/fake_device.hpp"
#include "tests/support/gpu_main.hpp"

namespace gpuqual {

/// Copies bytes through the `Buffer` interface, so it runs on any device. Tests make it misbehave through the hooks.
struct Toy {
  static constexpr std::size_t size = 1001;  // not a whole number of words

  Description description{.id = "toy/1", .family = "toy", .problem = "toy/1"};
  Role input_role = Role::input;
  std::size_t scratch_bytes = 0;
  std::function<void()> on_allocate = [] {};
  std::function<void()> on_plan = [] {};
  std::function<void()> on_fill = [] {};
  std::function<void()> on_launch = [this] { copy(); };
  std::function<void()> on_release = [] {};
  std::function<void()> on_bare_handle = [] {};
  std::function<void(Verification&)> on_verify = [](Verification& /*verification*/) {};

  Buffers* buffers = nullptr;
  Buffer* input = nullptr;
  Buffer* output = nullptr;
  int launches = 0;
  int verifications = 0;
  std::vector<Seed> seeds;

  Toy() = default;
  Toy(const Toy&) = delete;
  Toy& operator=(const Toy&) = delete;

  static std::vector<std::byte> contents(const Buffer& buffer) {
    std::vector<std::byte> bytes(size);
    buffer.read(0, bytes);
    return bytes;
  }
  void copy() const { output->write(0, contents(*input)); }
};

class ToyCase final : public Case, public HoldsVendorHandle {
 public:
  explicit ToyCase(Toy& toy) : toy_(toy) {}

  [[nodiscard]] Description describe() const override { return toy_.description; }
  void allocate(Buffers& buffers) override {
    toy_.buffers = &buffers;
    toy_.on_allocate();
    const auto place = toy_.description.on_gpu ? Place::device : Place::host;
    toy_.input = &buffers.add("in", toy_.input_role, place, Toy::size);
    toy_.output = &buffers.add("out", Role::output, place, Toy::size);
    if (toy_.scratch_bytes > 0) buffers.add("scratch", Role::scratch, place, toy_.scratch_bytes);
  }
  Plan plan(Stream /*stream*/) override {
    toy_.on_plan();
    return {.reported_bytes = 7};
  }
  void fill(Seed seed, Stream /*stream*/) override {
    toy_.seeds.push_back(seed);
    toy_.input->write(0, data(seed));
    toy_.on_fill();
  }
  void launch(Stream /*stream*/) override {
    ++toy_.launches;
    toy_.on_launch();
  }
  Verification verify(Seed seed, Stream /*stream*/) override {
    ++toy_.verifications;
    Verification result{.checks = {{.metric = "wrong", .value = Toy::contents(*toy_.output) == data(seed) ? 0. : 1.}}};
    toy_.on_verify(result);
    return result;
  }
  void release() override { toy_.on_release(); }
  void create_bare_handle(Stream /*stream*/) override { toy_.on_bare_handle(); }

 private:
  static std::vector<std::byte> data(Seed seed) {
    std::vector<std::byte> bytes(Toy::size);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
      bytes[index] = static_cast<std::byte>(random_bits(seed, index) % 200);
    }
    return bytes;
  }

  Toy& toy_;
};

class ToyTest : public testing::Test {
 protected:
  explicit ToyTest(const std::function<Gpu()>& open, std::optional<std::uint64_t> cap_bytes = {})
      : context(open, cap_bytes) {}
  void SetUp() override { ASSERT_NE(context.gpu().device, nullptr) << context.gpu().info.problem; }

  NewCase made() { return {.description = toy.description, .work = std::make_unique<ToyCase>(toy)}; }
  CheckResult check() { return check_case(context, made()); }
  TimingResult time(const std::string& digest = "") { return time_case(context, made(), digest); }
  Device& device() { return *context.gpu().device; }
  Block allocate(std::uint64_t bytes) { return device().device_space().allocate(bytes); }

  WorkerContext context;
  Toy toy;
};

/// Runs on the fake GPU, and with `--on-gpu` on the real one.
class AnyGpu : public ToyTest {
 protected:
  AnyGpu() : ToyTest(tests_use_gpu() ? open_gpu : open_fake_gpu) {}
};

class FakeGpu : public ToyTest {
 protected:
  FakeGpu() : ToyTest(open_fake_gpu) {}
  FakeDevice& gpu() { return dynamic_cast<FakeDevice&>(device()); }
};

MATCHER_P2(IsStatus, outcome, text, "") {
  *result_listener << "it is " << name_of(arg.outcome) << ": " << arg.reason;
  return arg.outcome == outcome && arg.reason.find(text) != std::string::npos;
}

}  // namespace gpuqual
