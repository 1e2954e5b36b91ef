#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/reply/resolve_reply.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

constexpr std::size_t kHandlers = 1200;

std::string handler(std::size_t number) {
  return fmt::format(
      "function handler{0}(request) {{\n  const limit = {0};\n  if (request.size > limit) {{\n"
      "    count(request, '{0}');\n    return null;\n  }}\n}}\n\n",
      number);
}

std::string handlers() {
  std::string text;
  for (std::size_t number = 0; number < kHandlers; ++number) text += handler(number);
  return text;
}

std::string search_block(std::string_view old_text, std::string_view new_text) {
  return fmt::format("<<<<<<< SEARCH\n{}=======\n{}>>>>>>> REPLACE\n", old_text, new_text);
}

std::string json_pair(std::string_view old_text, std::string_view new_text) {
  return write_json({{"old_string", old_text}, {"new_string", new_text}}) + "\n";
}

Resolution resolved_in(const std::string& text, std::string_view reply) {
  return *reply::resolve_reply(reply, "a.js", [&](std::string_view name) -> Result<Snapshot> {
    return Snapshot{std::string(name), name == "a.js" ? text : "", Storage{}, name == "a.js"};
  });
}

/// Of every kind: plain, drifted, with a slip, on an earlier edit's text, across much of the file.
std::string random_edit(std::mt19937& random) {
  const std::size_t number = random() % 8 == 0 ? kHandlers - 1 - random() % 3 : random() % 150 * 7;
  const std::string limit = fmt::format("const limit = {};", number);
  const std::string count = fmt::format("count(request, '{}');\n", number);
  const std::string added = fmt::format("note({});", random() % 20);
  switch (random() % 9) {
    case 0:
      return search_block("  " + limit + "\n", "  " + limit + "\n  " + added + "\n");
    case 1:
      return search_block(count + "return null;\n", count + added + "\nreturn 0;\n");
    case 2:
      return json_pair(fmt::format("handler{}(request)", number), fmt::format("handler{}(request, reply)", number));
    case 3:
      return json_pair(added, fmt::format("noted({});", number));
    case 4:
      return search_block(handler(number) + handler(number + 1) + handler(number + 2), "");
    case 5:
      return search_block("  " + limit + "\n  if (reqest.size > limit) {\n", "  if (reqest.size > limit) {\n");
    case 6:
      return search_block(replace_all("    " + count, "'", "’"), "    skip();\n");
    case 7:
      return json_pair(limit + "\n", limit + " ");
    default:
      return fmt::format("```diff\n@@ @@\n   {}\n+  {}\n```\n", limit, added);
  }
}

TEST(ManyEdits, GiveWhatEachWouldAlone) {
  for (const std::string_view ending : {"\n", "\r\n"}) {
    std::mt19937 random(ending.size());
    const std::string before = with_endings(trim_end(handlers()), ending);
    std::string after = before;
    std::string reply;
    for (std::size_t made = 0; made < 120;) {
      const std::string edit = random_edit(random);
      const Resolution alone = resolved_in(after, edit);
      if (!alone.refusals.empty()) continue;
      after = alone.files.at(0).changes.apply(after);
      reply += edit;
      ++made;
    }
    const Resolution together = resolved_in(before, reply);
    ASSERT_TRUE(together.refusals.empty()) << explain(together.refusals);
    EXPECT_TRUE(together.files.at(0).changes.apply(before) == after);
  }
}

TEST(ManyEdits, SeeATwinThatAnEarlierOneMade) {
  std::string reply;
  for (std::size_t number = 100; number < 200; ++number) {
    reply += json_pair(fmt::format("limit = {};", number), fmt::format("limit = {};", number + 800));
  }
  const Resolution resolution = resolved_in(handlers(), reply + json_pair("limit = 950;", "limit = 0;"));
  ASSERT_EQ(resolution.refusals.size(), 1);
  EXPECT_EQ(resolution.refusals[0].index, 101);
  EXPECT_EQ(resolution.refusals[0].message, "the text fits 2 places, at lines 1202, 7602");
}

}  // namespace
}  // namespace stet::patch
