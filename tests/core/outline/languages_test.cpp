// The blocks of each language, and its syntax check. ⟦ and ⟧ mark the lines that a name must give.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/outline.h"
#include "core/outline/syntax.h"
#include "core/text/lines.h"
#include "support/marked.h"

namespace stet::outline {
namespace {

std::vector<std::string> as_people_save(std::string_view text) {
  return {std::string(text), with_endings(text, "\r\n"), with_endings(text, "\r"), std::string(trim_end(text))};
}

/// Each name gives the lines of the mark in its place.
void check_blocks(std::string_view file, const std::vector<std::string>& names, std::string_view marked) {
  const Marked code(marked);
  ASSERT_EQ(names.size(), code.spans.size());
  for (const std::string& text : as_people_save(code.text)) {
    const Outline outline(file, text);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto block = find_block(outline, text, names[i]);
      ASSERT_TRUE(block) << file << ": " << block.error().message << ". " << block.error().hint;
      const LineRange wanted = LineIndex(code.text).lines_of(code.spans[i]);
      EXPECT_EQ(std::pair(block->lines.first, block->lines.last), std::pair(wanted.first, wanted.last))
          << file << ": " << names[i];
    }
  }
}

std::string ids_of(std::string_view file, std::string_view text) {
  const Outline outline(file, text);
  std::vector<std::string> ids;
  for (const Block& block : outline.blocks()) {
    if (!block.name.empty()) ids.push_back(block.id);
  }
  return join(ids, " ");
}

TEST(Languages, CSharp) {
  check_blocks("a.cs", {"Users.count", "Users.Users", "Get", "Name", "this", "operator +", "Role.Admin"},
               R"(namespace App;
[ApiController]
public class Users : Base {
  ⟦int count = 1, other;⟧
  ⟦Users() {}⟧
  ⟦/// <summary>One.</summary>
  [AllowAnonymous]
  [HttpGet("{id}",
      Name = "x")]
  public async Task<User> Get(int id)
  {
var sql = @"
}";
  }⟧
  ⟦[Required] public string Name { get; set; }⟧
  ⟦int this[int i] => i;⟧
  ⟦public static Users operator +(Users a, Users b) => a;⟧
}
enum Role {
  Guest,
  ⟦[Obsolete]
  Admin⟧
}
)");
  check_blocks("a.cs", {"A"}, "namespace N {\n  ⟦class A {\n    A() {}\n  }⟧\n}\n");
  check_blocks("a.cs", {"F"},
               "class A\n{\n#if X\n  ⟦void F(int a) {\n#else\n  void F() {\n#endif\n  }⟧\n  void G() {}\n}\n");
}

TEST(Languages, Ruby) {
  check_blocks("a.rb", {"LIMIT", "Cart#total", "Cart.build", "name=", "<=>", "query", "Old"}, R"(module Shop
  ⟦LIMIT = 3⟧
  class Cart < Base
    ⟦# Sums.
    sig { returns(Integer) }
    def total
      1
    rescue Error
      0
    end⟧
    class << self
      ⟦def build; end⟧
    end
    ⟦def name=(name); end⟧
    ⟦def <=>(other) = 1⟧
    ⟦private def query
      <<~SQL
end
      SQL
    end⟧
  end
end
⟦class Old
end if legacy⟧
)");
}

TEST(Languages, Php) {
  check_blocks("a.php", {"Blog::LIMIT", "title", "Blog::show", "Suit::Hearts", "helper"}, R"(<?php
namespace App\Web;
use App\Post;
final class Blog {
    ⟦public const LIMIT = 3;⟧
    ⟦private string $title = '';⟧
    ⟦/** Shows one. */
    #[Route(
        '/blog/{id}',
    )]
    public function show(int $id) {
    }⟧
}
enum Suit {
    ⟦case Hearts;⟧
}
⟦function helper() {
}⟧
)");
  check_blocks("a.php", {"title"},
               "<?php\n⟦#[Pure]\nfunction title() {\n  return 1;\n}⟧\n?>\n<h1><?= title() ?></h1>\n");
}

TEST(Languages, Kotlin) {
  check_blocks("a.kt", {"List.second", "Cart.size", "Cart.constructor", "adds an item", "Cart.empty", "Id"},
               R"(@file:JvmName("A")
package a

⟦/** The next. */
@Suppress("x")
fun <T> List<T>.second(): T {
    val x = 1
    return this[x]
}⟧

class Cart(val id: Int) {
    ⟦val size: Int
        get() = 1⟧

    ⟦constructor() : this(1)⟧

    ⟦@Test
    fun `adds an item`() {
    }⟧

    companion object {
        ⟦fun empty() = Cart()⟧
    }
}

⟦typealias Id = Int⟧
)");
}

TEST(Languages, Swift) {
  check_blocks("a.swift", {"Cart.items", "total", "init", "==", "Cart.pay", "Priced.price"}, R"(import Foundation

final class Cart {
    ⟦@Published var items = 1⟧
    ⟦var total: Int {
        let items = 2
        return items
    }⟧
    ⟦init?(a: Int) {}⟧
#if DEBUG
    ⟦static func == (a: Cart, b: Cart) -> Bool { true }⟧
#endif
}
extension Cart {
    ⟦/// Pays.
    @available(iOS 13, *)
    @MainActor
    func pay() async throws {
    }⟧
}
protocol Priced {
    ⟦var price: Int { get }⟧
}
)");
}

TEST(Languages, StyleSheets) {
  constexpr std::string_view kSheet =
      "⟦/* Titles */\nh1,\nh2 {\n  margin: 0;\n}⟧\n@media print {\n  ⟦.nav {\n    display: none;\n  }⟧\n}\n";
  for (const auto* file : {"a.css", "a.scss", "a.less"}) check_blocks(file, {"h1, h2", "@media print > .nav"}, kSheet);
  check_blocks("a.css", {".a"}, "⟦.a\n{\ncolor: red;\n}⟧\n.b { color: blue }\n");
}

TEST(Languages, ABlockOwnsItsAttributesWithoutAGrammarToo) {
  check_blocks(
      "a.scala", {"run", "size"},
      "class A {\n  ⟦/** Runs. */\n  @deprecated(\n    \"old\"\n  )\n  def run() = 1⟧\n  ⟦@inline def size = 2⟧\n}\n");
  check_blocks("a.dart", {"build"}, "class A {\n  ⟦/// Builds.\n  @override\n  Widget build() {\n  }⟧\n}\n");
  check_blocks("a.ex", {"add"},
               "defmodule A do\n  @moduledoc false\n  ⟦@doc \"\"\"\n  Adds.\n\n  \"\"\"\n  @spec add(a) ::\n    a\n"
               "  def add(a) do\n    a\n  end⟧\nend\n");
  check_blocks("a.jl", {"area"}, "x = 1\n⟦\"\"\"\nThe area.\n\"\"\"\nfunction area(r)\n    r\nend⟧\n");
  // The grammar loses its way in this class.
  check_blocks("a.kt", {"A.f", "A.n"},
               "class A {\n  object B { val k = 1 }\n  ⟦@Ann(\n    1\n  )\n  fun f() {\n    val n = 2\n  }⟧\n  ⟦val n "
               "= 1⟧\n}\n");
}

TEST(Languages, AYamlItemIsNamedByItsNameOrId) {
  check_blocks("ci.yml", {"Set up Python 3.12", "Run tests", "cache", "it's flat", "bare"}, R"(jobs:
  test:
    steps:
    - uses: checkout
      with:
        name: not this
    ⟦- name: "Set up Python 3.12" # why
      uses: python⟧
    ⟦# Slow.
    - run: |
        name: nor this
      name: Run tests⟧
    ⟦- id: cache
      name: Restore⟧
    ⟦- {name: 'it''s flat', run: x}⟧
    ⟦-
      id: bare⟧
)");
  check_blocks("a.yml", {"B > run"}, "- name: A\n  run: a\n- name: B\n  ⟦run: b⟧\n");
  check_blocks("a.yml", {"build", "3"}, "⟦build:\n  - name: build\n⟧⟦x:⟧\n  - id: 3\n");
}

TEST(Languages, AYamlKeyOwnsAValueThatGoesOnAtTheMargin) {
  check_blocks("a.yml", {"a", "on", "c", "d", "e"},
               "⟦a: \"x\nb: \\\" y\"\n⟧⟦\"on\": [\nf: 1,\n'g]'\n]\n⟧⟦c: |\n  'h\n⟧⟦? d\n: - 1\n⟧⟦e: i'\n⟧");
}

TEST(Languages, KeysKeepTheirIds) {
  EXPECT_EQ(ids_of("a.yml", "steps:\n- name: A\n  run: a\n- name: B\n  say: \"x\n    y: z\"\n"),
            "key:steps item:steps.A key:steps.name key:steps.run item:steps.B key:steps.name~2 key:steps.say");
  EXPECT_EQ(ids_of("a.toml", "a.b = 1\n[[bin]]\n\"x y\" = { z = 1 }\n[[bin]]\nn = 1\n"),
            "key:a.b key:bin key:bin.x-y key:bin~2 key:bin.n");
}

TEST(Languages, ATomlKeyOwnsItsValue) {
  check_blocks("a.toml", {"grid", "text", "a.b"},
               "[a]\n⟦grid = [\n[1, 2],\n[3]\n]⟧\n⟦text = '''\n[no]\n'''⟧\n  ⟦[a.b]\n  c = 1⟧\n");
}

TEST(Languages, VueHasTheBlocksOfItsScriptAndStyle) {
  check_blocks("a.vue", {"template", "data", "computed.total", "save", ".cart"}, R"vue(⟦<template>
  <Input v-if="a > b" @click="() => save()">{{ a < b ? '<script>' : 1 }}</Input>
</template>⟧

<script>
export default {
  ⟦data() {
    return { n: 1 }
  },⟧
  computed: {
    ⟦total() {},⟧
  },
  methods: {
    ⟦/** Saves. */
    async save() {
    },⟧
  },
}
</script>

<style lang="scss" scoped>
⟦.cart {
  &:hover { color: $red; }
}⟧
</style>
)vue");
  check_blocks("a.vue", {"script"}, "<template><p/></template>\n⟦<script setup\n  lang='ts'>\nlet a: 1\n</script>⟧\n");
}

TEST(Languages, SvelteAndHtmlHaveTheirsToo) {
  check_blocks("a.svelte", {"Props", "add", "list", "li"}, R"(<script lang="ts">
  ⟦interface Props { n: number }⟧
  ⟦function add() {
  }⟧
</script>
⟦<ul id="list" on:click={() => a > b && f("}")}>
{#each items as item}<li>{item < 1}</li>{/each}
</ul>⟧
<style>
  ⟦li { margin: 0 }⟧
</style>
)");
  check_blocks("a.html", {"boot", "#cart", "last"}, R"(<!DOCTYPE html>
<!-- <script> -->
<SCRIPT type="text/javascript">
⟦function boot() {
  write("<div>");
}⟧
</SCRIPT>
⟦<!-- The cart. -->
<div id=cart {% if a > 1 %}hidden{% endif %}>
<p>One<br>
<div>Two</div>
</div>⟧
⟦<img id="last"
     src="a.png">⟧
)");
  check_blocks("a.astro", {"title"}, "---\n⟦const title = 'a'⟧\n---\n<h1>{title}</h1>\n");
}

TEST(Languages, SqlForPostgres) {
  check_blocks("a.sql", {"users", "touch", "ALTER TABLE public.users", "by_name", "COPY log", "one", "GetUser"},
               R"(BEGIN;
⟦-- People.
CREATE TABLE IF NOT EXISTS public."users" (
id int, path text DEFAULT '\', note text DEFAULT 'a;b'
);⟧
⟦CREATE OR REPLACE FUNCTION touch() RETURNS trigger AS $body$
BEGIN
EXECUTE $$ SELECT 1; $$;

END;
$body$
LANGUAGE plpgsql
STRICT;⟧
⟦ALTER TABLE ONLY public.users
ADD x int;⟧
/* a /* nested; */ CREATE VIEW one */

⟦create unique index concurrently by_name on users (id);⟧
⟦COPY log (a) FROM stdin;
it's; here
\.⟧
\connect other
⟦CREATE FUNCTION one() RETURNS int BEGIN ATOMIC
SELECT CASE WHEN true THEN 1 END;
END;⟧
⟦-- name: GetUser :one
SELECT * FROM users
WHERE id = $1;⟧
COMMIT;
)");
}

TEST(Languages, SqlForOtherServers) {
  check_blocks("mysql.sql", {"tidy", "INSERT INTO t"}, R"(DELIMITER $$
⟦CREATE DEFINER=`root`@`%` PROCEDURE `tidy`()
BEGIN
IF a THEN SELECT 'it\'s'; END IF;
END$$⟧
DELIMITER ;
⟦INSERT INTO t VALUES ('\\', 'a\' ;');⟧
SELECT 1;
)");
  check_blocks(
      "sqlite.sql", {"stamp", "v"},
      "⟦CREATE TRIGGER stamp AFTER\nUPDATE ON t BEGIN\nUPDATE t SET a = t.end;\nEND;⟧\n⟦CREATE VIEW v AS SELECT 1;⟧\n");
  check_blocks("server.sql", {"Orders", "INSERT INTO Orders", "dbo.Add Order"}, R"(SET NOCOUNT ON
⟦IF OBJECT_ID('Orders') IS NULL
CREATE TABLE [dbo].[Orders] (id int)⟧
⟦INSERT INTO Orders
SELECT 1⟧
PRINT 'done'
GO
⟦CREATE PROCEDURE [dbo].[Add Order]
@id int
AS
CREATE TABLE #t (a int);
SELECT 1;⟧
go
)");
  check_blocks("oracle.sql", {"pay", "raise"}, R"(⟦CREATE PACKAGE BODY pay AS
PROCEDURE a IS BEGIN NULL; END;
PROCEDURE b IS BEGIN x := q'[it's]'; END;
END pay;⟧
/
⟦CREATE PROCEDURE raise IS
n NUMBER;
BEGIN
NULL;
END;⟧
SELECT 1 FROM dual;
)");
}

/// "", "warning" or "refused", for replacing the marked text.
std::string verdict_on(std::string_view file, std::string_view marked, std::string replacement) {
  const Marked code(marked);
  const auto problem = check_syntax(language_of(file), code.text, ChangeSet({code.spans[0], std::move(replacement)}));
  return !problem ? "" : problem->warning_only ? "warning" : "refused";
}

TEST(LanguageChecks, RefuseALostHalf) {
  for (const auto& [file, marked] : std::vector<std::pair<std::string_view, std::string_view>>{
           {"a.cs", "class A {\n  void F() {\n    G()⟦;⟧\n  }\n}\n"},
           {"a.cs", "class A {\n#if X\n  int a;\n#endif\n  void F() {\n  ⟦}⟧\n}\n"},
           {"a.rb", "class A\n  def f\n  ⟦end⟧\nend\n"},
           {"a.rb", "class A\n  ⟦def f⟧\n    1\n  end\nend\n"},
           {"a.php", "<?php\nfunction a() {}\nfunction b() {\n  c()⟦;⟧\n  d();\n}\n"},
           {"a.kt", "class A {\n  fun f() {\n    g(\"{\")\n  ⟦}⟧\n}\n"},
           {"a.swift", "func f() {\n  g(1⟦)⟧\n}\n"},
           {"a.css", "a {\n  color: red;\n⟦}⟧\nb {}\n"},
           {"a.yml", "a:\n  b: [1, 2⟦]⟧\nc: ${{ d }}\n"},
           {"a.yml", "a:\n  b: \"{{ x }}⟦\"⟧\n  c: \"d\"\n"},
           {"a.yml", "a:\n  b: 1\n⟦ ⟧ c: 2\n"},
           {"a.yml", "a: [\n  \"b\"⟦,⟧\n  \"c\"\n]\n"},
           {"a.toml", "[a]\nb = \"c⟦\"⟧\n"},
           {"a.vue", "<template></template>\n<script>\nf(1⟦)⟧\n</script>\n"},
           {"a.svelte", "<style>\na {\n⟦}⟧\n</style>\n"},
           {"a.html", "<script>\nf()\n⟦</script>⟧\n<p>Hello there.\n"}}) {
    EXPECT_EQ(verdict_on(file, marked, ""), "refused") << file << "\n" << marked;
  }
}

TEST(LanguageChecks, NameTheLineOfTheFileAndNotOfTheScript) {
  const Marked page("<p>\n<script>\nf()\n⟦g()⟧\n</script>\n");
  EXPECT_EQ(check_syntax(language_of("a.html"), page.text, ChangeSet({page.spans[0], "g(1 2)"}))->line, 4U);
}

TEST(LanguageChecks, OnlyWarnWhereTheGrammarMayBeWrong) {
  EXPECT_EQ(verdict_on("a.kt", "fun f() {\n  ⟦a⟧\n}\n", "when (dynamic.type) { else -> 1 }"), "warning");
  EXPECT_EQ(verdict_on("a.swift", "let a = ⟦1⟧\n", "[~B.self]"), "warning");
  EXPECT_EQ(verdict_on("a.css", "a {\n  ⟦⟧\n}\n", "*zoom: 1;"), "warning");
  EXPECT_EQ(verdict_on("a.yaml", "a:\n⟦⟧  b: 1\n", "{{- if .Values.on }}\n  c: 1\n{{- end }}\n"), "warning");
  EXPECT_EQ(verdict_on("a.html", "<script>\n⟦⟧\n</script>\n", "{% if a %}f(){% endif %}"), "warning");
  EXPECT_EQ(verdict_on("a.html", "<main>\n<div>\n⟦</div>⟧\n</main>\n", ""), "warning");
}

TEST(LanguageChecks, AcceptValidText) {
  for (const auto& [file, code] : std::vector<std::pair<std::string_view, std::string_view>>{
           {"a.cs", "class A<T>(int x) where T : allows ref struct { int[] a = [1, .. b]; }"},
           {"a.cs", "class A {\n  void F() {\n#if X\n    if (a) {\n#else\n    if (b) {\n#endif\n    }\n  }\n}"},
           {"a.rb", "def a = puts \"b\"\nrange.\n  end\ndef f(a,\n  end: 1) = a"},
           {"a.rb", "a = {:$: => :$', :$, => :$\\}"},
           {"a.swift", "func f(_ g: () -> ()) {\n  h((), consume a)\n  return ()\n}"},
           {"a.vue", "<template><Menu.Item>a</Menu.Item></template>"},
           {"a.php", "<?php\n(void) f(clone($a, []), \"$a[class]\");\n__halt_compiler(); )("},
           {"a.php", "<?php class A { function __construct(final public private(set) int $b) {} }"},
           {"a.php", "<?php if ($a): ?>\n<p>{</p>\n<?php endif ?>"},
           {"a.swift", "nonisolated(unsafe) let a = 1\nfunc f(_ a: sending A) throws(E) {}"},
           {"a.css", "@custom-media --a (b: c);\n@media (1px <= width) { a { --b: ; c: url(../d.png) } }"},
           {"a.scss", "a { @include b($c); }"},
           {"a.yml", "a: {{ .Values.a | quote }}-b\nc: @project.version@"},
           {"a.yml", "a:\n  b: 'c\n\t d'\n  e: \"f\n  g\"\n  h: [\n  1,\n  2\n  ]"},
           {"a.toml", "a = {\n  b = 1,\n}\nc = 13:37\nd = \"\\e\\xE9\""},
           {"a.html", "<ul><li>a & b > c<li>{{ d < e }}</ul><br/><script type=text/template><%= a %></script>"},
           {"a.vue", "<template><Input></Input></template><script lang=tsx>let a: 1 = <b/></script>"},
           {"a.svelte", "{#if a < b}<p {c} on:d={() => e}>f</p>{/if}<style lang=less>.a();</style>"}}) {
    for (const std::string& text : as_people_save(std::string(code) + "\n")) {
      const auto problem = check_syntax(language_of(file), "", ChangeSet({{}, text}));
      EXPECT_FALSE(problem) << file << ": " << problem->message << "\n" << text;
    }
  }
}

TEST(LanguageChecks, SurviveWhatTheGrammarsScannersDoNot) {
  const auto times = [](std::size_t count, std::string_view piece) { return join(std::vector(count, piece), ""); };
  const std::string long_yaml = times(40'000, "- a\n");
  EXPECT_TRUE(check_syntax(language_of("a.yml"), long_yaml, ChangeSet({{}, "- b\n"}))->warning_only);
  for (const auto& [file, text] : {std::pair{"a.yml", times(600, "- ") + "a\n"},
                                   {"a.rb", "a = <<" + times(1021, "A") + "\n"},
                                   {"a.rb", "a = <<" + times(300, "A") + "\n"},
                                   {"a.kt", "val a = 1\n@b"},
                                   {"a.html", times(20'000, "<div>\n")}}) {
    EXPECT_FALSE(Outline(file, text).blocks().empty()) << file;
    const auto problem = check_syntax(language_of(file), "", ChangeSet({{}, text}));
    EXPECT_TRUE(!problem || !problem->message.empty()) << file;
  }
}

}  // namespace
}  // namespace stet::outline
