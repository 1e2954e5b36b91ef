#include "core/text/json_lines.h"

#include <gtest/gtest.h>

namespace stet {
namespace {

std::string records_in(std::string_view text) {
  const auto records = parse_json_lines(text);
  if (!records) return records.error().message;
  std::string shown;
  for (const auto& [value, place] : *records) shown += place + " " + write_json(value) + ";";
  return shown;
}

TEST(JsonLines, NamesEachRecordByItsPlace) {
  EXPECT_EQ(records_in("# note\r\n{\"a\": 1,},\r\n\r\n{}"), "line 2 {\"a\":1};line 4 {};");
  EXPECT_EQ(records_in("```json\n[\n  {\"a\": 1},\n  {},\n]\n```\n"), "item 1 {\"a\":1};item 2 {};");
  EXPECT_EQ(records_in("\n"), "");
}

TEST(JsonLines, NamesTheLineOfAMistake) {
  EXPECT_EQ(records_in("{}\n{\n"), "line 2: it is not valid JSON");
  EXPECT_TRUE(records_in("// note\n[{},\n{]\n").starts_with("the array: invalid JSON at line 3"));
}

}  // namespace
}  // namespace stet
