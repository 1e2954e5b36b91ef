#include "jobs/edit/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/language.h"
#include "core/text/span.h"

namespace stet::edit {
namespace {

/// Lower case, without quoted text, whose words are not the request's own.
std::string own_words(std::string_view message) {
  static const Regex quoted(R"re("[^"]*"|`[^`]*`|“[^”]*”|(?<!\w)'[^']*'(?!\w))re");
  std::string words;
  std::size_t done = 0;
  for (const auto& match : quoted.search_all(message)) {
    const Span span = span_of(match[0], message);
    words.append(message.substr(done, span.begin - done)).append("x");
    done = span.end;
  }
  return to_lower(trim(words.append(message.substr(done))));
}

std::string_view without_lead_in(std::string_view words) {
  static const Regex lead_in(
      R"(^(?:(?:please|pls|kindly|now|also|then|next|and|but|so|ok|okay|hey|however|actually|just|maybe|let['’]?s|)"
      R"((?:can|could|would|will) (?:you|we)|i(?: want|['’]d like| would like| need)(?: you)? to|go ahead and|)"
      R"(how about|what about|what if (?:we|you)|why not|why don['’]t (?:you|we))\b[\s,:]*)+)");
  const auto match = lead_in.search(words);
  return match ? words.substr(match->front().size()) : words;
}

bool asks_a_question(std::string_view words) {
  static const Regex opening(R"(^(?:how|what|why|where|which|who|explain|describe|tell me|is|are|does|did|was|were)\b|)"
                             R"(^(?:when|do|can|could|should|would|will|has|have)\b[^,]*\?$)");
  return opening.search(words).has_value();
}

/// What a clause that begins with a known verb asks for.
std::optional<RequestType> type_of_verb(std::string_view clause) {
  static const Regex anew(R"(^(?:start (?:over|again|afresh|from scratch))\b)");
  static const Regex deleting(R"(^(?:remov(?:e|ing)|delet(?:e|ing)|drop|erase|eliminate|clear(?! up)|strip|)"
                              R"(get rid of|(?:take|cut|rip) out|take .* out$)\b)");
  static const Regex adding(
      R"(^(?:add(?:ing)?|create|build|generate|include|insert|append|prepend|write|introduce|bring in|put in|)"
      R"((?:make|give)(?: me| us)? (?:an?|another|some)(?! (?:change|copy|edit|fix|tweak)s?\b))\b)");
  static const Regex changing(
      R"(^(?:make|change|adjust|tweak|fix|update|modify|edit|alter|convert|replace|rename|rewrite|move|set|use|)"
      R"(swap|switch|turn|lower|raise|reduce|increase|decrease|simplify|shorten|refactor|speed|slow|call|wrap)\b)");
  if (anew.search(clause)) return RequestType::New;
  if (deleting.search(clause)) return RequestType::Delete;
  if (adding.search(clause)) return RequestType::Add;
  if (changing.search(clause)) return RequestType::Modify;
  return std::nullopt;
}

/// Clauses that ask for different things make a modification.
std::optional<RequestType> type_of_clauses(std::string_view words) {
  static const Regex clause_break(R"((?:[,;:.!?]|\s(?:-|–|—|and|then|but))\s+)");
  auto type = type_of_verb(words);
  for (const auto& gap : clause_break.search_all(words)) {
    const auto next = type_of_verb(without_lead_in(words.substr(span_of(gap[0], words).end)));
    if (type && next && type != next && type != RequestType::New) return RequestType::Modify;
    if (!type) type = next;
  }
  return type;
}

/// Matches a request to remove, shorten or rewrite `object`, alone or in a list, where no further noun follows it.
Regex cutting(std::string_view object) {
  return Regex(fmt::format(
      R"(\b(?:remove|delete|drop|erase|clear|empty|wipe|get rid of|(?:take|cut|rip) out|cut|trim|shorten|condense|)"
      R"(summari[sz]e|simplify|rewrite|replace|stub out)\s+(?:(?:(?!\b(?:from|in|of)\s)[^.;])*?(?:,|\sand)\s+)?)"
      R"((?:{})(?=\s*(?:$|[.,;:!](?:\s|$))|\s+(?:-|and|from|in|to|into|down|with|as|so|by|but|except|because|)"
      R"(entirely|completely|altogether|please)\s*?(?:\s|[.!]?$)))",
      object));
}

}  // namespace

bool Request::has(std::string_view name) const {
  return std::ranges::count(files, name, &Snapshot::name) + std::ranges::count(context, name, &Snapshot::name) > 0;
}

std::optional<RequestType> request_type_named(std::string_view name) {
  const auto* found =
      std::ranges::find_if(kNamesOf<RequestType>, [&](auto known) { return equals_ignoring_case(known, trim(name)); });
  if (found == kNamesOf<RequestType>.end()) return std::nullopt;
  return static_cast<RequestType>(found - kNamesOf<RequestType>.begin());
}

std::string name_for_language(std::string_view language) {
  const auto* known = outline::language_named(language.empty() ? "strudel" : language);
  if (known == nullptr || known->extensions.empty()) return "editor";
  return "editor." + std::string(split(known->extensions, ' ').front());
}

RequestType classify(std::string_view message, bool text_is_empty) {
  const std::string all_words = own_words(message);
  const std::string_view words = without_lead_in(all_words);
  if (asks_a_question(words)) {
    // "Why is it so loud? Lower it." asks for a change.
    const auto mark = words.find("? ");
    const auto order = mark == std::string_view::npos ? std::nullopt : type_of_clauses(words.substr(mark));
    if (!order) return RequestType::Question;
    return text_is_empty ? RequestType::New : *order;
  }
  if (text_is_empty) return RequestType::New;
  return type_of_clauses(words).value_or(RequestType::Modify);
}

bool presumes_text(std::string_view message) {
  static const Regex reworking(
      R"(^(?:$|(?:change|fix|update|rename|replace|rewrite|move|refactor|make (?:it|the))\b))");
  const RequestType type = classify(message, false);
  return type == RequestType::Delete || type == RequestType::Question ||
         reworking.search(without_lead_in(own_words(message)));
}

bool is_broad(std::string_view message) {
  static const Regex broad(R"(\b(?:(?<!at )all|every|each|everything|everywhere|throughout)\b)");
  return broad.search(own_words(message)) || covers_whole(message);
}

bool covers_whole(std::string_view message) {
  static const Regex whole(
      R"((?(DEFINE)(?<text>(?:file|document|doc|text|page|readme|guide|article|song|track|\S+\.\w+)s?\b(?!['’]))))"
      R"(\b(?:whole|entire) (?&text)|^(?:translate|proof-?read|spell-?check|copy-?edit))"
      R"((?:\W*$| (?:it|this|everything)(?:\W*$| (?:in)?to | for )| (?:in)?to | (?:the |this |these )?(?&text))|)"
      R"(^(?:fix|correct) (?:all )?(?:the |any )?(?:typos|spelling|grammar)(?: and \w+)?(?:\W*$| in (?:the |this )?(?&text)))");
  return whole.search(without_lead_in(own_words(message))).has_value();
}

bool spans_project(std::string_view message) {
  static const Regex spanning(R"(\b(?:everywhere|(?:all|every|each) (?:\S+ )?files?|)"
                              R"((?:whole|entire|across the|throughout the) (?:project|repo\w*|code ?base))\b|)"
                              R"(^\w+ (?:all|every) (?!.*\b(?:in|from|of|on) (?:the|this) ))");
  return spanning.search(without_lead_in(own_words(message))).has_value();
}

std::optional<std::string> renamed_in(std::string_view message) {
  static const Regex renaming(
      R"re((?i)(?(DEFINE)(?<kind>function|method|class|type|interface|constant|variable|field|property|helper)))re"
      R"re(^\s*(?:(?:please|now|also|can|could|you|let.?s),? )*rename (?:the )?(?:(?:\w+ )?(?&kind) )?[`'"]?([\w$]+(?:(?:\.|::)[\w$]+)*)(?:\(\))?[`'"]?)re"
      R"re((?: (?&kind))? (?:to|as|into|->|→) \S++(?! (?:in|inside|within) (?!all|every|the (?:whole|entire|project))))re");
  const auto match = renaming.search(message);
  return match ? std::optional(std::string((*match)[2])) : std::nullopt;
}

bool asks_to_cut_most(std::string_view message) {
  static const Regex sweeping(
      R"(\b(?:start (?:over|again|afresh)|from scratch|(?:keep|leave) (?:only|just)|only keep|)"
      R"((?:everything|all)(?: \S+)? (?:but|except|apart from|other than)|)"
      R"(make (?:it|this|the (?:file|document|doc|text)) (?:much |far |a lot )?(?:shorter|more concise|minimal))\b|)"
      R"(^(?:summari[sz]e|condense|shorten|simplify|rewrite)\W*$)");
  static const Regex of_the_whole = cutting(
      R"((?:everything|it all|all of it|(?:all |all of )?(?:the|this|its) (?:whole |entire )?)"
      R"((?:file|document|doc|text|page|song|track|code|contents?|thing))(?! (?:in|from) (?!(?:the|this) (?:file|doc)))|)"
      R"((?:(?<=shorten |condense |summarise |summarize |simplify |rewrite |cut |trim )(?:it|this)))");
  const std::string words = own_words(message);
  return sweeping.search(without_lead_in(words)) || of_the_whole.search(words);
}

bool asks_to_cut(std::string_view message, std::string_view name) {
  constexpr std::string_view kKinds =
      "(?:sub)?sections?|chapter|part|table|list|class|functions?|methods?|module|key|pattern|block|file";
  std::string escaped;
  for (const char c : to_lower(name)) escaped.append(is_alnum(c) || !is_ascii(c) ? "" : "\\").append(1, c);
  const std::string object = fmt::format(
      R"((?:the\s+)?(?:(?:whole|entire|old|unused)\s+)?(?:(?:{0})\s+)?["'`“]?#*\s?{1}(?:\(\))?["'`”]?(?:\s+(?:{0}))?)",
      kKinds, escaped);
  return cutting(object).search(to_lower(trim(message))).has_value();
}

}  // namespace stet::edit
