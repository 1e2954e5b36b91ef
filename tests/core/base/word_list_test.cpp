#include "core/base/word_list.h"

#include <gmock/gmock.h>

namespace stet {
namespace {

TEST(WordList, FindsAWordAtAnyPlace) {
  for (const auto* word : {"ending", "end", "fi"}) EXPECT_TRUE(is_among(word, "ending end fi")) << word;
}

TEST(WordList, FindsOnlyOneWholeWord) {
  for (const auto* word : {"", " ", "en", "ding", "End", "end fi"}) {
    EXPECT_FALSE(is_among(word, " ending end fi ")) << word;
  }
}

}  // namespace
}  // namespace stet
