#include "core/outline/documents/line_scanner.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

std::string any_inline_rule(std::initializer_list<InlineRule> rules) {
  std::string pattern = "(?s)";
  for (const InlineRule& rule : rules) pattern.append("(?:").append(rule.pattern).append(")|");
  return pattern + R"((?<![\w.+-])((?:[a-z]{2,20}://|www\.|[\w.+-]{1,64}+@\w)(?:[^\s<>]{0,500}[\w/])?))";
}

}  // namespace

InlineMarkup::InlineMarkup(std::initializer_list<InlineRule> rules, Naming naming)
    : any_(any_inline_rule(rules)), naming_(naming) {
  meanings_.reserve(rules.size() + 1);
  for (const InlineRule& rule : rules) meanings_.push_back(rule.is);
  meanings_.push_back(InlineRule::Is::Opaque);
}

std::size_t InlineMarkup::group_of(const RegexMatch& match) const {
  std::size_t group = 1;
  while (group < meanings_.size() && match[group].data() == nullptr) ++group;
  return group;
}

void InlineMarkup::read(Span span, Surveyor& out, bool may_nest, bool emphasised) const {
  using enum InlineRule::Is;
  const std::string_view text = out.text();
  std::size_t done = span.begin;
  while (const auto match = any_.search(span.in(text), done - span.begin)) {
    const std::size_t group = group_of(*match);
    const InlineRule::Is is = meanings_[group - 1];
    const Span whole = span_of(match->front(), text);
    const Span inner = span_of((*match)[group], text);
    out.words({done, whole.begin}, emphasised);
    done = whole.end;
    if (is == Strong || is == Emphasis) {
      if (may_nest) {
        read(inner, out, false, is == Emphasis);
      } else {
        out.words(inner, emphasised || is == Emphasis);
      }
    }
    if (is == Link) out.words(inner, emphasised, ProseRun::Kind::Link);
    if (is == Opaque || is == Literal || is == Reference) out.opaque(whole);
    if (is == Literal) out.literal(whole);
    if (is == Label) out.label(whole, naming_(inner.in(text)));
    if (is == Reference) out.reference(whole, naming_(inner.in(text)));
    if (is == Unclosed && may_nest) out.unclosed(inner);
  }
  out.words({done, span.end}, emphasised);
}

void InlineMarkup::skim(Span span, Surveyor& out) const {
  for (std::size_t from = 0; const auto match = any_.search(span.in(out.text()), from);) {
    const std::size_t group = group_of(*match);
    const Span whole = span_of(match->front(), out.text());
    if (meanings_[group - 1] == InlineRule::Is::Label) out.label(whole, naming_((*match)[group]));
    if (meanings_[group - 1] == InlineRule::Is::Reference) out.reference(whole, naming_((*match)[group]));
    from = whole.end - span.begin;
  }
}

BareLines::BareLines(std::string_view text) : text_(text), lines_(split_lines(text)) {
  for (std::string_view& line : lines_) line = trim_end(line);
}

std::size_t BareLines::indent(std::size_t index) const {
  constexpr std::size_t kTabStop = 8;
  std::size_t columns = 0;
  for (const char c : indent_of((*this)[index])) columns += c == '\t' ? kTabStop - columns % kTabStop : 1;
  return columns;
}

Span BareLines::span(std::size_t first, std::size_t end) const {
  const std::size_t begin = span_of(trim_start((*this)[first]), text_).begin;
  return {begin, std::max(begin, span_of((*this)[end - 1], text_).end)};
}

std::string remarked(std::string_view old, std::string_view title, std::size_t level, std::string_view wanted) {
  const Span place = span_of(title, old);
  const std::size_t signs = run_of(old.front(), old);
  std::string heading = std::string(level, old.front()).append(Span{signs, place.begin}.in(old));
  if (!is_space(heading.back())) heading += ' ';
  heading += wanted;
  if (title.empty() && place.end < old.size() && !is_space(old[place.end])) heading += ' ';
  return heading.append(old.substr(place.end));
}

}  // namespace stet::outline
