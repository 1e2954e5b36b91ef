#include "frontends/cli/gadfly_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/columns.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"
#include "jobs/gadfly/gadfly.h"

namespace stet::cli {
namespace {

using frontend::Style;

constexpr std::size_t kWidestCard = 100;

/// Breaks at spaces, or else where a line is full.
std::vector<Span> wrapped_lines(std::string_view text, std::size_t width) {
  std::vector<Span> lines;
  std::size_t begin = 0;
  std::size_t last_space = 0;
  std::size_t columns = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = code_point_at(text, at).size;
    if (text[at] == ' ') last_space = at;
    columns += columns_in(text.substr(at, size));
    if (columns <= width || at == begin) {
      at += size;
      continue;
    }
    lines.push_back({begin, last_space > begin ? last_space : at});
    at = begin = last_space > begin ? last_space + 1 : at;
    columns = 0;
  }
  lines.push_back({begin, text.size()});
  return lines;
}

void print_sentence(frontend::Console& console, std::string_view text, const gadfly::Blocks& blocks, Span span,
                    std::size_t width, Style style) {
  const Span sentence = gadfly::sentence_around(text, blocks, span);
  // The dots keep the spaces at the cuts, which on_one_line would trim.
  const auto flat = [&](Span part) {
    const std::string line = frontend::printable(gadfly::on_one_line(fmt::format(".{}.", part.in(text))));
    return line.substr(1, line.size() - 2);
  };
  std::string shown = flat({sentence.begin, span.begin});
  Span marked{shown.size(), 0};
  shown += flat(span);
  marked.end = shown.size();
  shown += flat({span.end, sentence.end});

  for (const Span line : wrapped_lines(shown, width)) {
    console.line(fmt::format("    {}", line.in(shown)));
    if (!line.overlaps(marked)) continue;
    const Span part{std::max(line.begin, marked.begin), std::min(line.end, marked.end)};
    const std::size_t indent = 4 + columns_in(Span{line.begin, part.begin}.in(shown));
    console.line(std::string(indent, ' ') + std::string(columns_in(part.in(shown)), '^'), style);
  }
}

void print_labelled(frontend::Console& console, std::string_view label, std::string_view text, std::size_t width,
                    Style style = Style::Plain) {
  if (text.empty()) return;
  for (const Span line : wrapped_lines(text, width - 6)) {
    console.print(fmt::format("    {:<6}", line.begin == 0 ? label : ""), Style::Dim);
    console.line(line.in(text), style);
  }
}

Style style_for(gadfly::Severity severity) {
  if (severity == gadfly::Severity::High) return Style::Red;
  return severity == gadfly::Severity::Medium ? Style::Yellow : Style::Cyan;
}

}  // namespace

void print_annotations(frontend::Console& console, const Snapshot& note,
                       const std::vector<gadfly::Annotation>& annotations) {
  const std::size_t width = std::clamp<std::size_t>(console.width(), 30, kWidestCard) - 5;
  const gadfly::Blocks blocks = gadfly::prose_of(note).blocks;
  const LineIndex lines(note.text);
  const UnitCounter units(note.text, UnitCounter::Unit::Utf16);
  for (const gadfly::Annotation& annotation : annotations) {
    const std::size_t line = lines.line_of(annotation.span.begin);
    const std::size_t column = units.units_before(annotation.span.begin) - units.units_before(lines.start_of(line)) + 1;
    const Style style = style_for(annotation.severity);
    console.print(fmt::format("{}:{}:{}  ", note.name, line, column), Style::Bold);
    console.print(fmt::format("{} {}", name_of(annotation.severity), name_of(annotation.category)), style);
    console.line(fmt::format("  {}  {}", annotation.rule_id, annotation.id), Style::Dim);
    print_sentence(console, note.text, blocks, annotation.span, width, style);
    if (annotation.related) {
      console.line(fmt::format("    Beside line {}:", lines.line_of(annotation.related->span.begin)), Style::Dim);
      print_sentence(console, note.text, blocks, annotation.related->span, width, Style::Dim);
    }
    print_labelled(console, "Why", annotation.shown(gadfly::Part::Explanation), width);
    print_labelled(console, "Rule", annotation.shown(gadfly::Part::Rule), width);
    print_labelled(console, "Ask", annotation.shown(gadfly::Part::Question), width, Style::Bold);
    console.line();
  }
}

}  // namespace stet::cli
