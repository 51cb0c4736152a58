#include "tests/harness/toy.hpp"

namespace gpuqual {
namespace {

auto refuses(const std::string& text) { return testing::ThrowsMessage<UsageError>(testing::HasSubstr(text)); }

class RegistryTest : public testing::Test {
 protected:
  RegistryTest() {
    registry.add("toy", [this](CaseId& id) {
      id.count("size", 1);
      id.flag("inplace");
      return std::make_unique<ToyCase>(toy);
    });
  }

  Toy toy;
  Registry registry;
};

TEST_F(RegistryTest, CompletesTheDescription) {
  const auto description = registry.make("toy/size=2/inplace").description;
  EXPECT_EQ(description.id, "toy/inplace/size=2");
  EXPECT_EQ(description.family, "toy");
  EXPECT_EQ(description.problem, "toy/size=2");
}

TEST_F(RegistryTest, RefusesWhatNoFamilyReads) {
  EXPECT_THAT([&] { return registry.make("toys/1"); }, refuses("one of toy"));
  EXPECT_THAT([&] { return registry.make("toy/colour=red"); }, refuses("colour"));
}

TEST_F(RegistryTest, RefusesABadFamily) {
  EXPECT_THAT([&] { registry.add("toy", {}); }, refuses("twice"));
  EXPECT_THAT([&] { registry.add("a/b", {}); }, refuses("cannot name"));
}

TEST_F(RegistryTest, RefusesWhatIsNotAPlugin) {
  EXPECT_THAT([&] { registry.load_plugin("missing.so"); }, refuses("missing.so"));
  EXPECT_THAT([&] { registry.load_plugin(GPUQUAL_RUNTIME_FILE); }, refuses("not a plugin"));
}

}  // namespace
}  // namespace gpuqual
