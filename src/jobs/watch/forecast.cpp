#include "jobs/watch/forecast.h"

#include <algorithm>
#include <optional>
#include <set>

#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/reply/resolve_reply.h"
#include "core/text/diff.h"

#include "core/text/lines.h"
#include "infra/system/environment.h"
#include "infra/system/folder_entries.h"
#include "jobs/watch/file_table.h"

namespace stet::watch {
namespace {

std::string name_from(const workspace::Workspace& workspace, const fs::path& folder, std::string_view path) {
  const auto home = path.starts_with("~/") ? environment_variable("HOME") : std::nullopt;
  return workspace.name_of_typed((home ? fs::path(*home) / path.substr(2) : folder / path).native());
}

/// Cut at a shell's signs, and again at quotes alone, which may hold a name with spaces. A word too many does no harm.
std::set<std::string> words_of(std::string_view command) {
  constexpr std::size_t kMostWords = 500;
  std::set<std::string> words;
  for (const std::string_view signs : {" \t\r\n;|&<>()=,:`'\"", "'\"\n"}) {
    for (std::size_t at = 0; at < command.size() && words.size() < kMostWords;) {
      const std::size_t end = std::min(command.find_first_of(signs, at), command.size());
      if (end > at) words.emplace(command.substr(at, end - at));
      at = end + 1;
    }
  }
  return words;
}

std::vector<std::string> paths_fitting(const fs::path& folder, const std::string& word) {
  std::error_code ignored;
  if (fs::exists(folder / word, ignored)) return {word};
  // A pattern from the root of the disk, such as a comment's "/**/", could take long.
  if (!word.contains('*') || (word.starts_with('/') && !word.starts_with(folder.native())) || word.contains(".."))
    return {};
  return paths_matching(folder / word);
}

/// As the agents do it: exactly, line ends aside.
std::optional<std::string> replaced(std::string text, const std::vector<Replacement>& replacements) {
  for (const Replacement& each : replacements) {
    const std::string_view ending =
        text.contains(each.old_text) && each.old_text.contains('\n') ? "" : ending_near(text, 0);
    const auto spelled = [&](const std::string& part) { return ending.empty() ? part : with_endings(part, ending); };
    const std::string old_text = spelled(each.old_text);
    if (old_text.empty()
            ? !text.empty()
            : !text.contains(old_text) || (!each.everywhere && text.find(old_text) != text.rfind(old_text)))
      return std::nullopt;
    text = old_text.empty() ? each.new_text : replace_all(text, old_text, spelled(each.new_text));
  }
  return text;
}

std::optional<std::string> with_cell_edit(const std::string& text, const CellEdit& edit) {
  auto notebook = parse_json(text);
  if (!notebook || !field(*notebook, "cells").is_array()) return std::nullopt;
  json::array& cells = notebook->as_object()["cells"].as_array();
  auto* cell = std::ranges::find(cells, std::optional(edit.id),
                                 [](const json::value& each) { return string_field(each, "id"); });
  // Cells without ids are called by their places.
  if (const auto place = edit.id.starts_with("cell-") ? parse_count(edit.id.substr(5)) : std::nullopt;
      cell == cells.end() && place) {
    cell = cells.begin() + std::min(*place, cells.size());
  }
  if (edit.mode == "insert" && (edit.id.empty() || cell != cells.end())) {
    cells.insert(edit.id.empty() ? cells.begin() : cell + 1,
                 json::object{{"cell_type", edit.type}, {"metadata", json::object()}, {"source", edit.source}});
  } else if (cell == cells.end() || !cell->is_object()) {
    return std::nullopt;
  } else if (edit.mode == "delete") {
    cells.erase(cell);
  } else {
    cell->as_object()["source"] = edit.source;
  }
  return write_json_indented(*notebook);
}

std::optional<std::string> result_of(const workspace::Workspace& workspace, const std::string& name,
                                     const workspace::Content& before, const FileEdit& edit) {
  // Under a name that is no notebook's, since the edit is of the file's own text and not of its cells.
  const auto file = snapshot_of("", before, workspace.encoding_for(name, before.value_or("")));
  if (!file) return edit.whole_text;
  std::optional<std::string> text;
  if (edit.whole_text) text = with_endings(*edit.whole_text, ending_near(file->text, 0));
  if (!edit.replacements.empty()) text = replaced(file->text, edit.replacements);
  if (edit.cell) text = with_cell_edit(file->text, *edit.cell);
  return text ? bytes_after(*file, diff_lines(file->text, *text)).value_or(*text) : text;
}

std::vector<landing::Rewrite> patch_forecast(const workspace::Workspace& workspace, const Event& event) {
  const auto resolution = reply::resolve_reply(event.call.patch, "", [&](std::string_view path) {
    return workspace.snapshot(name_from(workspace, event.folder, path));
  });
  std::vector<landing::Rewrite> rewrites;
  if (!resolution || !resolution->refusals.empty()) return rewrites;
  for (const patch::ResolvedFile& file : resolution->files) {
    const auto before = file.base.exists ? workspace::Content(file.base.bytes()) : std::nullopt;
    const std::string after = bytes_after(file.base, file.changes).value_or(file.changes.apply(file.base.text));
    rewrites.push_back(
        {file.base.name, before, file.deleted || !file.new_name.empty() ? std::nullopt : workspace::Content(after)});
    if (!file.new_name.empty())
      rewrites.push_back(
          {file.new_name, workspace::content_of(workspace.path_of(file.new_name)).value_or(std::nullopt), after});
  }
  return rewrites;
}

}  // namespace

std::vector<std::string> files_named(const workspace::Workspace& workspace, const Event& event) {
  std::vector<std::string> names;
  const auto add = [&](std::string_view path) { names.push_back(name_from(workspace, event.folder, path)); };
  if (event.call.edit) add(event.call.edit->path);
  for (const std::string_view line : split_lines(event.call.patch)) {
    if (trim(line).starts_with("*** ") && line.contains(": ")) add(trim(line.substr(line.find(": ") + 2)));
  }
  for (const std::string& word : words_of(event.call.command)) {
    for (const std::string& path : paths_fitting(event.folder, word)) add(path);
  }
  return names;
}

std::vector<landing::Rewrite> forecast(const workspace::Workspace& workspace, const Event& event) {
  if (!event.call.patch.empty()) return patch_forecast(workspace, event);
  if (!event.call.edit) return {};
  const std::string name = name_from(workspace, event.folder, event.call.edit->path);
  if (const Stamp stamp = stamp_of(workspace.path_of(name)); stamp.mode != 0 && !stamp.is_file()) return {};
  const auto before = workspace::content_of(workspace.path_of(name));
  auto after = before ? result_of(workspace, name, *before, *event.call.edit) : std::nullopt;
  if (!after) return {};
  return {{name, *before, std::move(after)}};
}

}  // namespace stet::watch
