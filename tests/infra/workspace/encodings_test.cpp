#include <gtest/gtest.h>

#include <string>

#include "infra/system/files.h"
#include "infra/workspace/workspace.h"
#include "support/scratch.h"

namespace stet::workspace {
namespace {

struct Declarations : testing::Test {
  Scratch root;

  void write(const std::string& name, std::string_view bytes) { ASSERT_TRUE(replace_file(root.path / name, bytes)); }
  std::string encoding_of(const std::string& name, std::string_view named = {}) {
    return Workspace::open(root.path, {}, named)->snapshot(name)->storage.encoding.label();
  }
};

TEST_F(Declarations, GitAttributesGoByTheNearestFileAndItsLastLine) {
  write(".gitattributes",
        "\xEF\xBB\xBF*.txt text working-tree-encoding=CP1251\r\n# *.md working-tree-encoding=GBK\r\n"
        "plain.txt\t-working-tree-encoding\r\n\"my docs/*\" working-tree-encoding=KOI8-R\r\nlib "
        "working-tree-encoding=GBK");
  write("jp/.gitattributes", "**/*.txt working-tree-encoding=SHIFT_JIS\n");
  EXPECT_EQ(encoding_of("src/a.txt"), "cp1251");
  EXPECT_EQ(encoding_of("jp/x/a.txt"), "cp932");
  EXPECT_EQ(encoding_of("my docs/a.md"), "koi8-r");
  for (const char* name : {"a.md", "src/plain.txt", "my docs/deep/a.md", "lib/a.c"}) {
    EXPECT_EQ(encoding_of(name), "utf-8") << name;
  }
}

TEST_F(Declarations, GitAttributesStopAtARepositorysTop) {
  write(".gitattributes", "* working-tree-encoding=CP1251\n");
  write("inner/.git/info/attributes", "*.c working-tree-encoding=GBK\n");
  EXPECT_EQ(encoding_of("inner/a.txt"), "utf-8");
  EXPECT_EQ(encoding_of("inner/a.c"), "gbk");
}

TEST_F(Declarations, EditorConfigComesAfterTheFlagAndGit) {
  write(".editorconfig",
        "root = true\r\n[*]\r\ncharset = utf-8\r\n[*.{ini,bat}]\r\nCharset = Latin1\r\n[*.cs]\r\ncharset=utf-8-bom");
  write(".gitattributes", "*.bat working-tree-encoding=cp866\n");
  write("old.cs", "class A {}\n");
  write("stray.md", "caf\xE9\n");
  EXPECT_EQ(encoding_of("a.ini"), "latin1");
  EXPECT_EQ(encoding_of("a.bat"), "cp866");
  EXPECT_EQ(encoding_of("a.bat", "cp850"), "cp850");
  EXPECT_EQ(encoding_of("new.cs"), "utf-8-bom");
  EXPECT_EQ(encoding_of("old.cs"), "utf-8") << "a file that exists gains no BOM";
  EXPECT_EQ(encoding_of("stray.md"), "utf-8");
  EXPECT_EQ(encoding_of(".stetlocks", "cp850"), "utf-8");
}

TEST_F(Declarations, AnUnknownNameIsAnError) {
  EXPECT_EQ(Workspace::open(root.path, {}, "klingon").error().kind, ErrorKind::Usage);
}

}  // namespace
}  // namespace stet::workspace
