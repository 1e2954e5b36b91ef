#include "jobs/edit/plan/typed_deletion.h"

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/text/lines.h"

namespace stet::edit {
namespace {

constexpr std::string_view kPartsOfALine = "argument arg parameter param word sentence clause phrase";
/// Each of these is the whole of a block that has one line.
constexpr std::string_view kPartsOfABlock =
    "line statement call comment docstring decorator annotation import variable attribute field key property option "
    "flag method branch case check loop item bullet row column paragraph link example table";

/// Whether `words` are the name of a part and no more: "the timeout argument", but not "the argument is settled".
bool names_a_part(std::string_view words, const outline::Block* block, bool has_several_lines) {
  static const Regex phrase(R"((?i)^(?:the|its|this|that|these|those|all|any|both)\s+(?:\S+\s+){0,3}?)"
                            R"(([a-z]+?)(?:(?<=ch)es|s)?(?:\s+(?:about|from|in|of|on|for)\s.*)?\.?$)");
  const auto match = phrase.search(words);
  if (!match) return false;
  const std::string noun = to_lower((*match)[1]);
  if (is_among(noun, kPartsOfALine)) return true;
  const bool is_the_block = block != nullptr && (noun == name_of(block->kind) || noun == to_lower(block->title));
  return has_several_lines && !is_the_block && is_among(noun, kPartsOfABlock);
}

/// Whether `words` quote some of `text` that is neither all of it nor its name.
bool quotes_a_part(std::string_view words, const outline::Block* block, std::string_view text) {
  static const Regex quoted(R"re(^(?|"(.+)"|'(.+)'|`(.+)`|“(.+)”)\.?$)re");
  const auto match = quoted.search(words);
  return match && (*match)[1] != text && (block == nullptr || (*match)[1] != block->title);
}

}  // namespace

bool is_put_off(const fence::Mark& mark) {
  static const Regex later(R"((?i)^(?:(?:remove|delete|drop)(?: it| this| me)?\s+)?(?:but\s+)?(?:only\s+)?)"
                           R"((?:when|once|after|before|if|unless|as soon as|later|not (?:yet|until|before))\b)");
  return mark.directive == fence::Directive::Delete && later.search(mark.reason);
}

fence::Mark narrowed_to_its_reason(fence::Mark mark, const Source& source) {
  static const Regex order(
      R"((?i)^(only\s+|just\s+)?(?:(?:remove|delete|drop)\s+)?(only\s+|just\s+)?(.+?)(\s+only)?$)");
  static const Regex sparing(R"((?i)\b(?:except|apart from|(?:but|and) (?:keep|leave))\b|(?:^|[,;] )(?:keep|leave) |)"
                             R"(\b(?:but not|all but|everything but)\b)");
  static const Regex thing(R"((?i)^(?:(?:the|its|these|those)\s|["'`“]))");
  const auto match = mark.directive == fence::Directive::Delete ? order.search(mark.reason) : std::nullopt;
  if (!match) return mark;
  const std::string words((*match)[3]);
  const std::string_view text = trim(Span{mark.comment.end, std::max(mark.comment.end, mark.span.end)}.in(source.text));
  const auto* block = source.outline().starting_from(LineIndex(source.text).line_of(mark.comment.begin) + 1);
  const bool says_only = !(*match)[1].empty() || !(*match)[2].empty() || !(*match)[4].empty();
  const bool is_part = (says_only && thing.search(words)) || quotes_a_part(words, block, text) ||
                       names_a_part(words, block, split_lines(text).size() > 1);
  if (!is_part && !sparing.search(mark.reason)) return mark;
  mark.directive = fence::Directive::Modify;
  mark.reason = is_part ? "remove " + words : "remove this: " + mark.reason;
  return mark;
}

}  // namespace stet::edit
