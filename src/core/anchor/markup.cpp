#include "core/anchor/markup.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>

#include "core/anchor/entities.h"
#include "core/base/sixteen.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/text/dialects.h"

namespace stet::anchor {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;
/// How far apart the two halves of a piece of markup are looked for.
constexpr std::size_t kMarkupReach = 600;

/// A line break outside the text.
char byte_at(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\n'; }
bool ends_line(char c) { return c == '\n' || c == '\r'; }
std::string_view reach_before(std::string_view text, std::size_t at) {
  return Span{at - std::min(at, kMarkupReach), at}.in(text);
}

std::size_t link_tail_size(std::string_view text, std::size_t at) {
  const char open = byte_at(text, at + 1);
  if (open == '{') {
    const std::size_t size = attribute_list_size(text.substr(at + 1, kMarkupReach));
    return size == 0 ? 0 : size + 1;
  }
  if (open != '(' && open != '[') return 0;
  const std::string_view before = reach_before(text, at);
  if (const void* bracket = memrchr(before.data(), '[', before.size());
      bracket != nullptr && bracket != before.data()) {
    const char indexed = *(static_cast<const char*>(bracket) - 1);
    if (is_alnum(indexed) || indexed == ')' || indexed == ']') return 0;
  }
  const std::string_view tail = text.substr(at, kMarkupReach);
  for (std::size_t end = 2, depth = 1; end < tail.size() && !ends_line(tail[end]); ++end) {
    if (tail[end] == open) ++depth;
    if (tail[end] == (open == '(' ? ')' : ']') && --depth == 0) return end + 1;
  }
  return 0;
}

std::string_view tag_name(std::string_view tag) {
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  return {tag.begin(), std::ranges::find_if_not(tag, is_alnum)};
}

/// A component with neither properties nor a closer may be a type's argument, as in `List<String>`.
std::size_t component_size(std::string_view text, std::size_t at) {
  const std::string_view near = text.substr(at, kMarkupReach);
  const auto tag = read_markup_tag(near);
  if (!tag || !tag->is_component()) return 0;
  const bool is_bare = tag->role == MarkupTag::Role::Opens && !tag->attributes.contains('=');
  return !is_bare || near.contains("</" + std::string(tag->name) + ">") ? tag->size : 0;
}

std::size_t tag_size(std::string_view text, std::size_t at) {
  constexpr std::string_view kTags =
      " a abbr b big blockquote br cite code dd del details dfn div dl dt em font h1 h2 h3 h4 h5 h6 hr i img ins kbd li"
      " mark ol p pre q s samp small span strike strong sub summary sup table tbody td th thead tr tt u ul var wbr ";
  const std::string_view tag = text.substr(at, kMarkupReach);
  if (tag.starts_with("<!--")) return tag.contains("-->") ? tag.find("-->") + 3 : 0;
  const std::string_view name = tag_name(tag);
  if (name.empty() || (name.size() == 1 && is_upper(name[0]))) return 0;
  if (const std::size_t size = is_upper(name[0]) ? component_size(text, at) : 0; size > 0) return size;
  if (name.size() > 10 || !is_among(to_lower(name), kTags)) return 0;
  const std::size_t end = tag.find_first_of("<>", 1);
  if (end == kAbsent || tag[end] != '>') return 0;
  const std::string_view attributes = Span{span_of(name, tag).end, end}.in(tag);
  const bool bare = is_blank(attributes) || trim(attributes) == "/";
  return bare || (is_space(attributes[0]) && attributes.contains('=')) ? end + 1 : 0;
}

/// A mark with letters follows a word or its punctuation, where a pattern's `[^a-z]` mostly follows a sign of its own.
std::size_t footnote_size(std::string_view text, std::size_t at) {
  const std::string_view mark = text.substr(at, footnote_mark_size(text.substr(at, kMarkupReach)));
  if (mark.empty() || std::ranges::all_of(mark.substr(2, mark.size() - 3), is_digit)) return mark.size();
  const char next = byte_at(text, at + mark.size());
  const bool ends_word = is_space(next) || !is_ascii(next) || std::string_view(".,;:![").contains(next);
  return ends_word && !std::string_view("/(|^").contains(byte_at(text, at - 1)) ? mark.size() : 0;
}

/// Not an index, as in `m[[i]]`, nor a value, as in `x = [[1]]`.
std::optional<Wikilink> wikilink_at(std::string_view text, std::size_t at) {
  const auto link = read_wikilink(text.substr(at, kMarkupReach));
  const char before = byte_at(text, at - 1);
  if (!link || is_alnum(before) || before == ')' || before == ']') return std::nullopt;
  return trim_end(reach_before(text, at)).ends_with('=') ? std::nullopt : link;
}

/// The whole of the wikilink that holds the byte at `at`, if any.
Span wikilink_around(std::string_view text, std::size_t at) {
  const std::string_view before = reach_before(text, std::min(at + 2, text.size()));
  const std::size_t found = before.rfind("[[");
  if (found == kAbsent) return {};
  const std::size_t begin = span_of(before, text).begin + found;
  const auto link = wikilink_at(text, begin);
  return link && at < begin + link->size ? Span{begin, begin + link->size} : Span{};
}

/// A template's tag, a comment or a list of attributes.
std::size_t dialect_size(std::string_view text, std::size_t at) {
  const std::string_view near = text.substr(at, kMarkupReach);
  if (const auto tag = read_markup_tag(near)) return tag->size;
  const char before = byte_at(text, at - 1);
  const auto comment = text[at] == '{' || is_space(before) ? read_dialect_comment(near) : std::nullopt;
  if (comment) return comment->end + comment->begin;
  // Not the shell's `${#list}`, or a pattern's `{:>8}`.
  return before == '$' || (near.starts_with("{:") && !near.starts_with("{: ") && !near.starts_with("{:.")) ||
                 before == '{'
             ? 0
             : attribute_list_size(near);
}

/// `==` around words, which in code would have spaces inside or words outside.
bool is_highlight(std::string_view text, std::size_t at) {
  const std::size_t run = byte_at(text, at - 1) == '=' ? at - 1 : at;
  const auto flanks = [&](std::size_t place, bool opens) {
    const char inside = byte_at(text, opens ? place + 2 : place - 1);
    const char outside = byte_at(text, opens ? place - 1 : place + 2);
    return place < text.size() && text.substr(place).starts_with("==") && !is_space(inside) && inside != '=' &&
           (is_space(outside) || (!opens && std::string_view(".,;:!?").contains(outside)));
  };
  const std::size_t next = text.substr(run, kMarkupReach).find("==", 2);
  const std::string_view before = reach_before(text, run);
  const std::size_t previous = before.rfind("==");
  return (next != kAbsent && flanks(run, true) && flanks(run + next, false)) ||
         (previous != kAbsent && flanks(run, false) && flanks(run - before.size() + previous, true));
}

std::size_t item_number_size(std::string_view text, std::size_t at) {
  std::size_t end = at;
  while (end < at + 3 && is_digit(byte_at(text, end))) ++end;
  if ((byte_at(text, end) != '.' && byte_at(text, end) != ')') || byte_at(text, end + 1) != ' ') return 0;
  const std::string_view before = reach_before(text, at);
  const std::size_t last = before.find_last_not_of(" \t>");
  return last == kAbsent || ends_line(before[last]) ? end + 1 - at : 0;
}

/// The hidden markup that the byte at `at` gives away, if any.
Span hidden_shown_by(std::string_view text, std::size_t at) {
  if (text[at] == '&') return {at, at + entity_at(text, at).value_or(CodePoint{}).size};
  if (text[at] == '^' && byte_at(text, at - 1) == '[') --at;
  for (int digits = 1; digits < 3 && is_digit(byte_at(text, at)) && is_digit(byte_at(text, at - 1)); ++digits) --at;
  return at < text.size() ? Span{at, at + hidden_size_at(text, at)} : Span{};
}

Span run_around(std::string_view text, std::size_t at) {
  Span run{at, at + 1};
  while (at - run.begin < 4 && byte_at(text, run.begin - 1) == text[at]) --run.begin;
  while (run.end - at < 4 && byte_at(text, run.end) == text[at]) ++run.end;
  return run;
}

/// Whether the run of `*`, `_` or `~` at `at` opens or closes emphasis, and has a partner that does the other.
bool is_emphasis(std::string_view text, std::size_t at) {
  const auto flanks = [&](Span run, bool opens) {
    const char inside = byte_at(text, opens ? run.end : run.begin - 1);
    const char outside = byte_at(text, opens ? run.begin - 1 : run.end);
    const bool in_word_too = run.size() > 1 && text[at] != '_';
    const bool in_name = text[at] == '_' && outside == (opens ? '.' : '(');  // As in self.__init__().
    return run.size() <= 3 && !in_name && !is_space(inside) && (in_word_too || !is_alnum(outside));
  };
  const Span run = run_around(text, at);
  if (text[at] == '~' && run.size() != 2) return false;
  for (const bool opens : {true, false}) {
    if (!flanks(run, opens)) continue;
    const Span searched = span_of(opens ? text.substr(run.end, kMarkupReach) : reach_before(text, run.begin), text);
    for (std::size_t other = searched.begin; other < searched.end; ++other) {
      if (text[other] == text[at] && flanks(run_around(text, other), !opens)) return true;
    }
  }
  return false;
}

bool opens_link(std::string_view text, std::size_t at) {
  const std::size_t close = text.substr(at, kMarkupReach).find(']');
  return byte_at(text, at) == '[' && close != kAbsent && link_tail_size(text, at + close) > 0;
}

/// A leader that starts a comment is not markup: the line may have been commented out.
bool is_leader(std::string_view text, std::size_t at) {
  const Span leader = leader_of_line(text, at);
  if (at < leader.begin || at >= leader.end) return false;
  if (std::string_view(">*+-").contains(text[at]) && !leader.in(text).starts_with("--") && text[leader.begin] != '/') {
    return is_space(byte_at(text, leader.end)) || text[at] == '>';
  }
  std::string_view above = reach_before(text, leader.begin);
  above = above.substr(0, above.rfind('\n') == kAbsent ? 0 : above.rfind('\n'));
  above.remove_prefix(above.rfind('\n') + 1);
  const bool heading = text[at] == '#' && is_blank(above) && ends_line(byte_at(text, leader.begin - 1));
  return heading || above.contains(leader.in(text).substr(0, 2));
}

std::size_t runs_of(char sign, std::string_view text) {
  std::size_t runs = 0;
  for (auto at = text.find(sign); at != kAbsent; at = text.find(sign, text.find_first_not_of(sign, at))) {
    const bool in_word = sign == '_' && is_alnum(byte_at(text, at - 1)) && is_alnum(byte_at(text, at + 1));
    const bool alone = is_space(byte_at(text, at - 1)) && is_space(byte_at(text, at + 1));
    if (!in_word && !alone) ++runs;
  }
  return runs;
}

Span with_closing_tags(std::string_view text, Span span) {
  const std::string_view inside = span.in(text);
  if (text.substr(span.end).starts_with("</") && tag_size(text, span.end) > 0) {
    const std::string name(tag_name(text.substr(span.end)));
    const std::size_t open = inside.rfind("<" + name);
    if (open != kAbsent && !inside.substr(open).contains("</" + name)) span.end += tag_size(text, span.end);
  }
  const std::string_view before = reach_before(text, span.begin);
  if (const auto open = before.rfind('<'); open != kAbsent && tag_size(before, open) == before.size() - open) {
    const std::string name(tag_name(before.substr(open)));
    if (inside.find("</" + name) < inside.find("<" + name)) span.begin -= before.size() - open;
  }
  return span;
}

/// Takes in the rest of a wikilink that `span` runs into or out of, where only its markup is left.
Span with_whole_wikilinks(std::string_view text, Span span) {
  const std::string_view inside = span.in(text);
  if (inside.contains("]]")) {
    const Span link = wikilink_around(text, span.begin);
    if (!link.empty() && span.begin <= link.begin + hidden_size_at(text, link.begin)) span.begin = link.begin;
  }
  if (inside.contains("[[")) {
    const Span link = wikilink_around(text, span.end - 1);
    if (!link.empty() && span.end + 2 >= link.end) span.end = link.end;
  }
  return span;
}

Span with_whole_highlights(std::string_view text, Span span) {
  if (runs_of('=', span.in(text)) % 2 == 0) return span;
  if (byte_at(text, span.end) == '=' && is_highlight(text, span.end))
    return {span.begin, run_around(text, span.end).end};
  const bool opens = byte_at(text, span.begin - 1) == '=' && is_highlight(text, span.begin - 1);
  return opens ? Span{run_around(text, span.begin - 1).begin, span.end} : span;
}

}  // namespace

std::optional<CodePoint> entity_at(std::string_view text, std::size_t at) {
  const std::size_t end = text[at] == '&' ? text.substr(at, 10).find(';') : kAbsent;
  if (end == kAbsent) return std::nullopt;
  std::string_view name = text.substr(at + 1, end - 1);
  std::uint32_t value = 0;
  if (name.starts_with('#')) {
    const bool hex = name.starts_with("#x") || name.starts_with("#X");
    name.remove_prefix(hex ? 2 : 1);
    if (std::from_chars(name.begin(), name.end(), value, hex ? 16 : 10).ptr != name.end()) return std::nullopt;
  } else {
    value = named_entity(name);
  }
  if (value == 0 || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) return std::nullopt;
  return CodePoint{value, end + 1};
}

std::size_t hidden_size_at(std::string_view text, std::size_t at) {
  switch (text[at]) {
    case ']':
      return byte_at(text, at + 1) == ']' && wikilink_around(text, at).end == at + 2 ? 2 : link_tail_size(text, at);
    case '<':
      return tag_size(text, at);
    case '[':
      if (const auto link = wikilink_at(text, at)) return link->shown.begin;
      if (byte_at(text, at + 1) != '!') return footnote_size(text, at);
      return trim_end(reach_before(text, at)).ends_with('>') ? callout_mark_size(text.substr(at, kMarkupReach)) : 0;
    case '{':
    case '%':
      return dialect_size(text, at);
    case '^':
      return is_space(byte_at(text, at - 1)) ? block_id_size(text.substr(at, kMarkupReach)) : 0;
    default:
      return is_digit(text[at]) ? item_number_size(text, at) : 0;
  }
}

Span next_hidden(std::string_view text, std::size_t from) {
  for (std::size_t at = from; at < text.size(); at += Sixteen::kSize) {
    unsigned suspects = 0xFFFF;
    if (at + 2 + Sixteen::kSize <= text.size()) {
      const Sixteen here(&text[at]);
      const Sixteen next(&text[at + 1]);
      const Sixteen after_number = (next.equal('.') | next.equal(')')) & Sixteen(&text[at + 2]).equal(' ');
      const Sixteen in_brackets = here.equal('[') & (next.equal('[') | next.equal('!'));
      suspects = ((here.equal(']') & (next.equal('(') | next.equal('[') | next.equal('{'))) | here.equal('<') |
                  here.equal('&') | here.equal('^') | (here.between('0', '9') & after_number) | in_brackets |
                  here.equal('{') | (here.equal('%') & next.equal('%')))
                     .high_bits();
    }
    for (; suspects != 0; suspects &= suspects - 1) {
      const std::size_t suspect = at + static_cast<std::size_t>(std::countr_zero(suspects));
      const Span hidden = suspect < text.size() ? hidden_shown_by(text, suspect) : Span{};
      if (!hidden.empty() && hidden.begin >= from) return hidden;
    }
  }
  return {text.size(), text.size()};
}

Span leader_of_line(std::string_view text, std::size_t at) {
  const std::string_view before = reach_before(text, at);
  const std::size_t begin = at - before.size() + before.find_last_of("\r\n") + 1;
  const std::string_view line = text.substr(begin, kMarkupReach);
  return span_of(trim(line.substr(0, line.find_first_not_of(" \t>*+-/#;%!"))), text);
}

bool is_markup_sign(std::string_view text, std::size_t at) {
  switch (text[at]) {
    case '`':
      return true;
    case '*':
    case '_':
    case '~':
      return is_emphasis(text, at) || is_leader(text, at);
    case '[':
      return opens_link(text, at) || !wikilink_around(text, at).empty();
    case ']':
      return !wikilink_around(text, at).empty();
    case '=':
      return is_highlight(text, at);
    case '!':
      return opens_link(text, std::min(at + 1, text.size())) || is_leader(text, at);
    case '\\':
      return is_ascii(byte_at(text, at + 1)) && !is_alnum(byte_at(text, at + 1));
    default:
      return text.substr(at).starts_with("•") || is_leader(text, at);
  }
}

Span with_closing_markup(std::string_view text, Span span, std::string_view quote) {
  for (Span last; last != span;) {
    last = span;
    const std::string_view inside = span.in(text);
    for (const char sign : {'`', '*', '_', '~'}) {
      const bool after = byte_at(text, span.end) == sign;
      if (!after && byte_at(text, span.begin - 1) != sign) continue;
      const std::size_t edge = after ? span.end : span.begin - 1;
      if (quote.contains(sign) || runs_of(sign, span.in(text)) % 2 == 0 || !is_markup_sign(text, edge)) continue;
      span = {std::min(span.begin, run_around(text, edge).begin), std::max(span.end, run_around(text, edge).end)};
    }
    if (!quote.contains('[') && !quote.contains(']')) {
      const auto depth = std::ranges::count(inside, '[') - std::ranges::count(inside, ']');
      if (depth > 0 && byte_at(text, span.end) == ']') span.end += hidden_size_at(text, span.end);
      if (depth < 0 && byte_at(text, span.begin - 1) == '[') --span.begin;
    }
    span = with_whole_wikilinks(text, span);
    if (!quote.contains('=') && inside.contains("==")) span = with_whole_highlights(text, span);
    if (!quote.contains('<') && inside.contains('<')) span = with_closing_tags(text, span);
    if (span.size() > 4 * (quote.size() + kMarkupReach)) break;
  }
  return span;
}

}  // namespace stet::anchor
