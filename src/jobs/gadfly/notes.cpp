#include "jobs/gadfly/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/documents/format.h"
#include "core/outline/language.h"
#include "infra/system/files.h"
#include "infra/workspace/listing.h"

namespace stet::gadfly {
namespace {

std::string extension_of(std::string_view name) {
  const std::size_t dot = name.find_last_of("./");
  return dot == std::string_view::npos || name[dot] == '/' ? "" : to_lower(name.substr(dot + 1));
}

bool has_extension(std::string_view name, std::string_view extensions) {
  return is_among(extension_of(name), extensions);
}

Result<std::vector<std::string>> prose_files_under(const workspace::Workspace& workspace, const std::string& typed) {
  const std::string folder = workspace.name_of_typed(typed);
  const bool outside = fs::path(folder).is_absolute();
  auto names = outside ? STET_TRY(workspace::list_files(STET_TRY(workspace::Workspace::open(folder))))
                       : STET_TRY(workspace::list_files(workspace, folder == "." ? "" : folder));
  std::erase_if(names, [](const std::string& name) { return !is_prose_file(name); });
  for (std::string& name : names) {
    if (outside) name = (fs::path(folder) / name).string();
  }
  return names;
}

}  // namespace

outline::Prose prose_of(const Snapshot& note) {
  const outline::DocumentFormat* format = outline::language_of(note.name).traits.document;
  if (has_extension(note.name, "txt text")) return outline::kPlainText.prose(note.text);
  return (format == nullptr || format == &outline::kPlainText ? outline::kMarkdown : *format).prose(note.text);
}

bool is_prose_file(std::string_view name) {
  const outline::Language& language = outline::language_of(name);
  // An agent's rules are Markdown, but are not written for readers.
  return has_extension(name, "txt text") ||
         (language.is_prose() && !language.traits.is_plain_text && !has_extension(name, "mdc"));
}

Result<> check_readable(std::string_view name) {
  const std::string file(name);
  const std::string stem = file.substr(0, file.rfind('.'));
  const std::string problem = file + " is not Markdown or plain text";
  if (has_extension(name, "pdf")) {
    return fail(ErrorKind::Usage, problem, "Convert it first: pdftotext '" + file + "' '" + stem + ".txt'");
  }
  if (has_extension(name, "docx odt rtf epub")) {
    return fail(ErrorKind::Usage, problem, "Convert it first: pandoc '" + file + "' -o '" + stem + ".md'");
  }
  if (has_extension(name, "doc pages")) {
    return fail(ErrorKind::Usage, problem,
                "Export it as plain text, or save it as .docx and convert that with pandoc.");
  }
  return {};
}

Result<std::vector<NoteName>> find_notes(const workspace::Workspace& workspace, const std::vector<std::string>& paths,
                                         const Run& run) {
  std::vector<NoteName> notes;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
      const auto names = STET_TRY(prose_files_under(workspace, path));
      if (names.empty()) run.warn(path + " has no documents");
      for (const std::string& name : names) {
        if (seen.insert(name).second) notes.push_back({name, {}});
      }
      continue;
    }
    STET_TRY(check_readable(path));
    const std::string name = path == "-" ? "<stdin>" : workspace.name_of_typed(path);
    if (seen.insert(name).second) notes.push_back({name, path});
  }
  return notes;
}

Result<Snapshot> read_note(const workspace::Workspace& workspace, const NoteName& note) {
  if (note.typed == "-") return Snapshot{note.name, STET_TRY(workspace.read_typed("-")).text};
  if (note.typed.empty()) return workspace.snapshot(note.name);
  const outline::Language& language = outline::language_of(note.name);
  if (!language.is_prose() && !is_prose_file(note.name)) {
    return fail(ErrorKind::Usage, fmt::format("{} is {}, not Markdown or plain text", note.typed, language.name),
                "Convert it, or pass it on standard input to have it read as Markdown.");
  }
  return workspace.read_typed(note.typed);
}

}  // namespace stet::gadfly
