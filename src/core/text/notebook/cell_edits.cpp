#include "core/text/notebook/cell_edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/strings.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"
#include "core/text/notebook/json_spans.h"

namespace stet::notebook {
namespace {

/// The lines of a notebook's text, trimmed, by the kind of cell that has them.
struct CellLines {
  std::set<std::string_view> code;
  std::set<std::string_view> markdown;
  std::size_t fenced_cells = 0;
  std::size_t left_open = 0;

  explicit CellLines(std::string_view text) {
    for (const Part& part : parts_of(text)) {
      fenced_cells += part.kind == Part::Kind::Fenced ? 1 : 0;
      left_open += part.kind == Part::Kind::Markdown && !shape_of_markdown(text, part.body).is_closed ? 1 : 0;
      for (const std::string_view line : split_lines(part.body.in(text))) {
        if (!is_blank(line)) (part.is_code() ? code : markdown).insert(trim(line));
      }
    }
  }
};

/// What a line says if it is an item of a `source` list, such as `"r = 2\n",`.
std::optional<std::string> unquoted(std::string_view line) {
  if (line.ends_with(',')) line.remove_suffix(1);
  const auto text = line.starts_with('"') && root_value(line) ? text_of(line) : std::nullopt;
  return text ? std::optional(std::string(trim(text->text))) : std::nullopt;
}

/// Lines in JSON's quotes, where there were plain ones.
bool puts_json_for_text(std::string_view old, std::string_view fresh) {
  const auto lines_that = [](std::string_view text, auto test) {
    return std::ranges::count_if(split_lines(text), [&](std::string_view line) { return test(trim(line)); });
  };
  const auto is_item = [](std::string_view line) { return unquoted(line).has_value(); };
  const auto has_words = [](std::string_view line) { return !line.empty(); };
  return !is_blank(old) && lines_that(old, is_item) == 0 && lines_that(fresh, has_words) > 0 &&
         lines_that(fresh, is_item) == lines_that(fresh, has_words) &&
         (fresh.contains("\\n\"") || fresh.contains("\\\""));
}

}  // namespace

ChangeSet with_cell_fences(std::string_view before, const ChangeSet& changes) {
  ChangeSet fenced;
  for (const Splice& splice : changes.splices()) {
    std::map<std::string_view, int> lost_cells;
    for (const auto& [text, sign] : {std::pair(splice.span.in(before), 1), {splice.text, -1}}) {
      for (const std::string_view line : split_lines(text)) {
        if (const auto word = cell_opened_by(line)) lost_cells[*word] += sign;
        // With examples in the old Markdown too, there is no telling which fence is meant as what.
        if (sign > 0 && is_backtick_fence(line)) lost_cells[fence_line(line)->info] -= static_cast<int>(text.size());
      }
    }
    std::string text;
    for (const std::string_view line : split_lines(splice.text)) {
      const bool is_cell = is_backtick_fence(line) && lost_cells[fence_line(line)->info] > 0;
      text.append(is_cell ? fmt::format("{} cell{}", trim_end(line), ending_of(line)) : line);
    }
    fenced.append({splice.span, std::move(text)});
  }
  return fenced;
}

std::optional<std::string> mistake_in(std::string_view before, const ChangeSet& changes) {
  const std::string after = changes.apply(before);
  if (before.empty() && is_shown_as_json(after)) return std::nullopt;
  const CellLines then(before);
  const CellLines now(after);
  const bool is_replaced =
      now.fenced_cells == 0 && !now.markdown.empty() &&
      std::ranges::none_of(now.markdown, [&](std::string_view line) { return then.markdown.contains(line); });
  if (is_replaced &&
      (then.fenced_cells > 0 || then.markdown.size() > 1 || (before.empty() && !after.starts_with("# ")))) {
    return "the whole notebook would become one text without a code cell";
  }
  for (const std::string_view line : now.markdown) {
    if (then.markdown.contains(line)) continue;
    if (then.code.contains(line) && !now.code.contains(line) && !line.starts_with('#')) {
      return fmt::format("the code `{}` would become Markdown", shortened(line, 80));
    }
    if (line.starts_with("\"cell_type\":") || line.starts_with("\"source\":"))
      return "a cell's JSON would become Markdown";
  }
  const auto is_json = [&](const Splice& splice) { return puts_json_for_text(splice.span.in(before), splice.text); };
  if (std::ranges::any_of(changes.splices(), is_json)) return "the new text is still in JSON's quotes";
  if (now.left_open > then.left_open) return "a fence or a comment in a Markdown cell is never closed";
  return std::nullopt;
}

}  // namespace stet::notebook
