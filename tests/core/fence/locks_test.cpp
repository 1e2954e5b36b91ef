#include "core/fence/locks.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace stet::fence {
namespace {

std::string read_one(std::string_view text) {
  const auto locks = read_locks(text);
  if (!locks) return locks.error().message;
  return std::string(name_of(locks->at(0).kind)) + "|" + locks->at(0).path + "|" + locks->at(0).block;
}

TEST(Locks, AreReadAsPeopleTypeThem) {
  for (const std::string_view line :
       {"keep src/pay.py:charge", "KEEP\tsrc\\pay.py:charge\r\n", "\n# why\r  Keep: ./src/pay.py: charge   # money\r",
        "keep \"src/pay.py:charge\"", "keep 'src/pay.py':\"charge\" # x", "keep\u00A0\u201Csrc/pay.py\u201D:charge",
        "keep /src/pay.py::charge"}) {
    EXPECT_EQ(read_one(line), "keep|src/pay.py|charge") << line;
  }
  EXPECT_EQ(read_one("Add_Only tests/**  # note: all"), "add-only|tests/**|");
  EXPECT_EQ(read_one("keep \"my docs/a b.md\":## Terms of use"), "keep|my docs/a b.md|## Terms of use");
  EXPECT_EQ(read_one("keep my\\ docs/a.md:Design > ## C# notes # why"), "keep|my docs/a.md|Design > ## C# notes");
}

TEST(Locks, ALineThatCannotBeReadIsNamed) {
  for (const std::string line :
       {"kept a.py", "keep", "keep # a.py", "keep a.py b.py", "keep \"a.py", "keep a.py:", "keep ../a.py", "a.py:f",
        "keep C:\\src\\a.py", "keep \"a.py\" b.py", "<<<<<<< HEAD"}) {
    EXPECT_THAT(read_one("keep x\n\n" + line), testing::AllOf(testing::StartsWith("line 3 "), testing::EndsWith(line)));
  }
}

TEST(Locks, AreWrittenSoThatTheyReadBack) {
  for (const Lock& lock : {Lock{LockKind::Keep, "my docs/#1.md", "Issue #12"}, Lock{LockKind::AddOnly, "tests/**", ""},
                           Lock{LockKind::Keep, "a.md", "\"Quoted\" title"}}) {
    EXPECT_EQ(read_one(line_for(lock)), std::string(name_of(lock.kind)) + "|" + lock.path + "|" + lock.block);
  }
}

TEST(Locks, APlainPathIsOneFileOrFolderAndAGlobIsAsInGitignore) {
  const auto covers = [](std::string path, std::string_view file) {
    return Lock{.path = std::move(path)}.covers(file);
  };
  EXPECT_TRUE(covers("src", "src/a/b.py"));
  EXPECT_FALSE(covers("src", "src2/b.py"));
  EXPECT_FALSE(covers("pay.py", "old/pay.py"));
  EXPECT_TRUE(covers("*.sql", "db/1.sql"));
  EXPECT_TRUE(covers("app/[id]/page.tsx", "app/[id]/page.tsx"));
}

}  // namespace
}  // namespace stet::fence
