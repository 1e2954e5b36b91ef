#include "jobs/edit/generate/remarks.h"

#include "core/base/regex.h"
#include "core/base/strings.h"

namespace stet::edit {

Remark remark_in(std::string_view words) {
  using enum Remark::Kind;
  static const Regex label(R"((?m)^\W*(?:(NO CHANGES?)|QUESTION)\b[*_]*[:.]?[*_]*\s*)");
  static const Regex asking(
      R"((?im)\?[*_"')]*\s*$|\? \p{Lu}|\bI(?:['’]d| would| will| also)? need\b|)"
      R"(\b(?:can ?not|can['’]t|don['’]t|do not) (?:see|have access)|\bplease (?:provide|show|share))");
  static const Regex content(R"((?i)\bnothing (?:\w+ ){0,2}?to (?:be )?(?:change|do|fix|correct)|\bnothing needs\b|)"
                             R"(\bno (?:changes?|edits?) (?:is |are )?(?:needed|necessary|required))");
  words = trim(words);
  if (const auto match = label.search(words)) {
    const std::string rest(words.substr(match->front().data() + match->front().size() - words.data()));
    if (!(*match)[1].empty()) return {NothingToChange, rest};
    if (!rest.empty()) return {Question, rest};
  }
  if (words.contains("```") || words.starts_with('{')) return {};
  if (asking.search(words)) return {Question, std::string(words)};
  return content.search(words) ? Remark{NothingToChange, std::string(words)} : Remark{};
}

std::string admitted_gap(std::string_view words) {
  static const Regex label(R"(\bUNFINISHED\b[*_]*:[*_]*\s*(\S.*))");
  const auto match = label.search(words);
  return match ? std::string((*match)[1]) : "";
}

}  // namespace stet::edit
