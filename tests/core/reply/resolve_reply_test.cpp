#include "core/reply/resolve_reply.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

Resolution resolved_on(const std::string& text, std::string_view reply) {
  return *reply::resolve_reply(reply, "a.js", [&](std::string_view name) -> Result<Snapshot> {
    return Snapshot{std::string(name), name == "a.js" ? text : "", Storage{}, name == "a.js"};
  });
}

/// A random file in which lines repeat, a change to it, and a reply that asks for the change with random faults.
class GeneratedEdit {
 public:
  explicit GeneratedEdit(unsigned seed) : random_(seed) {
    std::vector<std::string> lines;
    for (std::size_t left = 30; left > 0; --left) lines.push_back(chance(6) ? "" : statement(chance(3) ? 3 : 1000));
    const std::size_t begin = 4 + below(18);
    const std::size_t end = begin + below(3);
    const std::string added = statement(1000) + " // new";
    for (std::size_t index = begin - 1 - below(3); index < begin; ++index) quoted_.push_back(" " + lines[index]);
    for (std::size_t index = begin; index < end; ++index) quoted_.push_back("-" + lines[index]);
    quoted_.push_back("+" + added);
    for (std::size_t index = end, last = end + below(3); index <= last; ++index) quoted_.push_back(" " + lines[index]);
    const std::string_view ending = chance(4) ? "\r\n" : "\n";
    const std::string_view last = chance(4) ? "" : ending;
    before = join(lines, ending).append(last);
    lines.insert(lines.erase(lines.begin() + begin, lines.begin() + end), added);
    after = join(lines, ending).append(last);
    damage();
    reply = written();
    if (chance(10)) {
      reply.resize(below(reply.size() - 5));
      must_be_refused = true;
    }
    if (chance(5)) reply = with_endings(reply, "\r\n");
  }

  std::string before;
  std::string after;
  std::string reply;
  bool must_be_refused = false;

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool chance(std::size_t one_in) { return below(one_in) == 0; }
  std::string statement(std::size_t kinds) {
    return fmt::format("{}update('name', {});", std::string(1 + below(2), '\t'), 1000 + below(kinds));
  }

  void damage() {
    // Without its margin, a quote of one line or with a twin can be read in another way, which no reader could know.
    const std::string text = replace_all(with_endings(before, "\n"), "\t", "");
    const std::string quote(trim(replace_all(side_without('+'), "\t", "")));
    const bool loses_margin = quote.contains('\n') && text.find(quote) == text.rfind(quote) && chance(4);
    const bool has_spaces = !loses_margin && chance(4);
    for (std::string& line : quoted_) {
      if (loses_margin && line.size() > 1) line.erase(1, 1);
      if (has_spaces) line = replace_all(line, "\t", "    ");
      if (line[0] == ' ' && chance(8)) line += "  ";
      if (line[0] == ' ' && chance(12)) line = replace_all(line, "'name'", "‘name’");
      if (line[0] == ' ' && chance(12)) line = replace_all(line, "update", "updaet");
      if (line[0] == '-' && line.size() > 1 && chance(8)) {
        line = replace_all(line, ");", "7);");
        must_be_refused = true;
      }
    }
  }

  [[nodiscard]] std::string side_without(char sign) const {
    std::vector<std::string> lines;
    for (const std::string& line : quoted_) {
      if (line[0] != sign) lines.push_back(line.substr(1));
    }
    return join(lines, "\n");
  }

  std::string written() {
    const std::string hunk = join(quoted_, "\n");
    switch (below(4)) {
      case 0:
        return fmt::format("<<<<<<< SEARCH\n{}\n=======\n{}\n>>>>>>> REPLACE\n", side_without('+'), side_without('-'));
      case 1:
        return fmt::format("```diff\n--- a/a.js\n+++ b/a.js\n@@ @@\n{}\n```\n", hunk);
      case 2:
        return fmt::format("*** Begin Patch\n*** Update File: a.js\n@@\n{}\n*** End Patch\n", hunk);
      default:
        return write_json({{"old_string", side_without('+')}, {"new_string", side_without('-')}});
    }
  }

  std::mt19937 random_;
  std::vector<std::string> quoted_;
};

TEST(ResolveReply, GivesTheRightResultOrNone) {
  constexpr unsigned kCases = 2000;
  unsigned due = 0;
  unsigned landed = 0;
  for (unsigned seed = 0; seed < kCases; ++seed) {
    const GeneratedEdit edit(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}\n\n{}", seed, edit.before, edit.reply));
    const Resolution resolution = resolved_on(edit.before, edit.reply);
    due += edit.must_be_refused ? 0 : 1;
    if (!resolution.refusals.empty()) continue;
    EXPECT_FALSE(edit.must_be_refused);
    const std::string result = resolution.files.at(0).changes.apply(edit.before);

    EXPECT_EQ(result, edit.after);
    ++landed;
  }
  EXPECT_GT(landed, due * 4 / 5);
}

TEST(ResolveReply, ChangesOnlyTheLinesThatDiffer) {
  const Resolution resolution = resolved_on("a();\r\nb();\r\nc();", "```js\na();\nb(2);\nc();\n```\n");
  EXPECT_EQ(resolution.files.at(0).changes.splices(), (std::vector<Splice>{{{6, 12}, "b(2);\r\n"}}));
}

TEST(ResolveReply, NamesTheLimitOfAReply) {
  const Resolution resolution = resolved_on("a\n", std::string(limits::kMessageBytes + 1, 'a'));
  EXPECT_EQ(resolution.refusals.at(0).message, "it is larger than the limit of 16 MiB");
}

TEST(ResolveReply, RefusesTooManyFiles) {
  std::string reply;
  for (int file = 0; file < 1001; ++file) {
    reply += fmt::format("f{}.py\n<<<<<<< SEARCH\nTIMEOUT = 30\n=======\nTIMEOUT = 60\n>>>>>>> REPLACE\n", file);
  }
  EXPECT_EQ(resolved_on("", reply).refusals.at(0).code, RefusalCode::Limit);
}

TEST(ResolveReply, SearchesRepetitiveTextToTheEnd) {
  std::string run;
  for (int line = 0; line < 299; ++line) run += "x\n";
  std::string head;
  for (int near_fit = 0; near_fit < 100; ++near_fit) head += run + "y\n";
  const std::string text = head + run + "x\n";
  const Resolution resolution =
      resolved_on(text, "<<<<<<< SEARCH\n" + run + "x\n=======\n" + run + "z\n>>>>>>> REPLACE\n");
  ASSERT_TRUE(resolution.refusals.empty());
  EXPECT_TRUE(resolution.files.at(0).changes.apply(text) == head + run + "z\n");
}

TEST(Elision, IsKnownInAnyWording) {
  for (const std::string_view line :
       {"// ... existing code ...", "  # (rest of methods ...)", "<!-- ... unchanged ... -->",
        "{/* ... other items */}", "// rest of the code remains the same", "/* existing imports */",
        "# Other methods unchanged", "-- ... keep the rest", "[Rest of the document unchanged]", "// … validation …",
        "// Previous implementation goes here"}) {
    EXPECT_EQ(elision_of(line), Elision::Worded) << line;
  }
}

TEST(Elision, IsNotSeenInRealText) {
  for (const std::string_view line :
       {"...rest,", "[...existing]", "// The rest of the arguments are passed on.", "## Existing code", "// Loading...",
        "# Leave the cache unchanged if the write fails", "(other, same)"}) {
    EXPECT_EQ(elision_of(line), Elision::None) << line;
  }
  EXPECT_EQ(find_elision("a\n// ... existing code ...\n", "// ... existing code ..."), std::nullopt);
  EXPECT_EQ(find_elision("f() { /* ... same ... */ }\n"), "f() { /* ... same ... */ }");
}

}  // namespace
}  // namespace stet::patch
