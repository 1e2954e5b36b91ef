#include "jobs/gadfly/critic/references.h"

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/documents/format.h"
#include "core/outline/language.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::gadfly {
namespace {

/// Site generators differ in what they make of a heading's spaces and signs, and of its letters outside ASCII.
std::string letters_of(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    if (is_alpha(c)) letters += to_lower(c);
  }
  return letters;
}

}  // namespace

void References::add(const outline::ProseBlock& block, const std::vector<Sentence>& sentences) {
  using Kind = outline::ProseBlock::Kind;
  const std::string_view text = note_.text;
  if (block.kind == Kind::Heading) headings_.push_back(line_around(text, block.span.begin).in(text));
  if (block.kind == Kind::TableCell && !in_table_) ++tables_;
  in_table_ = block.kind == Kind::TableCell;
  for (const outline::ProseRun& run : block.runs) {
    if (run.kind == outline::ProseRun::Kind::Link && text.substr(run.span.end).starts_with("](#"))
      links_.push_back(run.span);
  }
  for (const Sentence sentence : sentences) {
    for (std::size_t at = 1; at < sentence.size(); ++at) {
      if (sentence[at].is(shape::kNumber)) add_mention(sentence, at);
    }
  }
}

void References::add_mention(Sentence sentence, std::size_t at) {
  const std::size_t first = at - (at > 1 && is_among(sentence[at - 1].text, ". ~") ? 2 : 1);
  const std::string word = to_lower(sentence[first].text);
  if (!is_among(word, "section sec § figure fig table") || sentence[at].is(shape::kCited | shape::kLink)) return;
  // Another work's: "section 3 of the Act", "RFC 822, section 5", "(Smith 2019, Table 2)".
  if (std::ranges::any_of(sentence.first(first), [](const Token& token) { return token.is(shape::kYear); })) return;
  if (first > 0) {
    const Token& before = sentence[first - (first > 1 && is_among(sentence[first - 1].text, ", (") ? 2 : 1)];
    const bool numbers_a_work = before.is(shape::kNumber) && before.text.size() > 2 && !before.text.contains('.');
    const bool owns = before.text.ends_with("'s") || before.text.ends_with("’s") ||
                      is_among(to_lower(before.text), "its their his her under");
    if (numbers_a_work || owns || before.is(shape::kName | shape::kCode | shape::kLink)) return;
  }
  if (at + 2 < sentence.size() && is_among(sentence[at + 1].text, "of in from") && sentence[at + 2].text != "this")
    return;
  const Target target = word[0] == 'f' ? Target::Figure : word[0] == 't' ? Target::Table : Target::Section;
  const std::string_view number = sentence[at].text.substr(0, sentence[at].text.find_first_not_of("0123456789."));
  mentions_.push_back({target, number, span_of_words(sentence.subspan(first, at + 1 - first), note_.text)});
}

std::set<std::string> References::numbers_of(Target target) const {
  static const Regex kHeading(R"((?i)^(?:\\\w+\*?)?\W*(?:(?:section|chapter|part)\s)?(\d+(?:\.\d+)*))");
  static const Regex kCaption(
      R"((*ANYCRLF)(?im)(?:^\W*|[\[>"{]\W{0,2}|caption:\s*)(fig|table)(?:ure|\.)?\s(\d+(?:\.\d+)*)[a-z]?(?!\h+(?-i)\p{Ll}|\.?\d))");
  std::set<std::string> numbers;
  if (target == Target::Section) {
    for (const std::string_view heading : headings_) {
      if (const auto match = kHeading.search(heading)) numbers.emplace((*match)[1]);
    }
    return numbers;
  }
  for (const RegexMatch& match : kCaption.search_all(note_.text)) {
    const Span number = span_of(match[2], note_.text);
    // A wrapped line may open with a mention, but a caption opens its paragraph or goes on after a sign.
    const std::string_view before =
        trim_end(std::string_view(note_.text).substr(0, span_of(match[1], note_.text).begin));
    const bool runs_on = !before.empty() && is_lower(before.back()) &&
                         !Span{before.size(), number.begin}.in(note_.text).starts_with("\n\n") &&
                         note_.text[number.end] != ':';
    if (!runs_on && (to_lower(match[1][0]) == 'f') == (target == Target::Figure)) numbers.emplace(match[2]);
  }
  return numbers;
}

std::size_t References::most_of(Target target) const {
  static const Regex kFigure(
      R"(!\[|<img|<svg|<figure|\{figure|\{tikz|(image|figure)(::|\()|\[\[(file:|\./)|```\W*(mermaid|r\b|python))");
  static const Regex kTable(R"(<table|\{table|\{tabular|table(::|\()|\|===)");
  if (target == Target::Section) return headings_.size();
  return target == Target::Figure ? kFigure.search_all(note_.text).size()
                                  : tables_ + kTable.search_all(note_.text).size();
}

void References::find_missing_numbers(Target target, std::vector<Span>& missing) const {
  constexpr std::size_t kFarthestBeyond = 10;
  if (std::ranges::count(mentions_, target, &Mention::target) == 0) return;
  const std::set<std::string> numbers = numbers_of(target);
  const auto has_under = [&](const std::string& number) {
    return numbers.contains(number) ||
           std::ranges::any_of(numbers, [&](const std::string& one) { return one.starts_with(number + '.'); });
  };
  // The first chapter of many has only 1.1 and 1.2.
  const bool is_numbered_whole = target == Target::Section ? has_under("1") && has_under("2") : numbers.contains("1");
  const std::size_t most = most_of(target);
  for (const Mention& mention : mentions_) {
    const std::string number(mention.number);
    if (mention.target != target || has_under(number)) continue;
    const std::string top = number.substr(0, number.find('.'));
    const std::size_t count = parse_count(top).value_or(0);
    if (count == 0 || count > std::max(most, numbers.size()) + kFarthestBeyond) continue;
    const bool is_beyond_all = numbers.empty() && headings_.size() > 1 && top == number && count > most;
    if (is_numbered_whole || is_beyond_all || (top != number && has_under(top + ".1"))) missing.push_back(mention.span);
  }
}

void References::find_missing_anchors(std::vector<Span>& missing) const {
  if (links_.empty()) return;
  static const Regex kId(R"((?:\b(?:id|name) *= *["']?|\{: *#|\{ *#|^\()([^\s"'>})]+))");
  const std::string_view text = note_.text;
  std::string targets = "top readme";
  for (const std::string_view heading : headings_) targets += ' ' + letters_of(heading);
  for (const RegexMatch& id : kId.search_all(text)) targets += ' ' + letters_of(id[1]);
  for (const Span link : links_) {
    const std::string_view rest = text.substr(link.end + 3);
    const std::string_view anchor = rest.substr(0, rest.find_first_of(") \r\n"));
    if (!anchor.contains('%') && !targets.contains(letters_of(anchor))) missing.push_back(link);
  }
}

void References::find_missing_labels(std::vector<Span>& missing) const {
  const outline::DocumentFormat* format = outline::language_of(note_.name).traits.document;
  if (!format || !format->has_own_headings() || !format->soundness) return;
  static const Regex kHasOtherFiles(
      R"(\\(input|include|subfile|import|externaldocument)\b|include::|#include\b|(?i:#\+include))");
  static const Regex kIsChapter(
      R"((?s)\A(?!.*\\documentclass).*\\(chapter|section|subsection)\b|\A\s*(\[.*?\]\s*)?==)");
  // The rest may be keys of a bibliography, addresses, or labels that a whole site shares.
  static const Regex kLocal(
      R"((ref\*?\{[^}]*|\B@(sec|fig|tab|tbl|chap|ch|app|eq)[:_-]\S*|<<[^<]*>>|xref:[^.]*\]|\[\[[*#].*|`[^<`]*`_)$)");
  const std::string_view text = note_.text;
  if (kHasOtherFiles.search(text) || kIsChapter.search(text)) return;
  const outline::Soundness soundness = format->soundness(text);
  std::set<std::string_view> labels;
  for (const auto& label : soundness.labels) labels.insert(label.text);
  const std::string folded = fold_case(fold(text));
  for (const auto& [span, name] : soundness.references) {
    if (folded.contains('`' + name + " <")) continue;  // A link with an address defines its name too.
    if (labels.contains(name) || name.find('#', 1) != std::string::npos) continue;
    if (!kLocal.search(Span{line_around(text, span.begin).begin, span.end}.in(text))) continue;
    // One command may list several labels.
    const std::size_t at = span.in(text).contains(',') ? span.in(text).find(name) : std::string_view::npos;
    missing.push_back(at == std::string_view::npos ? span : Span{span.begin + at, span.begin + at + name.size()});
  }
}

std::vector<Span> References::without_target() const {
  std::vector<Span> missing;
  for (const Target target : {Target::Section, Target::Figure, Target::Table}) find_missing_numbers(target, missing);
  find_missing_anchors(missing);
  find_missing_labels(missing);
  return missing;
}

}  // namespace stet::gadfly
