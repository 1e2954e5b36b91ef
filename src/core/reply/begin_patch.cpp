// `*** Begin Patch`, the format of OpenAI's apply_patch tool.
#include "core/base/strings.h"
#include "core/reply/hunk_lines.h"
#include "core/reply/scanner.h"

namespace stet::reply {
namespace {

constexpr std::string_view kPatchShape =
    "After *** Begin Patch come *** Add File: PATH, *** Delete File: PATH or *** Update File: PATH, the last with "
    "hunks that open with @@, and then *** End Patch.";

/// What follows "*** NAME".
std::optional<std::string_view> patch_command(std::string_view line, std::string_view name) {
  if (!line.starts_with("***")) return std::nullopt;
  line = trim(line.substr(3));
  if (!equals_ignoring_case(line.substr(0, name.size()), name)) return std::nullopt;
  line = trim(line.substr(name.size()));
  if (line.ends_with("***")) line = trim(line.substr(0, line.size() - 3));
  if (line.size() > 2 && line.starts_with('`') && line.ends_with('`')) line = line.substr(1, line.size() - 2);
  return line;
}

bool opens_patch(std::string_view line) {
  line = trim(line);
  return patch_command(line, "Begin Patch") || (line.contains("apply_patch") && line.ends_with("*** Begin Patch"));
}

/// From `cd web && apply_patch <<'EOF'`, on the scanner's line or the one above.
std::string_view folder_of_command(const Scanner& scanner) {
  const std::string_view command = trim(scanner.line(scanner.at - (scanner.line().contains("apply_patch") ? 0 : 1)));
  if (!command.starts_with("cd ") || !command.contains("apply_patch")) return {};
  const std::string_view folder = trim(command.substr(3, command.find_first_of("&;") - 3));
  return folder.size() > 2 && folder.find_first_of("\"'") == 0 ? folder.substr(1, folder.size() - 2) : folder;
}

std::size_t end_of_patch_hunk(const Scanner& scanner, bool at_headers) {
  std::size_t end = scanner.at;
  const auto ends = [&](std::string_view line) {
    return line.starts_with("*** ") || (at_headers && line == "***") || (at_headers && line.starts_with("@@")) ||
           trim_end(line) == "+*** End Patch";
  };
  while (end < scanner.lines.size() && !ends(scanner.line(end)) && !scanner.closes_fence(end)) ++end;
  return end;
}

void skip_diff_header(Scanner& scanner) {
  if (scanner.line().starts_with("--- ") && scanner.line(scanner.at + 1).starts_with("+++ ")) scanner.at += 2;
}

void read_added_file(Scanner& scanner) {
  skip_diff_header(scanner);
  if (scanner.line().starts_with("@@")) ++scanner.at;
  const std::size_t first = scanner.at;
  std::size_t end = end_of_patch_hunk(scanner, false);
  scanner.at = end;
  while (end > first && scanner.line(end - 1).empty()) --end;
  const bool is_signed = scanner.line(first).starts_with('+');
  std::string text;
  for (std::size_t index = first; index < end; ++index) {
    const std::string_view line = scanner.line(index);
    if (line.starts_with("\\ No newline")) continue;
    // A line amid the others may have lost its sign. These three are something else.
    const bool is_header = line.starts_with("+*** ") && line.contains(" File: ") && !text.contains("*** Begin Patch");
    const bool is_prose = index + 1 == end && !line.starts_with('+') && line.contains(' ') && !is_space(line[0]);
    if (is_signed && (is_header || is_prose || line.starts_with('-'))) {
      scanner.malformed(index, "a line may or may not belong to the new file",
                        "Start each line of a new file with +, and no header.");
      return;
    }
    text.append(line.substr(is_signed && line.starts_with('+') ? 1 : 0)).push_back('\n');
  }
  scanner.add(PairEdit{.new_text = std::move(text), .substring = true});
}

void read_patch_hunk(Scanner& scanner) {
  PlaceHints hints;
  for (; scanner.line().starts_with("@@"); ++scanner.at) {
    std::string_view landmark = trim(scanner.line().substr(2));
    hints.start_line = hunk_header(scanner.line()).start_line;
    if (landmark.ends_with("@@")) landmark = trim(landmark.substr(0, landmark.size() - 2));
    if (hints.start_line == 0 && !landmark.empty() && landmark != "...") hints.landmarks.emplace_back(landmark);
  }
  HunkEdit hunk = read_hunk_lines(scanner, end_of_patch_hunk(scanner, true));
  hints.at_end = patch_command(scanner.line(), "End of File").has_value();
  if (hints.at_end) ++scanner.at;
  hunk.hints = std::move(hints);
  if (!hunk.lines.empty()) scanner.add(std::move(hunk));
}

void read_updated_file(Scanner& scanner) {
  const auto new_name = patch_command(scanner.line(), "Move to:");
  if (new_name) ++scanner.at;
  skip_diff_header(scanner);
  const std::size_t first = scanner.parsed.edits.size();
  while (!scanner.done() &&
         end_of_patch_hunk(scanner, true) + (scanner.line().starts_with("@@") ? 1 : 0) > scanner.at) {
    read_patch_hunk(scanner);
    if (scanner.parsed.edits.size() > first + 1) scanner.parsed.edits.back().follows_last = true;
  }
  if (new_name) scanner.add(RenameEdit{std::string(*new_name)});
}

}  // namespace

bool starts_begin_patch(std::string_view line) {
  return opens_patch(line) || patch_command(line, "Update File:") || patch_command(line, "Add File:") ||
         patch_command(line, "Delete File:");
}

bool read_begin_patch(Scanner& scanner) {
  if (!starts_begin_patch(scanner.line())) return false;
  if (const std::string_view margin = indent_of(scanner.line()); !margin.empty()) {
    for (std::size_t index = scanner.at; index < scanner.lines.size(); ++index) {
      if (scanner.lines[index].starts_with(margin)) scanner.lines[index].remove_prefix(margin.size());
      if (scanner.lines[index].starts_with("*** End Patch")) break;
    }
  }
  const bool is_opened = opens_patch(scanner.line());
  const std::string_view folder = folder_of_command(scanner);
  const std::size_t first = scanner.parsed.edits.size();
  while (!scanner.done() && (is_opened || !scanner.closes_fence(scanner.at))) {
    const std::string_view line = scanner.line(scanner.at++);
    if (patch_command(line.substr(line.starts_with('+') ? 1 : 0), "End Patch")) {
      scanner.put_under(folder, first);
      return true;
    }
    if (const auto added = patch_command(line, "Add File:")) {
      scanner.file = *added;
      read_added_file(scanner);
    } else if (const auto deleted = patch_command(line, "Delete File:")) {
      scanner.file = *deleted;
      scanner.add(DeleteEdit{});
      scanner.at = end_of_patch_hunk(scanner, false);
    } else if (const auto updated = patch_command(line, "Update File:")) {
      scanner.file = *updated;
      read_updated_file(scanner);
    } else if (const auto moved = patch_command(line, "Move to:")) {
      scanner.add(RenameEdit{std::string(*moved)});
    } else if (!is_blank(line) && !opens_patch(line) && line != "***" && !patch_command(line, "End of File")) {
      if (scanner.done()) break;
      return scanner.malformed(scanner.at - 1, "a file's header or *** End Patch is due", std::string(kPatchShape));
    }
  }
  return scanner.done() && (is_opened || scanner.depth == 0) ? scanner.cut_off("*** End Patch") : true;
}

}  // namespace stet::reply
