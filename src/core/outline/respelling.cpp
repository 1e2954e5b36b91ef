#include "core/outline/respelling.h"

#include <algorithm>
#include <array>

#include "core/base/regex.h"
#include "core/text/span.h"

namespace stet::outline {
namespace {

/// The pattern's first group becomes `spelling`, filled up with spaces.
struct Respelling {
  std::array<Grammar, 3> grammars;  ///< Filled up with None.
  std::string_view pattern;
  std::string_view spelling;
};

constexpr std::array<Grammar, 3> kTypeScripts{Grammar::TypeScript, Grammar::Tsx};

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
    {{Grammar::JavaScript, Grammar::TypeScript, Grammar::Tsx},
     R"(\bfrom *["'][^"'\n]*["'] *((?:with|assert) *\{[^{}\n]*\}))",
     ""},
    {{Grammar::JavaScript, Grammar::Tsx}, "(&)", "|"},                                  // <a href="?a=1&b=2">Q&A</a>
    {{Grammar::JavaScript}, R"(\s(class|for)=["'{])", "_"},                             // <label for="x">
    {{Grammar::Python}, R"(\b(?:class|def|type) +\w+(\[(?:[^\[\]\n]|(?1))*+\]))", ""},  // class A[T = int]
    {{Grammar::Rust}, R"(&(raw)\b(?! +(?:const|mut)\b))", "r"},                         // a variable named raw
    {{Grammar::Rust}, R"(\b(unsafe) +extern +"[\w-]+" *\{)", ""},
    {{Grammar::Rust}, R"(\b(safe) +(?:fn|static)\b)", ""},
    {{Grammar::Rust}, R"(\b(try|str)!)", "m"},
    {{Grammar::Go}, R"(\b(new)\((?![\[*<]|(?:map|chan|struct|func|interface)\b))", "f"},  // new(1 + 2)
    {{Grammar::Java}, R"(\bimport +(module) )", ""},
    {{Grammar::Java}, R"(\b(super|this)\()", "f"},                         // after other statements
    {{Grammar::Java}, R"(\b(?:instanceof|case) +((?:\w+\.)+)\w+\()", ""},  // case Shape.Circle(var r)
    {{Grammar::Java}, R"(\bcase +((?:[\w.]+ _, *)+))", ""},                // case A _, B _
    {{Grammar::Java}, R"((@\w+) *\.\.\.)", ""},                            // String @Nullable ... names
    {{Grammar::Json}, R"(\d[eE](\+)\d)", "-"},                             // 1e+5
});

}  // namespace

std::optional<std::string> respelled(const Language& language, std::string_view text) {
  if (language.traits.grammar == Grammar::None) return std::nullopt;
  std::optional<std::string> result;
  for (const auto& [grammars, pattern, spelling] : kRespellings) {
    if (std::ranges::count(grammars, language.traits.grammar) == 0) continue;
    for (const RegexMatch& match : Regex(pattern).search_all(text)) {
      if (!result) result.emplace(text);
      const Span span = span_of(match[1], text);
      result->replace(span.begin, span.size(), span.size(), ' ');
      result->replace(span.begin, spelling.size(), spelling);
    }
  }
  return result;
}

}  // namespace stet::outline
