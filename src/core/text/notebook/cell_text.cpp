#include "core/text/notebook/cell_text.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/strings.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"

namespace stet::notebook {
namespace {

bool is_heading_line(std::string_view line) {
  const std::size_t level = line.find_first_not_of('#');
  return level >= 1 && level <= 6 && is_space(line[level]);
}

/// What ends the block of HTML that the line opens, if a blank line does not.
std::string_view end_of_html_opened_by(std::string_view line) {
  constexpr auto kBlocks = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"<!--", "-->"}, {"<pre", "</pre>"}, {"<script", "</script>"}, {"<style", "</style>"}, {"<?", "?>"}});
  const auto* block =
      std::ranges::find_if(kBlocks, [&](const auto& each) { return trim_start(line).starts_with(each.first); });
  return block == kBlocks.end() ? "" : block->second;
}

}  // namespace

bool is_notebook_name(std::string_view name) {
  constexpr std::string_view kExtension = ".ipynb";
  return name.size() >= kExtension.size() &&
         equals_ignoring_case(name.substr(name.size() - kExtension.size()), kExtension);
}

bool is_shown_as_json(std::string_view text) { return trim_start(text).starts_with('{'); }

std::optional<std::string_view> cell_opened_by(std::string_view line) {
  if (!is_backtick_fence(line)) return std::nullopt;
  const std::string_view info = fence_line(line)->info;
  const std::size_t space = info.find(' ');
  if (space == std::string_view::npos || info.substr(space) != " cell") return std::nullopt;
  return info.substr(0, space);
}

std::vector<Part> parts_of(std::string_view text) {
  std::vector<Part> parts;
  std::optional<FenceLine> opener;
  for (const std::string_view line : split_lines(text)) {
    const Span span = span_of(line, text);
    if (opener) {
      parts.back().whole.end = span.end;
      if (is_backtick_fence(line) && fence_line(line)->closes(*opener)) {
        opener.reset();
      } else {
        parts.back().body.end = span.end;
      }
    } else if (const auto word = cell_opened_by(line)) {
      opener = fence_line(line);
      parts.push_back({Part::Kind::Fenced, span, {span.end, span.end}, *word});
    } else if (trim_end(line) == kCellMark) {
      parts.push_back({Part::Kind::Mark, span, {span.end, span.end}});
    } else if (!parts.empty() && parts.back().kind == Part::Kind::Markdown) {
      parts.back().whole.end = parts.back().body.end = span.end;
    } else {
      parts.push_back({Part::Kind::Markdown, span, span});
    }
  }
  return parts;
}

MarkdownShape shape_of_markdown(std::string_view text, Span within) {
  MarkdownShape shape;
  std::optional<FenceLine> opener;
  std::string_view html_end;
  for (const std::string_view line : split_lines(within.in(text))) {
    const auto fence = html_end.empty() ? fence_line(line) : std::nullopt;
    if (opener) {
      if (fence && fence->closes(*opener)) opener.reset();
    } else if (fence) {
      opener = fence;
    } else {
      if (html_end.empty() && is_heading_line(line)) shape.headings.push_back(span_of(line, text));
      if (html_end.empty()) html_end = end_of_html_opened_by(line);
      if (line.contains(html_end)) html_end = {};
    }
  }
  shape.is_closed = !opener && html_end.empty();
  return shape;
}

Span without_blank_lines(std::string_view text, Span span) {
  const std::string_view part = span.in(text);
  if (is_blank(part)) return {span.begin, span.begin};
  const Span lines = whole_lines(part, span_of(trim(part), part));
  return {span.begin + lines.begin, span.begin + lines.end};
}

}  // namespace stet::notebook
