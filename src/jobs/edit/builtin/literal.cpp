#include "jobs/edit/builtin/literal.h"

#include <algorithm>
#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/text/span.h"

namespace stet::edit {
namespace {

using Action = LiteralRequest::Action;
using Readings = std::vector<LiteralRequest>;
using Halves = std::pair<std::string_view, std::string_view>;

constexpr std::size_t kMostBareWords = 5;
constexpr std::size_t kMostSplits = 16;

/// The first group that took part in the match.
std::optional<std::string_view> captured(const Regex& pattern, std::string_view text) {
  const auto match = pattern.search(text);
  if (!match) return std::nullopt;
  const auto group = std::find_if(match->begin() + 1, match->end(), [](auto part) { return part.data() != nullptr; });
  return group == match->end() ? std::string_view() : *group;
}

std::optional<std::string_view> inside_quotes(std::string_view text) {
  static const Regex quoted(R"re(^(?:"([^"]*)"|'((?:[^']|(?<=\w)'(?=\w))*)'|`([^`]*)`|“([^”]*)”|‘(.*)’)$)re");
  return captured(quoted, text);
}

/// Each way to cut `text` at a separator, from the left.
std::vector<Halves> splits_at(const Regex& separator, std::string_view text) {
  std::vector<Halves> splits;
  for (const auto& match : separator.search_all(text)) {
    const Span gap = span_of(match[0], text);
    if (splits.size() < kMostSplits) splits.emplace_back(text.substr(0, gap.begin), text.substr(gap.end));
  }
  return splits;
}

/// Quoted text, or a few bare words that neither describe something nor go on to another wish.
std::optional<std::string> spelled_out(std::string_view words) {
  if (const auto quoted = inside_quotes(words)) return std::string(*quoted);
  static const Regex describing(
      R"(^(?:the|an?|this|that|these|those|it|its|my|our|some|something|everything|all|be|use|make|have|say|sound|)"
      R"(more|less|nothing|(?:upper|lower|title|camel|snake)[ _-]?case)(?:\s|$)|[,;]\s|^["'`“]|["'`”]$|)"
      R"(\s\(|\s(?:too|also|again|as well|now|here|globally|thanks|please)[.!]?$|)"
      R"(\s(?:and|or|but|then|so|because|except|unless|if|when|where|only|in|inside|within|under|on|for|instead)(?:\s|$))");
  if (words.empty() || split(words, ' ').size() > kMostBareWords || describing.search(words)) return std::nullopt;
  return std::string(words);
}

std::string block_name(std::string_view words) { return std::string(inside_quotes(words).value_or(words)); }

/// The name in "the Redis Cache section" or "section Redis Cache".
std::optional<std::string> section_name(std::string_view words) {
  static const Regex section(R"((?i)^(?:the\s+)?(?:(.+?)\s+(?:sub)?(?:section|heading)|)"
                             R"((?:sub)?(?:section|heading)\s+(?:called\s+|named\s+|titled\s+)?(.+))$)");
  const auto name = captured(section, words);
  return name ? std::optional(block_name(*name)) : std::nullopt;
}

/// A block, with or without a word for its kind.
std::string place_name(std::string_view words) {
  static const Regex place(R"((?i)^(?:the\s+)?(?:(.+?)\s+(?:function|method|class|block)|)"
                           R"((?:function|method|class|block|lines?)\s+(.+)|(.+))$)");
  return section_name(words).value_or(block_name(captured(place, words).value_or(words)));
}

std::string_view without_whole_file(std::string_view words) {
  static const Regex whole(R"((?i)\s+(?:everywhere|throughout|(?:in|from|of|throughout|across)\s+(?:the|this)\s+)"
                           R"((?:whole\s+|entire\s+|design\s+)?(?:file|document|doc|text))$)");
  const auto match = whole.search(words);
  return match ? words.substr(0, words.size() - match->front().size()) : words;
}

std::optional<std::string> text_to_find(std::string_view words) {
  static const Regex lead(R"((?i)^(?:(?:all|every|each)\s+(?:(?:occurrences?|instances?|mentions?|uses?)\s+of\s+)?)?)"
                          R"((?:the\s+(?:word|text|string|name|phrase)\s+)?(.+)$)");
  auto text = spelled_out(captured(lead, words).value_or(words));
  return text && !text->empty() ? text : std::nullopt;
}

/// `words` as what comes before "in BLOCK" and that block; last, as a whole with no block.
std::vector<std::pair<std::string_view, std::string>> scoped(std::string_view words) {
  static const Regex within(R"((?i)\s+(?:in|inside|within|under|from|on)\s+)");
  std::vector<std::pair<std::string_view, std::string>> ways;
  for (const auto& [head, place] : splits_at(within, words)) ways.emplace_back(head, place_name(place));
  ways.emplace_back(words, "");
  return ways;
}

void read_replacement(std::string_view words, Readings& readings) {
  static const Regex becomes(R"((?i)\s+(?:to|with|into|by|->|→)\s+)");
  auto splits = splits_at(becomes, words);
  std::ranges::reverse(splits);
  for (const auto& [before, after] : splits) {
    for (const auto& [old_words, early_block] : scoped(before)) {
      for (const auto& [new_words, block] : scoped(after)) {
        const auto find = text_to_find(old_words);
        const auto text = spelled_out(new_words);
        if (find && text && (block.empty() || early_block.empty())) {
          readings.push_back({Action::Replace, early_block + block, *find, *text});
        }
      }
    }
  }
}

void read_renaming(std::string_view words, Readings& readings) {
  static const Regex becomes(R"((?i)\s+(?:to|as)\s+)");
  static const Regex goes_on(R"(\s(?:and|then)\s+(?:add|change|delete|make|move|remove|rename|replace|update)\s)");
  static const Regex describes(R"(^(?:an?|something|be|make|match|reflect|say|sound|more|less|)"
                               R"((?:upper|lower|title|sentence)[ -]?case)(?:\s|$))");
  for (const auto& [before, after] : splits_at(becomes, words)) {
    const auto section = section_name(before);
    if (section && (inside_quotes(after) || !(goes_on.search(after) || describes.search(after)))) {
      readings.push_back({Action::Rename, *section, "", block_name(after)});
    }
  }
}

void read_removal(std::string_view words, Readings& readings) {
  for (const auto& [head, block] : scoped(words)) {
    const auto text = inside_quotes(head);
    if (text && !text->empty()) readings.push_back({Action::Replace, block, std::string(*text), ""});
  }
  if (const auto section = section_name(words)) readings.push_back({Action::Remove, *section});
}

void read_move(std::string_view words, Readings& readings) {
  static const Regex after(R"((?i)\s+(?:to\s+)?(?:just\s+|right\s+)?(?:after|below)\s+)");
  static const Regex before(R"((?i)\s+(?:to\s+)?(?:just\s+|right\s+)?(?:before|above)\s+)");
  static const Regex to_end(R"((?i)^(.+?)\s+to\s+the\s+(?:end|bottom)$)");
  if (const auto moved = captured(to_end, words)) readings.push_back({Action::MoveAfter, place_name(*moved)});
  for (const auto& [moved, other] : splits_at(after, words)) {
    readings.push_back({Action::MoveAfter, place_name(moved), "", place_name(other)});
  }
  for (const auto& [moved, other] : splits_at(before, words)) {
    readings.push_back({Action::MoveBefore, place_name(moved), "", place_name(other)});
  }
}

void read_addition(std::string_view words, Readings& readings) {
  static const Regex to(R"((?i)\s+(?:to|at)\s+(?:the\s+end\s+of\s+)?)");
  static const Regex lead(R"((?is)^(?:(?:the|this)\s+(?:text|line|sentence|paragraph)\s+)?(.+)$)");
  for (const auto& [what, place] : splits_at(to, words)) {
    const auto text = inside_quotes(captured(lead, what).value_or(what));
    if (text && !is_blank(*text)) readings.push_back({Action::Append, place_name(place), "", std::string(*text)});
  }
}

/// "Add this text to the Notes section: ...", where all after the colon is kept as it is.
void read_addition_after_colon(std::string_view message, Readings& readings) {
  static const Regex form(R"((?is)^(?:please\s+)?(?:add|append)\s+(?:(?:this|the\s+following)\s+)"
                          R"((?:text\s+|line\s+|sentence\s+|paragraph\s+)?)?to\s+(?:the\s+end\s+of\s+)?(.+)$)");
  static const Regex colon(R"(:\s+)");
  for (const auto& [place, text] : splits_at(colon, captured(form, message).value_or(""))) {
    readings.push_back({Action::Append, place_name(place), "", block_name(text)});
  }
}

}  // namespace

std::vector<LiteralRequest> literal_readings(std::string_view message) {
  static const Regex order(R"((?is)^(?:please,?\s+)?(?:in\s+(.+?),\s+)?)"
                           R"((change|replace|rename|remove|delete|drop|move|add|append)\s+(.+?)(?:,?\s+please)?\.?$)");
  Readings readings;
  read_addition_after_colon(trim(message), readings);
  const auto match = order.search(trim(message));
  if (!match) return readings;
  const std::string verb = to_lower((*match)[2]);
  const std::string_view words = without_whole_file((*match)[3]);
  if (verb == "rename") read_renaming(words, readings);
  if (verb == "change" || verb == "replace" || verb == "rename") read_replacement(words, readings);
  if (verb == "remove" || verb == "delete" || verb == "drop") read_removal(words, readings);
  if (verb == "move") read_move(words, readings);
  if (verb == "add" || verb == "append") read_addition(words, readings);
  if (const auto place = (*match)[1]; !place.empty()) {
    std::erase_if(readings, [](const auto& reading) { return !reading.block.empty(); });
    for (auto& reading : readings) reading.block = place_name(place);
  }
  return readings;
}

std::optional<LiteralRequest> replaced_everywhere(std::string_view message) {
  const Readings readings = literal_readings(message);
  const bool is_one =
      readings.size() == 1 && readings.front().action == Action::Replace && readings.front().block.empty();
  return is_one ? std::optional(readings.front()) : std::nullopt;
}

}  // namespace stet::edit
