#include "util/quantity.hpp"

#include <gmock/gmock.h>

#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(MemorySize, ReadsAsPeopleTypeIt) {
  for (const char* text : {"2G", "2g", "2 GiB", "2GB", "2Gi", " 2 gb ", "2048M", "2,048 MiB", "2\u00a0GB", "2.0G",
                           "2147483648", "2147483648 bytes", "2,147,483,648"}) {
    EXPECT_EQ(read_memory_size(text), 2 * gibibyte) << text;
  }
  for (const char* text : {"1.5gb", "1,5 GB", "1,50G", "1536mb"})
    EXPECT_EQ(read_memory_size(text), 1536 * mebibyte) << text;
  for (const char* text : {".125G", "0,125G"}) EXPECT_EQ(read_memory_size(text), 128 * mebibyte) << text;
}

TEST(MemorySize, RejectsInvalidSizesAndSaysWhy) {
  for (const auto& [text, words] :
       std::vector<std::pair<const char*, const char*>>{{"", "such as 2G"},
                                                        {"G", "such as 2G"},
                                                        {"0", "such as 2G"},
                                                        {"-1G", "such as 2G"},
                                                        {"nan", "such as 2G"},
                                                        {"inf G", "such as 2G"},
                                                        {"2X", "such as 2G"},
                                                        {"50%", "such as 2G"},
                                                        {"1e9", "such as 2G"},
                                                        {"2G 1M", "such as 2G"},
                                                        {"2", "Add a unit"},
                                                        {"2048", "Add a unit"},
                                                        {"1M", "at least 2 MiB"},
                                                        {"1,500G", "thousands or decimals"},
                                                        {"99999999999999999999999G", "at most"}}) {
    EXPECT_THAT([text = text] { read_memory_size(text); }, ThrowsMessage<UsageError>(HasSubstr(words))) << text;
  }
}

TEST(MemorySize, FormattedArgumentReadsBackExactly) {
  for (const auto bytes : {gibibyte, 1536 * mebibyte, 80 * gibibyte + 1, granule_bytes}) {
    EXPECT_EQ(read_memory_size(memory_size_argument(bytes)), bytes);
  }
}

}  // namespace
}  // namespace gpuqual
