// Writes a notebook's changed cells back into its JSON. A cell that stands is copied, with only its source spliced.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"
#include "core/text/notebook/changed_cells.h"
#include "core/text/notebook/json_style.h"
#include "core/text/notebook/notebook.h"

namespace stet::notebook {
namespace {

constexpr std::string_view kEmptyNotebook = R"({
 "cells": [],
 "metadata": {
  "kernelspec": {
   "display_name": "Python 3",
   "language": "python",
   "name": "python3"
  }
 },
 "nbformat": 4,
 "nbformat_minor": 5
}
)";

Span member_of(const Notebook& notebook, const Cell& cell, std::string_view key) {
  return value_named(notebook.json, members_of(notebook.json, cell.object), key);
}

/// An attachment belongs to its cell, so a picture that moves to another cell would be lost.
Result<> check_attachments(const Notebook& notebook, const std::vector<ChangedCell>& cells, std::string_view after) {
  const auto attached_to = [&](const Cell& cell, std::set<std::string>& links) {
    for (const Member& file : members_of(notebook.json, member_of(notebook, cell, "attachments"))) {
      links.insert(text_of(file.key.in(notebook.json)).value_or(JsonText()).text);
    }
  };
  constexpr std::string_view kScheme = "attachment:";
  if (!after.contains(kScheme)) return {};
  std::set<std::string> all;
  for (const Cell& cell : notebook.cells) attached_to(cell, all);
  for (const ChangedCell& cell : cells) {
    const std::string_view body = cell.body.in(after);
    if (cell.type != "markdown" || (cell.was != nullptr && cell.was->body->in(notebook.text) == body)) continue;
    std::set<std::string> own;
    if (cell.was != nullptr) attached_to(*cell.was, own);
    for (std::size_t at = 0; (at = body.find(kScheme, at)) != std::string_view::npos;) {
      const std::string_view rest = body.substr(at += kScheme.size(), 256);
      const std::string name(rest.substr(0, rest.find_first_of(")\"' \r\n")));
      if (!all.contains(name) || own.contains(name)) continue;
      return fail(ErrorKind::Refused, fmt::format("would show the attachment {} outside the cell that holds it", name),
                  fmt::format("Leave that line in its cell, with the {} lines around it.", kCellMark));
    }
  }
  return {};
}

class CellListWriter {
 public:
  CellListWriter(const Notebook& notebook, const Notebook* earlier, std::string_view after)
      : notebook_(notebook), earlier_(earlier), style_(notebook), after_(after) {}

  /// What goes between the brackets of `cells`, those included.
  std::string list_of(const std::vector<ChangedCell>& cells) {
    std::set<const Cell*> standing;
    for (const ChangedCell& cell : cells) standing.insert(cell.was);
    // A cell that is not shown stays after the nearest one above it that stands.
    std::map<const Cell*, std::vector<const Cell*>> hidden_after;
    const Cell* above = nullptr;
    for (const Cell& cell : notebook_.cells) {
      if (!cell.body) hidden_after[above].push_back(&cell);
      if (standing.contains(&cell)) above = &cell;
      if (!cell.body || standing.contains(&cell)) ids_.emplace(member_of(notebook_, cell, "id").in(notebook_.json));
    }
    if (earlier_ != nullptr) find_former_cells();
    const auto add_hidden = [&](const Cell* cell) {
      for (const Cell* hidden : hidden_after[cell]) add(hidden, hidden->object.in(notebook_.json));
    };
    add_hidden(nullptr);
    for (const ChangedCell& cell : cells) {
      add(cell.was, cell.was != nullptr ? standing_cell(*cell.was, cell.body.in(after_)) : new_cell(cell));
      if (cell.was != nullptr) add_hidden(cell.was);
    }
    if (list_.empty()) return notebook_.cells.empty() ? std::string(notebook_.list.in(notebook_.json)) : "[]";
    if (notebook_.cells.empty()) return '[' + style_.line_break(2) + list_ + style_.line_break(1) + ']';
    return fmt::format("{}{}{}", Span{notebook_.list.begin, notebook_.cells.front().object.begin}.in(notebook_.json),
                       list_, Span{notebook_.cells.back().object.end, notebook_.list.end}.in(notebook_.json));
  }

 private:
  void add(const Cell* old, std::string_view object) {
    if (last_ != nullptr && old == last_ + 1) {
      list_ += Span{last_->object.end, old->object.begin}.in(notebook_.json);
    } else if (!list_.empty()) {
      list_ += style_.separator(2);
    }
    list_ += object;
    last_ = old;
  }

  [[nodiscard]] std::string standing_cell(const Cell& cell, std::string_view body) const {
    std::string object(cell.object.in(notebook_.json));
    if (body == cell.body->in(notebook_.text)) return object;
    const ChangeSet changes = narrowed(ChangeSet({cell.shown, std::string(without_ending(body))}), cell.source.text);
    return object.replace(cell.value.begin - cell.object.begin, cell.value.size(),
                          style_.changed_source(cell.value.in(notebook_.json), cell.source, changes));
  }

  void find_former_cells() {
    for (const Cell& cell : earlier_->cells) {
      const std::string id(member_of(*earlier_, cell, "id").in(earlier_->json));
      if (!cell.body || id.empty() == notebook_.has_ids || (!id.empty() && ids_.contains(id))) continue;
      former_[{cell.type, cell.body->in(earlier_->text)}].push_back(&cell);
    }
  }

  std::string new_cell(const ChangedCell& cell) {
    const std::string_view source = without_ending(cell.body.in(after_));
    if (auto& same = former_[{cell.type, cell.body.in(after_)}]; !same.empty()) {
      const Cell* former = same.front();
      same.pop_front();
      return std::string(former->object.in(earlier_->json));
    }
    if (!notebook_.has_ids) return style_.new_cell(cell.type, source, "");
    // By its text and its place, so that the same edit always gives the same file.
    std::string id = std::to_string(cell.body.begin).append(source);
    do {
      id = hash_hex(id, 8);
    } while (!ids_.insert('"' + id + '"').second);
    return style_.new_cell(cell.type, source, id);
  }

  const Notebook& notebook_;
  const Notebook* earlier_;
  JsonStyle style_;
  std::string_view after_;
  std::set<std::string> ids_;  ///< With their quotes.
  std::map<std::pair<std::string_view, std::string_view>, std::deque<const Cell*>> former_;
  std::string list_;
  const Cell* last_ = nullptr;
};

}  // namespace

Result<ChangeSet> json_change(std::string_view json, const ChangeSet& changes, std::string_view earlier) {
  const bool is_new = is_blank(json);
  const Notebook notebook = Notebook::read(is_new ? kEmptyNotebook : json).value();
  const std::string after = changes.apply(notebook.text);
  if (is_new && is_shown_as_json(after)) {
    if (Notebook::read(after)) return ChangeSet({{0, json.size()}, after});
    return fail(ErrorKind::Refused, "would not be a notebook of nbformat 4",
                "Correct its JSON, or give its cells as Markdown with ```python cell fences.");
  }
  if (is_shown_as_json(after) && Notebook::read(after)) {
    return fail(ErrorKind::Refused, "is a notebook, whose JSON cannot be replaced", std::string(kHowToEdit));
  }
  const auto cells = STET_TRY(changed_cells(notebook, changes, after));
  STET_TRY(check_attachments(notebook, cells, after));
  const auto former = Notebook::read(earlier);
  const ChangeSet change({notebook.list, CellListWriter(notebook, former ? &*former : nullptr, after).list_of(cells)});
  return is_new ? ChangeSet({{0, json.size()}, change.apply(kEmptyNotebook)}) : change;
}

}  // namespace stet::notebook
