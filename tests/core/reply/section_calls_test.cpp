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

}  // namespace
}  // namespace stet::reply
