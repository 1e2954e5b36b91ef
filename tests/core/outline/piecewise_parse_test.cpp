#include "core/outline/piecewise_parse.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/outline.h"
#include "core/outline/syntax.h"

namespace stet::outline {
namespace {

/// Each "@" in one of `forms` holds several more.
std::string nested_text(const std::vector<std::string>& forms, std::string_view gap, int depth, std::mt19937& random) {
  std::vector<std::string> items(2 + random() % 4);
  for (std::string& item : items) {
    item = forms[random() % forms.size()];
    if (item.contains('@')) item = replace_all(item, "@", depth == 0 ? "" : nested_text(forms, gap, depth - 1, random));
  }
  return join(items, gap);
}

void list_nodes(TSNode node, PiecewiseParse* pieces, std::string& listing) {
  listing += fmt::format("({} {}-{}", type_of(node), extent_of(node).begin, extent_of(node).end);
  const auto list = [&](TSNode child) { list_nodes(child, pieces, listing); };
  if (pieces != nullptr) {
    pieces->each_child(node, list);
  } else {
    for (const TSNode child : named_children(node)) list(child);
  }
  listing += ')';
}

/// A third of the texts are damaged. Gives the share of the others that could be read in pieces.
double share_read_in_pieces(std::string_view name, const std::vector<std::string>& forms, std::string_view gap,
                            std::string_view frame) {
  constexpr int kRounds = 300;
  const Language& language = language_of(name);
  std::mt19937 random(1);
  int read = 0;
  for (int round = 0; round < kRounds; ++round) {
    std::string text = replace_all(frame, "@", nested_text(forms, gap, 3, random));
    const bool is_damaged = round % 3 == 0;
    if (is_damaged) text.replace(random() % text.size(), random() % 2, 1, ",;{}[]\"'`/: \n"[random() % 13]);
    PiecewiseParse pieces(language, text, 20 + random() % 60);
    std::string in_pieces;
    if (!pieces.run([&](TSNode item) { list_nodes(item, &pieces, in_pieces); })) continue;
    const auto tree = SyntaxTree::parse(language, text);
    std::string whole;
    for (const TSNode item : named_children(tree->root())) list_nodes(item, nullptr, whole);
    EXPECT_FALSE(ts_node_has_error(tree->root())) << text;
    EXPECT_EQ(in_pieces, whole) << text;
    read += is_damaged ? 0 : 1;
  }
  return read / (kRounds * 2 / 3.0);
}

TEST(PiecewiseParse, GivesTheNodesOfAWholeParseOfJson) {
  const std::vector<std::string> forms = {"1", "\"a,]\\\"\"", "[@]", "{\"a\": [@], \"b\": null}", "/* , */ true"};
  EXPECT_EQ(share_read_in_pieces("a.json", forms, ",\n", "[@]"), 1);
  EXPECT_EQ(share_read_in_pieces("a.json", forms, ",", "{\"a\":[@]}\r\n"), 1);
}

TEST(PiecewiseParse, GivesTheNodesOfAWholeParseOfScripts) {
  const std::vector<std::string> forms = {"function f() {@}",
                                          "if (a) b(); else { @ }",
                                          "if (a) {@}\nelse c();",
                                          "do {@}\nwhile (a);",
                                          "try {@}\ncatch { a; }",
                                          "class A { a = 1; m() {@} static n() {} }",
                                          "switch (a) { case 1: b; break; default: @ }",
                                          "x = { a: [1, 2, () => {@}], b() {}, c: /[/}]'/g, d: a / b };",
                                          "s = `}${ { a: '`' }.a };`; // };\n",
                                          "y = a\n(b)\n.c\n;",
                                          "/* { */ z = '{';"};
  EXPECT_GT(share_read_in_pieces("a.js", forms, "\n", "@"), 0.9);
  EXPECT_GT(share_read_in_pieces("a.js", forms, "", "(function () {@})();"), 0.9);
  EXPECT_GT(share_read_in_pieces("a.ts", forms, "\r\n", "interface I { a: 1; b(): void }\nnamespace N {@}\n"), 0.9);
}

std::string long_list(std::string_view form, std::string_view gap) {
  std::vector<std::string> items;
  while (items.size() < 9000) items.push_back(replace_all(form, "@", std::to_string(items.size())));
  return join(items, gap);
}

void check_against_whole_parses(std::string_view name, const std::string& text, std::string_view breaking) {
  const Language& language = language_of(name);
  Grammar undivided = *language.traits.grammar;
  undivided.nodes.divisible = "";
  Language whole = language;
  whole.traits.grammar = &undivided;
  ASSERT_TRUE(PiecewiseParse::suits(language, text) && PiecewiseParse(language, text).run([](TSNode /*item*/) {}));
  const auto blocks_as = [&](const Language& either) {
    std::string listing;
    for (const Outline outline(either, text); const Block& b : outline.blocks()) {
      listing += fmt::format("{} {} {} {} {} {}\n", b.id, b.level, b.span.begin, b.span.end, b.own_begin, b.is_listed);
    }
    return listing;
  };
  EXPECT_TRUE(blocks_as(language) == blocks_as(whole));
  EXPECT_TRUE(Literals(language, text).spans() == Literals(whole, text).spans());
  const std::size_t at = text.find("4321]");
  EXPECT_FALSE(check_syntax(language, text, ChangeSet({{at, at}, "1, "})));
  const auto problem = check_syntax(language, text, ChangeSet({{at, at}, std::string(breaking)}));
  ASSERT_TRUE(problem);
  EXPECT_FALSE(problem->warning_only);
}

TEST(PiecewiseParse, LeavesOutlinesAndChecksOfLongTextsAsTheyWere) {
  const std::string_view function = "  // About f@.\n  function f@() {\n    return g('a text', [@]);\n  }\n";
  check_against_whole_parses("a.js", "(() => {\n" + long_list(function, "") + "})();", "\nexport\n, ");
  const std::string_view member = "  \"key@\": {\n    \"text\": \"a few more words\",\n    \"list\": [@]\n  }";
  check_against_whole_parses("a.json", "{\n" + long_list(member, ",\n") + "\n}\n", ", ");
}

}  // namespace
}  // namespace stet::outline
