#include "core/outline/language.h"

#include <gmock/gmock.h>

namespace stet::outline {
namespace {

TEST(Language, HasTraitsWhateverItsNameLooksLike) {
  for (const auto* file : {"a.c", "a.hpp"}) EXPECT_TRUE(language_of(file).traits.has_macros) << file;
  for (const auto* file : {"a.cs", "a.css"}) EXPECT_FALSE(language_of(file).traits.has_macros) << file;
  for (const auto* file : {"a.json", "tsconfig.json", "a.ndjson"}) EXPECT_TRUE(language_of(file).traits.is_json);
  EXPECT_TRUE(language_of("a.less").traits.is_style_sheet);
  EXPECT_TRUE(language_of("a.unknown").traits.is_plain_text);
}

TEST(Language, KnowsItsOwnImports) {
  EXPECT_TRUE(is_import_line(language_of("a.rs"), "pub use a::b;"));
  EXPECT_FALSE(is_import_line(language_of("a.php"), "pub use a;"));
  EXPECT_TRUE(is_import_line(language_of("a.go"), "import ("));
  EXPECT_FALSE(is_import_line(language_of("a.js"), "import (name)"));
  EXPECT_TRUE(is_import_line(language_of("a.cs"), "using System;"));
  EXPECT_FALSE(is_import_line(language_of("a.sh"), "import a.png"));
}

}  // namespace
}  // namespace stet::outline
