#include "core/reply/tool_calls.h"

#include <gtest/gtest.h>

#include <vector>

namespace stet::reply {
namespace {

ToolCall call_of(std::string name, std::string_view arguments) {
  return {std::move(name), parse_json(arguments).value()};
}

ParsedReply read_calls(const std::vector<ToolCall>& calls) {
  return read_tool_calls(calls, "Said aloud.", "a.md", [](std::string_view) { return true; });
}

TEST(ToolCalls, TakeTextThatLooksLikeAReplyLiterally) {
  const auto parsed = read_calls(
      {call_of("edit_file", R"({"file_path":"b.md","old_string":"<think>","new_string":">>>>>>> REPLACE"})")});
  EXPECT_FALSE(parsed.fault);
  EXPECT_EQ(parsed.edits, (std::vector<Edit>{{"b.md", PairEdit{"<think>", ">>>>>>> REPLACE", true}}}));
}

TEST(ToolCalls, GiveSectionToolsWhetherListedOrCalledByName) {
  const auto parsed =
      read_calls({call_of("edit_document", R"({"doc_tools":[{"action":"delete_section","section_header":"A"}]})"),
                  call_of("rename_section", R"({"section_header":"B","new_header":"C"})")});
  EXPECT_EQ(parsed.edits, (std::vector<Edit>{{"a.md", SectionTool{SectionTool::Action::Delete, {"A"}}},
                                             {"a.md", SectionTool{SectionTool::Action::Rename, {"B"}, {}, "C"}}}));
  EXPECT_EQ(parsed.explanation, "Said aloud.");
}

TEST(ToolCalls, AreRefusedForHalfAPair) {
  const auto parsed = read_calls({call_of("edit_file", R"({"old_string":"x"})")});
  ASSERT_TRUE(parsed.fault);
  EXPECT_EQ(parsed.fault->message, "an edit has an old text but no new one");
}

}  // namespace
}  // namespace stet::reply
