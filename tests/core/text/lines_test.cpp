#include "core/text/lines.h"

#include <gtest/gtest.h>

#include <random>

namespace stet {
namespace {

TEST(Lines, TheVectorScanAgreesWithAWalkFromLineToLine) {
  constexpr std::string_view kBytes = "ab\r\n";
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text(random() % 300, 'a');
    for (char& c : text) c = kBytes[random() % kBytes.size()];
    std::vector<std::string_view> walked;
    for (std::size_t at = 0; at < text.size(); at += walked.back().size()) {
      walked.push_back(line_around(text, at).in(text));
    }
    ASSERT_EQ(split_lines(text), walked);
    ASSERT_EQ(LineIndex(text).count(), walked.size());
  }
}

}  // namespace
}  // namespace stet
