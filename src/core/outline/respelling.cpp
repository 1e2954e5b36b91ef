#include "core/outline/respelling.h"

#include <algorithm>
#include <array>

#include "core/base/regex.h"
#include "core/outline/grammars.h"
#include "core/outline/syntax_tree.h"
#include "core/text/span.h"

namespace stet::outline {
namespace {

using namespace grammars;

/// The pattern's last group becomes `spelling`, filled up with spaces.
struct Respelling {
  std::array<const Grammar*, 3> applies_to;  ///< Filled up with nulls.
  std::string_view pattern;
  std::string_view spelling;
};

constexpr std::array<const Grammar*, 3> kTypeScripts{&kTypeScript, &kTsx};

constexpr auto kRespellings = std::to_array<Respelling>({
    {kTypeScripts, R"(\b(import\( *["'][^"'\n]*["'] *\)))", "_"},          // import("x").T<U>
    {kTypeScripts, R"(\bexport +(type) *\*)", ""},                         // export type * from "x"
    {kTypeScripts, R"([<,/]\s*(in out|in|out) +[A-Z])", ""},               // interface A<in T>
    {kTypeScripts, R"(\bexport (default function ?)[(<])", "function _"},  // export default function (): T;
    {kTypeScripts, R"((?m)^[ \t]+(global) *\{)", ""},                      // declare module "x" { global {
    {kTypeScripts, R"((?m)^[ \t]*(abstract|in|instanceof)\??:)", "_"},     // a keyword as a property
    {kTypeScripts, R"(\](\? +):)", ""},                                    // [K in T]? : U
    {kTypeScripts, R"([\w)](<(?:=>|[^`<>]|(?1))*+>)`)", ""},               // sql<Row>`...`
    {kTypeScripts, R"(\b(accessor) +[#\w])", ""},
    {kTypeScripts, R"(\bimport +(defer) +\*)", ""},
    {{&kJavaScript, &kTypeScript, &kTsx}, R"(\bfrom *["'][^"'\n]*["'] *((?:with|assert) *\{[^{}\n]*\}))", ""},
    {{&kJavaScript, &kTsx}, "(&)", "|"},                                         // <a href="?a=1&b=2">Q&A</a>
    {{&kJavaScript}, R"(\s(class|for)=["'{])", "_"},                             // <label for="x">
    {{&kPython}, R"(\b(?:class|def|type) +\w+(\[(?:[^\[\]\n]|(?1))*+\]))", ""},  // class A[T = int]
    {{&kRust}, R"(&(raw)\b(?! +(?:const|mut)\b))", "r"},                         // a variable named raw
    {{&kRust}, R"(\b(unsafe) +extern +"[\w-]+" *\{)", ""},
    {{&kRust}, R"(\b(safe) +(?:fn|static)\b)", ""},
    {{&kRust}, R"(\b(try|str)!)", "m"},
    {{&kGo}, R"(\b(new)\((?![\[*<]|(?:map|chan|struct|func|interface)\b))", "f"},  // new(1 + 2)
    {{&kJava}, R"(\bimport +(module) )", ""},
    {{&kJava}, R"(\b(super|this)\()", "f"},                         // after other statements
    {{&kJava}, R"(\b(?:instanceof|case) +((?:\w+\.)+)\w+\()", ""},  // case Shape.Circle(var r)
    {{&kJava}, R"(\bcase +((?:[\w.]+ _, *)+))", ""},                // case A _, B _
    {{&kJava}, R"((@\w+) *\.\.\.)", ""},                            // String @Nullable ... names
    {{&kJson}, R"(\d[eE](\+)\d)", "-"},                             // 1e+5
    // `#if` may stand anywhere, so only the first branch is read.
    {{&kCSharp}, R"((?m)^[ \t]*(# *el(?:se|if)\b.*+(?:\n(?![ \t]*# *(?:end)?if\b).*+)*+)\n[ \t]*# *endif)", ""},
    {{&kCSharp, &kSwift}, R"((?m)^[ \t]*(# *(?:if|elseif|elif|else|endif)\b[^\r\n]*))", ""},
    {{&kCSharp}, R"(\b(allows ref) struct\b)", ""},
    {{&kPhp}, R"(\b(clone) *\()", "f"},  // clone($a, [...])
    {{&kPhp}, R"((?m)^[ \t]*(\(void\)))", ""},
    {{&kPhp}, R"(\b((?:public|protected|private)\(set\)))", ""},  // in a constructor
    {{&kPhp}, R"([(,]\s*(final) )", ""},
    {{&kPhp}, R"(\$\w+\[(class)\])", "_"},  // "$a[class]"
    {{&kPhp}, R"((?s)\b__halt_compiler\(\);(.+))", ""},
    {{&kRuby}, R"(\bdef [\w.?!]+(?:\([^()\n]*\))? = ([\w.]+[?!]?) +["':\w@])", ""},              // def a = puts "b"
    {{&kRuby}, R"(:(\$(?:[^\w\s-]|-\w)))", "a"},                                                 // :$'
    {{&kSwift}, R"((?m)(?:\breturn |= |[(,:] ?|^[ \t]*)(\(\))(?! *(?:->|async|throws)))", "0"},  // () as a value
    {{&kSwift}, R"(\b(consume|copy|isolated) (?!in\b)[a-z])", ""},
    {{&kSwift}, R"((@_\w+)(?![\w(]))", ""},
    {{&kSwift}, R"(\b(nonisolated\(\w+\)|sending(?= )))", ""},
    {{&kSwift}, R"(\bthrows(\([\w. ]+\)))", ""},
    {{&kSwift}, R"(\b(?:func|struct) (`[^`\n]* [^`\n]*`))", "f"},
    {{&kCss}, R"re(\burl\(([^()"'\s]+)\))re", "a"},          // url(../a.png)
    {{&kCss}, R"((?:--[\w-]+|filter):([^;{}]+)[;}])", "a"},  // any tokens, or none
    {{&kCss}, R"(@(?!media|keyframes|import|charset|namespace|supports|scope)[\w-]++( [^;{}]+))", ""},
    {{&kCss}, R"(@(?:media|supports|import)\b([^;{}]{2,}+))", " a"},
    // A template's values.
    {{&kYaml, &kToml}, R"((?<!\$)(\{\{[^{}\n]*+\}\}))", "1"},
    {{&kYaml}, R"([:-] +(@[\w.-]+@))", "1"},
    // The common parsers let a string or a list go on in any column.
    {{&kYaml}, R"((?m)[:-] +('(?:[^'\n]|'')*+\n(?:[^']|'')*+')[ \t]*(?:#.*)?\r?$)", "1"},
    {{&kYaml}, R"((?m)[:-] +("(?:[^"\\\n]|\\.)*+\\?\n(?:[^"\\]|\\[\s\S])*+")[ \t]*(?:#.*)?\r?$)", "1"},
    {{&kYaml},
     R"((?m)^([ -]*+)[^\n:]*+: +(?=[\[{].*+\n(?:\1 .*+\n)*+[ \t]*[^\s\]}])([\[{](?:[^\[\]{}]++|(?2))*+[\]}]))",
     "1"},
    // TOML 1.1.
    {{&kToml},
     R"(= *(?=\{[^\r\n]*+(?<!\})\r?\n|\{.*, *\})(\{(?:[^{}"']++|"(?:[^"\\]|\\.)*+"|'[^']*+'|(?1))*+\}))",
     "1"},
    {{&kToml}, R"([=\[,] *((?:\d{4}-\d\d-\d\d[Tt ])?\d\d:\d\d(?:[Zz]|[+-]\d\d:\d\d)?)(?![\d:]))", "1"},
    {{&kToml}, R"((?<!\\)(?:\\\\)*+(\\)(?:[ex]|[ \t]+\r?\n))", ""},
});

}  // namespace

std::optional<std::string> respelled(const Language& language, std::string_view text) {
  if (language.traits.grammar == nullptr) return std::nullopt;
  const std::string converted = with_lone_cr_as_lf(text);
  if (!converted.empty()) text = converted;
  std::optional<std::string> result;
  for (const auto& [applies_to, pattern, spelling] : kRespellings) {
    if (std::ranges::count(applies_to, language.traits.grammar) == 0) continue;
    for (const RegexMatch& match : Regex(pattern).search_all(text)) {
      if (!result) result.emplace(text);
      const Span span = span_of(match.back(), text);
      result->replace(span.begin, span.size(), span.size(), ' ');
      result->replace(span.begin, spelling.size(), spelling);
    }
  }
  return result;
}

}  // namespace stet::outline
