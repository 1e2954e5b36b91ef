#include "core/text/notebook/notebook.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_edits.h"
#include "core/text/offsets.h"
#include "core/text/snapshot.h"
#include "support/generators.h"

namespace stet::notebook {
namespace {

using testing::ElementsAre;

struct Given {
  std::string type;
  std::string source;
};

/// Cell N has the id "cN", and a tag that shows whether it has kept its metadata.
std::string jupyter_json(const std::vector<Given>& cells, int minor = 5) {
  std::vector<std::string> objects;
  for (const auto& [type, source] : cells) {
    std::vector<std::string> lines;
    for (const std::string_view line : split_lines(source)) lines.push_back("\n    " + write_json(json::value(line)));
    objects.push_back(fmt::format(
        "\n  {{\n   \"cell_type\": \"{0}\",{1}\n   \"metadata\": {{\"was\": \"c{2}\"}},{3}\n   \"source\": [{4}]\n  }}",
        type, minor >= 5 ? fmt::format("\n   \"id\": \"c{}\",", objects.size()) : "", objects.size(),
        type == "code" ? "\n   \"outputs\": [{\"text\": \"] \\\"source\\\": \\\\\"}]," : "",
        join(lines, ",") + (lines.empty() ? "" : "\n   ")));
  }
  return fmt::format(
      "{{\n \"cells\": [{}\n ],\n \"metadata\": {{\"kernelspec\": {{\"language\": \"python\"}}}},\n \"nbformat\": 4,\n "
      "\"nbformat_minor\": {}\n}}\n",
      join(objects, ","), minor);
}

std::vector<Given> kiln() {
  return {{"markdown", "# Kiln\n\nIt is hot.\n"},
          {"code", "r = 2\nprint(r)"},
          {"markdown", "Then it cools."},
          {"markdown", "Slowly."},
          {"markdown", ""},
          {"markdown", "## Glaze"},
          {"code", "g = 1"}};
}

Snapshot opened(const std::string& json) { return snapshot_of("a.ipynb", json).value(); }

std::string edited(const std::string& json, std::string_view from, std::string_view to) {
  const Snapshot file = opened(json);
  EXPECT_TRUE(file.text.contains(from)) << from;
  const auto bytes = bytes_after(file, diff_lines(file.text, replace_all(file.text, from, to)));
  return bytes ? *bytes : "refused: " + bytes.error().message;
}

/// "c1 code r = 2", or "new code r = 2".
std::vector<std::string> cells_in(const std::string& json) {
  std::vector<std::string> cells;
  for (const json::value parsed = parse_json(json).value(); const json::value& cell : array_field(parsed, "cells")) {
    cells.push_back(fmt::format("{} {} {}", string_field(field(cell, "metadata"), "was").value_or("new"),
                                *string_field(cell, "cell_type"),
                                string_field(cell, "source").value_or(join(strings_field(cell, "source"), ""))));
  }
  return cells;
}

std::string origins_in(const std::string& json) {
  std::string origins;
  for (const std::string& cell : cells_in(json)) origins += cell.substr(0, cell.find(' ') + 1);
  return std::string(trim(origins));
}

TEST(Notebook, IsShownAsItsCells) {
  EXPECT_EQ(
      opened(jupyter_json(kiln())).text,
      "# Kiln\n\nIt is hot.\n\n````python cell\nr = 2\nprint(r)\n````\n\nThen it cools.\n\n<!-- cell -->\n\nSlowly.\n\n"
      "## Glaze\n\n````python cell\ng = 1\n````\n");
}

TEST(Notebook, WhatIsNoNotebookStaysJson) {
  for (const std::string json : {R"({"nbformat": 3, "worksheets": []})", R"({"nbformat": 4, "cells": [{}]})",
                                 "{\"nbformat\": 4, \"cells\": [\n<<<<<<< HEAD\n]}"}) {
    EXPECT_EQ(opened(json).text, json);
  }
}

TEST(Notebook, AnEditChangesOnlyItsOwnBytes) {
  const std::string json = jupyter_json(kiln());
  EXPECT_EQ(edited(json, "r = 2", "r = \"x\""), replace_all(json, "r = 2", R"(r = \"x\")"));
  EXPECT_EQ(edited(json, "g = 1\n", "g = 1\nh = 2\n"), replace_all(json, "g = 1", "g = 1\\n\",\n    \"h = 2"));
  EXPECT_EQ(edited(json, "print(r)\n", ""), replace_all(json, "\\n\",\n    \"print(r)", ""));
  EXPECT_EQ(edited(json, "hot", "cold"), replace_all(json, "hot", "cold"));
}

TEST(Notebook, NewTextIsSpelledAsTheFileSpells) {
  const std::string json =
      R"({"cells":[{"cell_type":"code","source":"a \u003c 1 # \u00E9\r\nb\/c \u0000"}],"nbformat":4,"nbformat_minor":4})";
  EXPECT_EQ(edited(json, "1", "2 < 😀\r\nd/e"), replace_all(json, " 1 ", R"( 2 \u003c \uD83D\uDE00\r\nd\/e )"));
  EXPECT_THAT(edited(json, "````\n", "````\n\nHi\n"),
              testing::HasSubstr(R"("},{"cell_type":"markdown","metadata":{},"source":"Hi"}])"));
}

TEST(Notebook, ANewCellIsLaidOutAsItsNeighbours) {
  const auto as_saved = [](const std::string& json) { return "\xEF\xBB\xBF" + with_endings(json, "\r\n"); };
  const std::string json = jupyter_json({{"code", "a"}}, 4);
  EXPECT_EQ(edited(as_saved(json), "a\n````\n", "a\n````\n```python cell\nb\nc\n```\n"),
            as_saved(replace_all(json, "\n  }\n", R"(
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "metadata": {},
   "outputs": [],
   "source": [
    "b\n",
    "c"
   ]
  }
)")));
}

TEST(Notebook, CellsAreAddedRemovedAndMovedWithWhatTheyHave) {
  const std::string json = jupyter_json(kiln());
  const std::string glaze = "## Glaze\n\n````python cell\ng = 1\n````\n";
  const std::string text = opened(json).text;
  EXPECT_EQ(origins_in(edited(json, "\n" + glaze, "")), "c0 c1 c2 c3 c4");
  EXPECT_EQ(origins_in(edited(json, "## Glaze", "## Clay\n\nWet.\n\n## Glaze")), "c0 c1 c2 c3 c4 new c5 c6");
  EXPECT_EQ(origins_in(edited(json, "g = 1", "f = 0\n````\n\n````python cell\ng = 1 + 1")), "c0 c1 c2 c3 c4 c5 new c6");
  EXPECT_EQ(origins_in(edited(json, text, glaze + "\n" + replace_all(text, glaze, ""))), "c5 c6 c0 c1 c2 c3 c4");
  EXPECT_EQ(origins_in(edited(json, "<!-- cell -->\n", "")), "c0 c1 c2 c4 c5 c6");
  EXPECT_EQ(origins_in(edited(json, "## Glaze", "**Enamel**")), "c0 c1 c2 c3 c4 c5 c6");
  EXPECT_EQ(origins_in(edited(json, "It is hot.", "## Heat\n\nIt is hot.")), "c0 c1 c2 c3 c4 c5 c6");
}

TEST(Notebook, CellsThatChangePlacesTakeTheirOutputs) {
  const std::string json = jupyter_json({{"code", "print(a)"}, {"code", "print(b)"}});
  const std::string text = opened(json).text;
  EXPECT_EQ(origins_in(edited(json, text,
                              replace_all(replace_all(replace_all(text, "(a)", "(_)"), "(b)", "(a)"), "(_)", "(b)"))),
            "c1 c0");
  EXPECT_EQ(origins_in(edited(json, text, replace_all(replace_all(text, "(b)", "(c)"), "(a)", "(b)"))), "c0 c1");
}

TEST(Notebook, AFenceInsideACellStaysThere) {
  const std::string json = jupyter_json({{"markdown", "Run:"}, {"code", "s = ''"}});
  EXPECT_THAT(cells_in(edited(json, "Run:", "Run:\n\n```python\nf()\n```")),
              ElementsAre("c0 markdown Run:\n\n```python\nf()\n```", "c1 code s = ''"));
  EXPECT_THAT(cells_in(edited(json, "''", "'''\n```\n'''")),
              ElementsAre("c0 markdown Run:", "c1 code s = '''\n```\n'''"));
}

TEST(Notebook, RefusesWhatItCannotHold) {
  const std::string json = jupyter_json(kiln());
  EXPECT_THAT(edited(json, "g = 1\n````\n", "g = 1\n"), testing::HasSubstr("never closed"));
  EXPECT_THAT(edited(json, "python cell\ng", "bash cell\ng"), testing::HasSubstr("runs python"));
  EXPECT_THAT(edited(json, opened(json).text, json), testing::HasSubstr("JSON cannot be replaced"));
  const std::string pictured = replace_all(jupyter_json({{"markdown", "A kiln:\n\n![](attachment:k.png)"}}), "\"id\"",
                                           R"("attachments": {"k.png": {}}, "id")");
  EXPECT_THAT(edited(pictured, "![]", "<!-- cell -->\n![]"), testing::HasSubstr("attachment k.png"));
}

TEST(Notebook, ACellThatComesBackHasItsOutputsAgain) {
  const Snapshot earlier = opened(jupyter_json(kiln()));
  const Snapshot now = opened(edited(jupyter_json(kiln()), "\n````python cell\ng = 1\n````\n", ""));
  EXPECT_EQ(*bytes_after(now, diff_lines(now.text, earlier.text), &earlier), earlier.bytes());
}

TEST(Notebook, ANewOneIsMadeFromCellsOrFromJson) {
  const Snapshot absent = snapshot_of("a.ipynb", std::nullopt).value();
  EXPECT_THAT(cells_in(*bytes_after(absent, ChangeSet({{}, "# A\n```python cell\nb\n```\n"}))),
              ElementsAre("new markdown # A", "new code b"));
  EXPECT_EQ(*bytes_after(absent, ChangeSet({{}, jupyter_json(kiln())})), jupyter_json(kiln()));
  EXPECT_FALSE(bytes_after(absent, ChangeSet({{}, "{}"})));
}

TEST(Notebook, OffsetsLeadIntoTheJson) {
  const std::string json = jupyter_json({{"markdown", "\n\"é\"\n"}, {"code", "a\nprint(r)"}});
  const Snapshot file = opened(json);
  EXPECT_EQ(StoredMap(file).to_stored(file.text.find("print")).value, json.find("print"));
  EXPECT_EQ(StoredMap(file).to_stored(file.text.find(')') + 1).value, json.find(')') + 1);
  EXPECT_EQ(StoredMap(file).from_stored({json.find("é")}), file.text.find("é"));
}

TEST(Notebook, APlainFenceInACellsPlaceIsThatCell) {
  const std::string text = "````python cell\na\n````\n";
  EXPECT_EQ(with_cell_fences(text, ChangeSet({{0, text.size()}, "```python\nb\n```\n"})).apply(text),
            "```python cell\nb\n```\n");
  EXPECT_EQ(with_cell_fences(text, ChangeSet({{}, "```python\nb\n```\n"})).apply(text), "```python\nb\n```\n" + text);
}

std::vector<Given> any_cells() {
  constexpr auto kTypes = std::to_array<std::string_view>({"markdown", "markdown", "code", "raw"});
  constexpr auto kLines = std::to_array<std::string_view>(
      {"", "", "# H\n", "```\n", "````python cell\n", "<!-- cell -->\n", "<!--\n", "{\"a\\\t\n", "\n", " \r"});
  std::vector<Given> cells(any_below(7));
  for (Given& cell : cells) {
    cell.type = kTypes[any_below(kTypes.size())];
    for (std::size_t left = any_below(3); left > 0; --left)
      cell.source.append(kLines[any_below(kLines.size())]).append(any_text(3));
  }
  return cells;
}

RC_GTEST_PROP(Notebook, WritingBackWhatWasReadChangesNothing, ()) {
  const std::string json = jupyter_json(any_cells());
  const Snapshot file = opened(json);
  RC_ASSERT(bytes_after(file, ChangeSet({{0, file.text.size()}, file.text})).value() == json);
}

RC_GTEST_PROP(Notebook, AWordPutInACellIsAllThatChanges, ()) {
  std::vector<Given> cells = any_cells();
  const std::size_t at = any_below(cells.size() + 1);
  cells.insert(cells.begin() + static_cast<std::ptrdiff_t>(at),
               {any_below(2) == 0 ? "code" : "markdown", any_text(6) + "<old>" + any_text(6)});
  const std::string json = jupyter_json(cells);
  const std::string fresh = "<" + any_text(6) + ">";
  cells[at].source = replace_all(cells[at].source, "<old>", fresh);
  RC_ASSERT(edited(json, "<old>", fresh) == jupyter_json(cells));
}

RC_GTEST_PROP(Notebook, AnyChangeIsRefusedOrReadsBackAsANotebookWithDistinctIds, ()) {
  const Snapshot file = opened(jupyter_json(any_cells()));
  const ChangeSet change = any_change(file.text);
  const auto bytes = bytes_after(file, change);
  RC_PRE(bytes.has_value());
  std::set<std::string> ids;
  for (const json::value parsed = parse_json(*bytes).value(); const json::value& cell : array_field(parsed, "cells")) {
    RC_ASSERT(ids.insert(string_field(cell, "id").value()).second);
  }
  // A Markdown cell is shown fenced only where it must be.
  const auto ink_of = [](std::string text) {
    for (const char* sign : {"<!-- cell -->", "markdown cell", "`", " ", "\r", "\n"})
      text = replace_all(text, sign, "");
    return text;
  };
  const std::string after = change.apply(file.text);
  RC_ASSERT(ink_of(opened(*bytes).text) == ink_of(after));
}

}  // namespace
}  // namespace stet::notebook
