#include "core/text/notebook/notebook.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"

namespace stet::notebook {
namespace {

std::string string_named(std::string_view json, const std::vector<Member>& members, std::string_view key) {
  return text_of(value_named(json, members, key).in(json)).value_or(JsonText()).text;
}

std::string language_in(std::string_view json, Span metadata) {
  const std::vector<Member> members = members_of(json, metadata);
  std::string name = string_named(json, members_of(json, value_named(json, members, "kernelspec")), "language");
  if (name.empty()) name = string_named(json, members_of(json, value_named(json, members, "language_info")), "name");
  std::erase_if(name, [](char c) { return !is_alnum(c) && !std::string_view("+#-_").contains(c); });
  name = to_lower(name);
  if (name.empty()) return "python";
  return name == "raw" || name == "markdown" ? "code" : name;
}

std::optional<Cell> cell_at(std::string_view json, Span object) {
  const std::vector<Member> members = members_of(json, object);
  Cell cell{string_named(json, members, "cell_type"), object, value_named(json, members, "source")};
  auto source = text_of(cell.value.in(json));
  if (!source || cell.type.empty()) return std::nullopt;
  if (cell.type != "code" && cell.type != "markdown") cell.type = "raw";
  cell.source = *std::move(source);
  const std::string_view text = cell.source.text;
  // Markdown that has what would read as the start of another cell is fenced too.
  cell.is_fenced = cell.type != "markdown" || std::ranges::any_of(parts_of(text), [](const Part& part) {
                     return part.kind != Part::Kind::Markdown;
                   });
  cell.shown = {0, text.size()};
  if (!cell.is_fenced) cell.shown = span_of(without_ending(without_blank_lines(text, cell.shown).in(text)), text);
  return cell;
}

/// Four backticks at least, so that an edit may bring three.
std::string fence_around(std::string_view source) {
  std::size_t size = 4;
  for (const std::string_view line : split_lines(source)) {
    if (const auto fence = fence_line(line)) size = std::max(size, fence->run.size() + 1);
  }
  return std::string(size, '`');
}

void show_cells(Notebook& notebook) {
  std::string& text = notebook.text;
  const Cell* last = nullptr;
  for (Cell& cell : notebook.cells) {
    const std::string_view shown = cell.shown.in(cell.source.text);
    if (!cell.is_fenced && shown.empty()) continue;
    if (last != nullptr) text += '\n';
    const std::string fence = cell.is_fenced ? fence_around(shown) : "";
    if (cell.is_fenced) {
      text.append(fence).append(cell.type == "code" ? notebook.language : cell.type).append(" cell\n");
    } else if (last == nullptr ? is_shown_as_json(shown) : !last->is_fenced) {
      const auto headings = shape_of_markdown(shown, line_around(shown, 0)).headings;
      const bool is_parted = last != nullptr && !headings.empty() && shape_of_markdown(text, *last->body).is_closed;
      if (!is_parted) text.append(kCellMark).append("\n\n");
    }
    const std::size_t begin = text.size();
    if (!shown.empty()) text.append(shown).append(cell.source.text.contains("\r\n") ? "\r\n" : "\n");
    cell.body = Span{begin, text.size()};
    if (cell.is_fenced) text.append(fence).append("\n");
    last = &cell;
  }
}

}  // namespace

std::optional<Notebook> Notebook::read(std::string_view json) {
  const auto root = root_value(json);
  if (!root) return std::nullopt;
  const std::vector<Member> members = members_of(json, *root);
  Notebook notebook{json, value_named(json, members, "cells")};
  if (!notebook.list.in(json).starts_with('[') || value_named(json, members, "nbformat").in(json) != "4")
    return std::nullopt;
  for (const Member& item : members_of(json, notebook.list)) {
    auto cell = cell_at(json, item.value);
    if (!cell) return std::nullopt;
    notebook.cells.push_back(*std::move(cell));
  }
  notebook.language = language_in(json, value_named(json, members, "metadata"));
  notebook.has_ids = parse_count(value_named(json, members, "nbformat_minor").in(json)).value_or(0) >= 5;
  show_cells(notebook);
  return notebook;
}

OffsetPairs Notebook::offset_pairs() const {
  OffsetPairs pairs;
  std::size_t at = 0;
  for (const Cell& cell : cells) {
    if (!cell.body || cell.shown.empty()) continue;
    const auto stored = [&](std::size_t offset, Side side) {
      return cell.value.begin + cell.source.pairs.to_stored(offset, side);
    };
    pairs.add(cell.body->begin - at, stored(cell.shown.begin, Side::After) - pairs.stored_size());
    for (std::size_t offset = cell.shown.begin; offset < cell.shown.end;) {
      pairs.add(0, stored(offset, Side::After) - pairs.stored_size());
      const std::size_t size = code_point_at(cell.source.text, offset).size;
      offset += size;
      pairs.add(size, stored(offset, Side::Before) - pairs.stored_size());
    }
    at = cell.body->begin + cell.shown.size();
  }
  return pairs;
}

}  // namespace stet::notebook
