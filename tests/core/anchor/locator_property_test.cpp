#include <gtest/gtest.h>

#include <array>
#include <random>

#include "core/anchor/locator.h"
#include "core/anchor/scan.h"
#include "core/base/codec.h"
#include "core/base/utf8.h"
#include "core/text/fold.h"

namespace stet::anchor {
namespace {

/// Few words and much markup, so that twins and odd edges are common.
std::string jumble(std::mt19937& random, std::size_t count) {
  constexpr std::array kParts = {
      "the ", "camera ", "Lens",        " not ", "42",           ". ",       "\n",        "\r\n> ",  "**",
      "`",    "[",       "](x)",        "<b>",   "&amp;",        "&#233;",   "é",         "e\u0301", "ﬁ",
      "字",   "한",      "👨‍👩", "🇫🇷",    "\u200B",       "—",        "1. ",       "_",       "don’t ",
      "\\",   "// ",     "½",           "-",     "\u1112\u1161", "shutter ", "aperture ", "  "};
  std::string text;
  while (count-- > 0) text += kParts[random() % kParts.size()];
  return text;
}

Span any_span(std::mt19937& random, std::string_view text) {
  const std::size_t begin = random() % text.size();
  return trimmed(text, whole_clusters(text, {begin, std::min(text.size(), begin + 1 + (random() % 60))}));
}

TEST(LocatorProperty, AnAnchorFindsTheSpanItWasMadeFor) {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    const std::string text = jumble(random, 300);
    const Locator locator(text);
    for (int query = 0; query < 25; ++query) {
      const Span span = any_span(random, text);
      if (span.empty() || whole_clusters(text, span) != span) continue;
      const Anchor anchor = locator.anchor_for(span);
      const Location location = locator.locate(anchor);
      ASSERT_EQ(location.span, span) << write_json(to_json(anchor)) << explain(location);
      ASSERT_EQ(location.status, Status::Exact) << write_json(to_json(anchor));
    }
  }
}

TEST(LocatorProperty, TheIndexChangesNoAnswerAndNoSpanSplitsACluster) {
  std::mt19937 random(2);
  const std::string text = jumble(random, 1500);
  const Locator indexed(text);
  for (int query = 0; query < 300; ++query) {
    Anchor anchor{std::string(any_span(random, text).in(text)) + jumble(random, random() % 2),
                  jumble(random, random() % 4 / 3)};
    const Location location = indexed.locate(anchor);
    ASSERT_EQ(location, locate(text, anchor)) << write_json(to_json(anchor));
    ASSERT_EQ(location.span, whole_clusters(text, location.span));
    ASSERT_TRUE(is_valid_utf8(location.span.in(text)));
  }
}

TEST(LocatorProperty, TheShuffleAgreesWithThePortableCode) {
  for (unsigned keep = 0; keep < 0x10000; keep += 7) {
    std::array<char, 16> fast{};
    std::array<char, 16> plain{};
    ASSERT_EQ(std::string_view(fast.data(), best_compactor()("0123456789abcdef", keep, fast.data())),
              std::string_view(plain.data(), compact_portably("0123456789abcdef", keep, plain.data())));
  }
}

TEST(LocatorProperty, TheVectorScanAgreesWithFind) {
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 400, 'a');
    for (char& c : text) c = static_cast<char>('a' + (random() % 2));
    const std::string needle = text.substr(random() % (text.size() + 1), random() % 9) + "b";
    const std::size_t from = random() % 410;
    ASSERT_EQ(find_bytes(text, needle, from), text.find(needle, from));
  }
}

}  // namespace
}  // namespace stet::anchor
