#include "infra/store/stored_json.h"

#include <gtest/gtest.h>

#include "core/base/utf8.h"

namespace stet::store {
namespace {

TEST(StoredJson, KeepsAnyBytes) {
  for (const std::string& text :
       {std::string("caf\xE9.txt"), std::string("é 字"), std::string("\0bytes:\xC3\xA9", 9)}) {
    const json::value value = json::object{{"names", json::array{json::string(text), 1}}};
    const std::string line = write_stored_json(value);
    EXPECT_TRUE(is_valid_utf8(line) && !line.contains('\0'));
    EXPECT_EQ(parse_stored_json(line).value(), value);
  }
}

TEST(StoredJson, IsPlainJsonForPlainText) { EXPECT_EQ(write_stored_json(json::array{"é", 1}), R"(["é",1])"); }

}  // namespace
}  // namespace stet::store
