#include "util/parallel.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

TEST(Parallel, RangesCoverEachIndexOnce) {
  for (const std::uint64_t count : {0U, 1U, 65535U, 65536U, 300007U}) {
    std::vector<std::atomic<int>> visits(count);
    parallel_for(count, [&](std::uint64_t begin, std::uint64_t end) {
      for (auto index = begin; index < end; ++index) ++visits.at(index);
    });
    EXPECT_TRUE(std::ranges::all_of(visits, [](const auto& times) { return times == 1; })) << count;
  }
}

TEST(Parallel, EachThreadGetsOneRangeOfTheSameSize) {
  constexpr std::uint64_t count = 300007;
  std::mutex mutex;
  std::map<std::uint64_t, std::uint64_t> ranges;
  parallel_for(count, [&](std::uint64_t begin, std::uint64_t end) {
    const std::scoped_lock lock(mutex);
    ranges[begin] = end;
  });
  ASSERT_EQ(std::ssize(ranges), threads_for(count));
  const auto size = (count + ranges.size() - 1) / ranges.size();
  for (const auto& [begin, end] : ranges) EXPECT_EQ(end, std::min(count, begin + size));
}

TEST(Parallel, ExceptionFromTheLowestIndexReachesTheCaller) {
  const auto throw_begin = [](std::uint64_t begin, std::uint64_t /*end*/) { throw Error(std::to_string(begin)); };
  const auto throw_from_3 = [](std::size_t index) {
    if (index >= 3) throw Error(std::to_string(index));
  };
  const auto throws = [](const char* text) { return testing::ThrowsMessage<Error>(testing::StrEq(text)); };
  EXPECT_THAT([&] { parallel_for(300007, throw_begin); }, throws("0"));
  EXPECT_THAT([&] { parallel_for(1000, 1000, throw_begin); }, throws("0"));
  EXPECT_THAT([&] { for_each_index(1000, throw_from_3); }, throws("3"));
}

}  // namespace
}  // namespace gpuqual
