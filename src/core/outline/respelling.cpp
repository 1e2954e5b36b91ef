#include "core/outline/respelling.h"

#include <algorithm>
#include <array>

#include "core/base/regex.h"
#include "core/outline/words.h"
#include "core/text/span.h"

namespace stet::outline {
namespace {

/// The pattern's first group becomes `spelling`, filled up with spaces.
struct Respelling {
  std::string_view languages;
  std::string_view pattern;
  std::string_view spelling;
};

constexpr std::string_view kTypeScripts = "typescript tsx";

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
    {"javascript typescript tsx", R"(\bfrom *["'][^"'\n]*["'] *((?:with|assert) *\{[^{}\n]*\}))", ""},
    {"javascript tsx", "(&)", "|"},                                            // <a href="?a=1&b=2">Q&A</a>
    {"javascript", R"(\s(class|for)=["'{])", "_"},                             // <label for="x">
    {"python", R"(\b(?:class|def|type) +\w+(\[(?:[^\[\]\n]|(?1))*+\]))", ""},  // class A[T = int]
    {"rust", R"(&(raw)\b(?! +(?:const|mut)\b))", "r"},                         // a variable named raw
    {"rust", R"(\b(unsafe) +extern +"[\w-]+" *\{)", ""},
    {"rust", R"(\b(safe) +(?:fn|static)\b)", ""},
    {"rust", R"(\b(try|str)!)", "m"},
    {"go", R"(\b(new)\((?![\[*<]|(?:map|chan|struct|func|interface)\b))", "f"},  // new(1 + 2)
    {"java", R"(\bimport +(module) )", ""},
    {"java", R"(\b(super|this)\()", "f"},                         // after other statements
    {"java", R"(\b(?:instanceof|case) +((?:\w+\.)+)\w+\()", ""},  // case Shape.Circle(var r)
    {"java", R"(\bcase +((?:[\w.]+ _, *)+))", ""},                // case A _, B _
    {"java", R"((@\w+) *\.\.\.)", ""},                            // String @Nullable ... names
    {"json", R"(\d[eE](\+)\d)", "-"},                             // 1e+5
});

}  // namespace

std::optional<std::string> respelled(const Language& language, std::string_view text) {
  std::optional<std::string> result;
  for (const auto& [languages, pattern, spelling] : kRespellings) {
    if (!is_among(language.name, languages)) continue;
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
