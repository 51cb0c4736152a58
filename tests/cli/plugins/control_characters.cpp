// A plugin that puts control characters and a forged verdict into its text. test.text/WHERE chooses which text.
#include <cstdint>
#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual {
namespace {

enum class Where : std::uint8_t { metric, diagnosis, launch, release, unsupported, ruled_out, id, second_instance };

/// Has ESC, both line ends, the C1 control CSI in UTF-8 and as one byte, and the C1 control for a new line.
constexpr const char* text = "PASS: first\x1b[2J\nPASS: forged\rPASS: \xc2\x9b[1m \x9b[1m \xc2\x85PASS: last";

class TextCase final : public Case {
 public:
  explicit TextCase(Where where) : where_(where) {}

  [[nodiscard]] Description describe() const override {
    return {.on_gpu = false, .libraries = {text}, .unsupported = where_ == Where::ruled_out ? text : ""};
  }

  void allocate(Buffers& buffers) override {
    if (where_ == Where::unsupported) throw Unsupported(text);
    output_ = buffers.add(text, Role::output, Place::host, sizeof(double)).as<double>();
  }

  void fill(Seed /*seed*/, Stream /*stream*/) override {}

  void launch(Stream /*stream*/) override {
    if (where_ == Where::launch) throw Error(text);
    *output_ = 1;
  }

  Verification verify(Seed /*seed*/, Stream /*stream*/) override {
    verified_ = true;
    if (where_ == Where::metric) return {.checks = {{.metric = text, .value = 1}}};
    return {.checks = {{.metric = "error", .value = where_ == Where::diagnosis ? 1.0 : 0.0}},
            .observations = {{"diagnosis", text}, {text, text}}};
  }

  void release() override {
    if (where_ == Where::release && verified_) throw Error(text);
  }

 private:
  Where where_;
  double* output_ = nullptr;
  bool verified_ = false;
};

std::unique_ptr<Case> make_case(CaseId& id) {
  const auto where = static_cast<Where>(id.word(
      "place", {"metric", "diagnosis", "launch", "release", "unsupported", "ruled_out", "id", "second_instance"}));
  if (where == Where::id) id.refuse(text);
  // The first instance only describes the case, so the second is made inside the test framework.
  static int instances = 0;
  if (where == Where::second_instance && ++instances > 1) throw Error(text);
  return std::make_unique<TextCase>(where);
}

}  // namespace
}  // namespace gpuqual

int gpuqual_plugin_version() { return gpuqual::plugin_interface_version; }

void gpuqual_plugin_register(gpuqual::Families& families) { families.add("test.text", gpuqual::make_case); }
