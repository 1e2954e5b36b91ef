#include "core/text/stem.h"

#include <gmock/gmock.h>

#include <thread>

namespace stet {
namespace {

TEST(Stem, IsSharedByTheFormsOfAWord) {
  for (const auto* word : {"cache", "caches", "cached", "caching"}) EXPECT_EQ(stem_of(word), "cach");
}

TEST(Stem, LeavesWhatIsNoEnglishWord) {
  for (const auto* word : {"", "2024", "缓存", "кэши", "\xFF\x80"}) EXPECT_EQ(stem_of(word), word);
}

TEST(Stem, ServesSeveralThreadsAtOnce) {
  const auto repeat = [](std::string_view word, std::string_view stem) {
    for (int round = 0; round < 5000; ++round) ASSERT_EQ(stem_of(word), stem);
  };
  const std::jthread other(repeat, "stopped", "stop");
  repeat("connections", "connect");
}

}  // namespace
}  // namespace stet
