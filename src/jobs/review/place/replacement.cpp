#include "jobs/review/place/replacement.h"

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/text/lines.h"

namespace stet::review {
namespace {

/// A secret may stay where it is, but a fix must not bring one in from elsewhere.
bool brings_in_a_mask(std::string_view replacement, std::string_view quote) {
  static const Regex mask(R"(STET_SECRET_[0-9]+_MASKED)");
  return std::ranges::any_of(mask.search_all(replacement),
                             [&](const RegexMatch& match) { return !quote.contains(match[0]); });
}

bool has_gutter(std::string_view replacement, std::string_view real) {
  static const Regex gutter(R"((?m)^ *[0-9]+ [+]|^[+](?![+]))");
  return gutter.search(replacement) && !gutter.search(real);
}

bool leaves_code_out(std::string_view replacement, std::string_view real) {
  return patch::find_elision(replacement, real) ||
         std::ranges::any_of(split_lines(replacement), [&](std::string_view line) {
           return patch::elision_of(line) != patch::Elision::None && !real.contains(trim(line));
         });
}

/// The indentation that the reviewer wrote the first line at. Models often leave it off that line alone.
std::string_view written_indent(const std::vector<std::string_view>& lines, std::string_view real_indent) {
  if (!indent_of(lines.front()).empty() || lines.size() == 1) return indent_of(lines.front());
  const bool too_shallow = std::any_of(lines.begin() + 1, lines.end(), [&](std::string_view line) {
    return !is_blank(line) && !line.starts_with(real_indent);
  });
  const std::string_view first = trim_end(lines.front());
  const bool opens_block = first.ends_with(':') || first.ends_with('{');
  return too_shallow || (opens_block && indent_of(lines[1]).size() <= real_indent.size()) ? "" : real_indent;
}

/// Nothing if a line is shallower than the first, so that there is no telling where it belongs.
std::optional<std::string> reindented(const std::vector<std::string_view>& lines, std::string_view from,
                                      std::string_view to) {
  std::string text(trim_start(lines.front()));
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (from != to && !is_blank(lines[i]) && !lines[i].starts_with(from)) return std::nullopt;
    text +=
        from == to || is_blank(lines[i]) ? std::string(lines[i]) : std::string(to).append(lines[i].substr(from.size()));
  }
  return text;
}

/// Whether the lines after the first are indented alike in both.
bool same_inner_indents(std::string_view quote, std::string_view real) {
  const auto ours = split_lines(quote);
  const auto theirs = split_lines(real);
  return ours.size() == theirs.size() &&
         std::equal(ours.begin() + 1, ours.end(), theirs.begin() + 1,
                    [](auto a, auto b) { return is_blank(a) || indent_of(a) == indent_of(b); });
}

/// Else the replacement, which has the reviewer's quotes and gaps, would change more than it means to.
bool is_copied_exactly(std::string_view quote, std::string_view real) {
  return std::ranges::equal(split_lines(trim(quote)), split_lines(real), {}, trim, trim);
}

}  // namespace

std::optional<std::string> fitted_replacement(const Finding& finding, const SecretMask& mask, std::string_view text,
                                              Span span) {
  if (finding.deletes()) {
    return trim(whole_lines(text, span).in(text)) == span.in(text) ? finding.replacement : std::nullopt;
  }
  const auto written = mask.unmask_for_writing(*finding.replacement);
  const std::string_view real = span.in(text);
  if (!written || brings_in_a_mask(*finding.replacement, finding.quote) || has_gutter(*written, real) ||
      leaves_code_out(*written, real) || !same_inner_indents(trim(finding.quote), real) ||
      !is_copied_exactly(mask.unmask(finding.quote), real)) {
    return std::nullopt;
  }
  auto lines = split_lines(trim_end(*written));
  lines.erase(lines.begin(), std::ranges::find_if_not(lines, is_blank));
  if (lines.empty()) return std::nullopt;

  const Span whole = whole_lines(text, span);
  const std::string_view head = Span{whole.begin, span.begin}.in(text);
  const std::string_view tail = trim(Span{span.end, whole.end}.in(text));
  const std::string_view indent = indent_of(whole.in(text));
  // A quote of several lines, or with its indentation, shows that the reviewer kept the file's columns.
  const bool keeps_columns = real.contains('\n') || (!indent.empty() && finding.quote.starts_with(indent));
  const std::string_view from = real.contains('\n') ? indent : written_indent(lines, indent);
  // There the replacement may mean to move its first line, which lies outside the span.
  if (keeps_columns && is_blank(head) && !indent_of(lines.front()).empty() && indent_of(lines.front()) != indent) {
    return std::nullopt;
  }
  if (real.contains('\n') && written_indent(lines, indent) != indent &&
      written_indent(split_lines(real), indent) == indent && is_blank(head)) {
    return std::nullopt;
  }
  auto fitted = reindented(lines, from, indent);
  if (!fitted) return std::nullopt;
  // The reviewer quoted a part of a line, and rewrote more of it.
  const bool repeats_head = !is_blank(head) && fitted->starts_with(trim(head)) && !real.starts_with(trim(head));
  const bool repeats_tail = !tail.empty() && fitted->ends_with(tail) && !real.ends_with(tail);
  if (repeats_head || repeats_tail) return std::nullopt;
  *fitted = with_endings(*fitted, ending_near(text, span.begin));
  return *fitted == real ? std::nullopt : fitted;
}

}  // namespace stet::review
