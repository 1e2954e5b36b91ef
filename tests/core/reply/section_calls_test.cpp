#include "core/reply/section_calls.h"

#include <gtest/gtest.h>

namespace stet::reply {
namespace {

TEST(SectionCalls, AreReadFromJson) {
  const auto read = [](std::string_view text) { return read_section_tool(*parse_json(text)); };
  EXPECT_EQ(*read(R"({"action":"add_section","section_header":"## N","content":"n","insert_after":["A","B"]})"),
            (SectionTool{SectionTool::Action::Add, {"## N"}, {}, "n", {"A", "B"}}));
  EXPECT_EQ(read(R"({"action":"replace_section","section_header":"A"})").error().message,
            "replace_section lacks `new_content`");
  EXPECT_EQ(read(R"({"action":"drop"})").error().code, RefusalCode::Malformed);
  EXPECT_EQ(read(R"({"action":"delete_section","section_header":[1]})").error().code, RefusalCode::Malformed);
}

TEST(SectionCalls, AReplacementWithTheArgumentsOfAnUpdateIsAnUpdate) {
  const auto read = [](const std::string& more) {
    return read_section_tool(*parse_json(R"({"action":"replace_section","section_header":"A",)" + more + "}"));
  };
  const SectionTool update{SectionTool::Action::Update, {"A"}, "old", "new"};
  EXPECT_EQ(*read(R"("find_text":"old","replace_text":"new")"), update);
  EXPECT_EQ(*read(R"("find_text":"old","replace_text":"new","new_content":"new")"), update);
  EXPECT_FALSE(read(R"("find_text":"old","replace_text":"new","new_content":"other")"));
  EXPECT_FALSE(read(R"("find_text":"old","new_content":"new")"));
  EXPECT_FALSE(read(R"("replace_text":"new")"));
  EXPECT_EQ(read(R"("find_text":"","replace_text":"","new_content":"all")")->action, SectionTool::Action::Replace);
}

}  // namespace
}  // namespace stet::reply
