// Unified diffs, from git's own to a model's rough idea of one.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/reply/file_names.h"
#include "core/reply/hunk_lines.h"
#include "core/reply/scanner.h"
#include "core/text/code_fence.h"

namespace stet::reply {
namespace {

constexpr std::string_view kNoFile = "/dev/null";

struct DiffHeader {
  std::string old_name;
  std::string new_name;
  bool creates = false;
  bool deletes = false;
  bool renames = false;
  bool from_git = false;
};

/// Undoes git's quoting, and drops a time stamp.
std::string diff_path(std::string_view text) {
  text = trim(text.substr(0, text.find('\t')));
  if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"')) return std::string(text);
  std::string path;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] != '\\') {
      path += text[at];
    } else if (++at; is_digit(text[at]) && at + 3 < text.size()) {
      path += static_cast<char>((text[at] - '0') * 64 + (text[at + 1] - '0') * 8 + (text[at + 2] - '0'));
      at += 2;
    } else {
      path += text[at] == 't' ? '\t' : text[at] == 'n' ? '\n' : text[at];
    }
  }
  return path;
}

bool starts_file_pair(const Scanner& scanner, std::size_t index) {
  return scanner.line(index).starts_with("--- ") && scanner.line(index + 1).starts_with("+++ ");
}

/// A lone `--- a/x` or `+++ b/x` right above a hunk.
bool starts_half_pair(const Scanner& scanner, std::size_t index) {
  const std::string_view line = scanner.line(index);
  return (line.starts_with("--- a/") || line.starts_with("+++ ")) && scanner.line(index + 1).starts_with("@@");
}

/// Takes off what follows a file's name: "(original)", a date.
void drop_remark(const Scanner& scanner, std::string& name) {
  const std::size_t gap = name.find(' ');
  if (gap == std::string::npos || scanner.is_file(name) || (name[gap + 1] != '(' && !is_digit(name[gap + 1]))) return;
  if (scanner.is_file(name.substr(0, gap))) name.resize(gap);
}

void drop_prefixes(const Scanner& scanner, DiffHeader& header) {
  const bool paired = (header.old_name.starts_with("a/") || header.old_name == kNoFile) &&
                      (header.new_name.starts_with("b/") || header.new_name == kNoFile);
  for (std::string* name : {&header.old_name, &header.new_name}) {
    if (name->size() < 3 || (*name)[1] != '/' || !is_lower((*name)[0])) continue;
    if (paired || (!scanner.is_file(*name) && scanner.is_file(name->substr(2)))) name->erase(0, 2);
  }
  drop_remark(scanner, header.old_name);
  drop_remark(scanner, header.new_name);
  // As `diff -r old new` prints them.
  const std::string below = header.old_name.substr(header.old_name.find('/') + 1);
  if (header.old_name != header.new_name && header.new_name.substr(header.new_name.find('/') + 1) == below && !paired &&
      !scanner.is_file(header.old_name) && !scanner.is_file(header.new_name) && scanner.is_file(below)) {
    header.old_name = header.new_name = below;
  }
}

void read_git_line(std::string_view names, DiffHeader& header) {
  // A name may have spaces, but unless the file is renamed the two are as long as each other.
  const std::size_t middle = names.size() / 2;
  const std::size_t gap = names.size() % 2 == 1 && names[middle] == ' ' ? middle : names.find(' ');
  header.old_name = diff_path(names.substr(0, gap));
  header.new_name = gap == std::string_view::npos ? header.old_name : diff_path(names.substr(gap + 1));
}

DiffHeader read_diff_header(Scanner& scanner) {
  DiffHeader header;
  std::string renamed_from;
  std::string renamed_to;
  if (scanner.line().starts_with("diff --git ")) {
    read_git_line(trim(scanner.line(scanner.at++).substr(11)), header);
  }
  for (;; ++scanner.at) {
    const std::string_view line = scanner.line();
    if (line.starts_with("rename from ")) {
      renamed_from = diff_path(line.substr(12));
    } else if (line.starts_with("rename to ")) {
      renamed_to = diff_path(line.substr(10));
    } else if (line.starts_with("copy from ") || line.starts_with("Binary files ") || line == "GIT binary patch" ||
               (line.contains(" mode ") && (line.ends_with(" 120000") || line.ends_with(" 160000")))) {
      scanner.refuse(RefusalCode::Unsupported, fmt::format("the diff has \"{}\"", shortened(line, 80)),
                     "Stet changes text files only. Use git apply for copies, links and binary files.");
      return header;
    } else if (line.starts_with("new mode ") || line == "new file mode 100755") {
      scanner.parsed.notices.push_back(fmt::format("\"{}\" was not carried out: Stet does not set modes", line));
    } else if (!line.starts_with("index ") && !line.starts_with("old mode ") && !line.contains("similarity index ") &&
               !line.starts_with("new file mode") && !line.starts_with("deleted file mode")) {
      break;
    }
    header.creates |= line.starts_with("new file");
    header.deletes |= line.starts_with("deleted file");
    header.from_git |= line.starts_with("index ");
  }
  if (starts_file_pair(scanner, scanner.at)) {
    header.old_name = diff_path(scanner.line(scanner.at++).substr(4));
    header.new_name = diff_path(scanner.line(scanner.at++).substr(4));
  } else if (starts_half_pair(scanner, scanner.at)) {
    header.old_name = header.new_name = diff_path(scanner.line(scanner.at++).substr(4));
  }
  const bool has_prefixes = header.old_name.starts_with("a/") && header.new_name.starts_with("b/");
  drop_prefixes(scanner, header);
  if (!renamed_from.empty() && !renamed_to.empty()) {
    std::tie(header.old_name, header.new_name) = {renamed_from, renamed_to};
  }
  header.creates |= header.old_name == kNoFile;
  header.deletes |= header.new_name == kNoFile;
  // `a.py.orig` and `a.py.new` are two states of one file.
  const auto [shorter, longer] = std::minmax(header.old_name, header.new_name);
  const bool is_copy = longer.starts_with(shorter + ".") && shorter.contains('.');
  header.renames = !header.creates && !header.deletes && header.old_name != header.new_name &&
                   ((has_prefixes && !is_copy) || !renamed_to.empty());
  return header;
}

/// The file that the hunks change, or nothing if the header does not name one: "--- before", "+++ after".
std::string target_of(const Scanner& scanner, const DiffHeader& header) {
  if (header.creates) return header.new_name;
  if (header.deletes || header.renames || header.old_name == header.new_name) return header.old_name;
  if (scanner.is_file(header.new_name)) return header.new_name;
  return scanner.is_file(header.old_name) || scanner.file.empty() ? header.old_name : "";
}

bool is_bullet(std::string_view line) {
  return line.size() > 2 && line.starts_with("- ") && !is_space(line[2]) && !line.starts_with("- * ");
}

bool ends_any_hunk(const Scanner& scanner, std::size_t index) {
  const std::string_view line = scanner.line(index);
  if (index >= scanner.lines.size() || line.starts_with("@@") || line.starts_with("diff ")) return true;
  if (scanner.fence ? scanner.closes_fence(index) : is_backtick_fence(line)) return true;
  // A removed "-- a" and an added "++ b" look like a header, but no hunk follows them.
  if (starts_file_pair(scanner, index)) {
    const std::string_view name = line.substr(4);
    if (scanner.line(index + 2).starts_with("@@") || name.starts_with("a/") || name == kNoFile ||
        scanner.is_file(name)) {
      return true;
    }
  }
  return line.starts_with("*** End Patch") || starts_begin_patch(line) || line.starts_with("Index: ") ||
         (is_search_marker(line) && (line.starts_with('<') || line.starts_with("------- "))) || line == "EOF";
}

/// Outside a fence, the lines tell where the prose begins: a paragraph is part of the hunk if it shows signs.
std::size_t end_of_unfenced_hunk(const Scanner& scanner, std::size_t limit) {
  std::size_t end = scanner.at;
  for (std::size_t first = end; first < limit;) {
    std::size_t last = first;
    bool has_change = false;
    bool has_bullet = false;
    for (; last < limit && !scanner.line(last).empty(); ++last) {
      const std::string_view line = scanner.line(last);
      if (line == "-- " && last > scanner.at &&
          is_digit(scanner.line(last + 1).empty() ? ' ' : scanner.line(last + 1)[0])) {
        return last;  // The signature of git format-patch.
      }
      has_bullet |= is_bullet(line);
      has_change |= line.starts_with('+') || (line.starts_with('-') && !is_bullet(line) && line != "---");
      const bool is_signed =
          line.starts_with(' ') || line.starts_with('+') || line.starts_with('-') || line.starts_with('\\');
      const bool goes_on = first == scanner.at || has_change || scanner.line(first).starts_with(' ');
      if (is_signed && goes_on) end = last + 1;
    }
    if (last > first && end <= first && (has_bullet || !scanner.line(first).starts_with('\t'))) break;
    first = last + 1;
  }
  while (end < limit && scanner.line(end).empty()) ++end;
  return end;
}

/// Where the counts end the hunk, if they are right and what follows is no part of it.
std::optional<std::size_t> counted_end(const Scanner& scanner, HunkCounts left) {
  std::size_t end = scanner.at;
  for (; left != HunkCounts{} || scanner.line(end).starts_with('\\'); ++end) {
    const std::string_view line = scanner.line(end);
    if (end >= scanner.lines.size() || (!line.empty() && !std::string_view(" +-\\").contains(line[0]))) {
      return std::nullopt;
    }
    if (line.starts_with('\\')) continue;
    if (!line.starts_with('+') && left.old_lines-- == 0) return std::nullopt;
    if (!line.starts_with('-') && left.new_lines-- == 0) return std::nullopt;
  }
  if (scanner.line(end - 1).starts_with("+++ ") || !ends_any_hunk(scanner, end)) return std::nullopt;
  return end;
}

bool looks_cut(const Scanner& scanner, const HunkEdit& hunk, const HunkHeader& header) {
  if (scanner.fence || scanner.depth > 0 || scanner.at < scanner.lines.size() || hunk.lines.empty()) return false;
  const bool in_mid_line = !scanner.text.ends_with('\n');
  const HunkCounts seen = counts_of(hunk);
  if (header.counts && seen.old_lines >= header.counts->old_lines && seen.new_lines >= header.counts->new_lines) {
    return false;
  }
  if (hunk.lines.back().is_context()) return std::ranges::all_of(hunk.lines, &EditLine::is_context);
  const bool has_lead = hunk.lines.size() > 2 && hunk.lines[0].is_context() && hunk.lines[1].is_context();
  return header.counts ? in_mid_line || has_lead : in_mid_line && has_lead;
}

HunkEdit read_diff_hunk(Scanner& scanner, bool from_git) {
  const HunkHeader header = scanner.line().starts_with("@@") ? hunk_header(scanner.line(scanner.at++)) : HunkHeader{};
  std::optional<std::size_t> end = header.counts ? counted_end(scanner, *header.counts) : std::nullopt;
  if (!end) {
    for (end = scanner.at; !ends_any_hunk(scanner, *end);) ++*end;
    if (!scanner.fence) end = end_of_unfenced_hunk(scanner, *end);
  }
  HunkEdit hunk = read_hunk_lines(scanner, *end, header.counts);
  hunk.hints.start_line = header.start_line;
  hunk.from_tool = from_git && header.counts == counts_of(hunk);
  hunk.may_be_cut = looks_cut(scanner, hunk, header);
  if (hunk.lines.empty() && scanner.at >= scanner.lines.size() && !scanner.fence) {
    scanner.cut_off("the lines of a hunk");
  }
  return hunk;
}

bool starts_headless_hunk(const Scanner& scanner, std::size_t index) {
  const auto is_diff = [](std::string_view info) {
    return info.starts_with("diff") || info == "patch" || info == "udiff";
  };
  return scanner.fence && is_diff(scanner.fence->info) && index == scanner.fence_at + 1;
}

}  // namespace

bool starts_unified_diff(const Scanner& scanner, std::size_t index) {
  const std::string_view line = scanner.line(index);
  return line.starts_with("diff --git ") || starts_file_pair(scanner, index) || starts_half_pair(scanner, index) ||
         line.starts_with("@@ ") || trim_end(line) == "@@";
}

bool read_unified_diff(Scanner& scanner) {
  if (!starts_unified_diff(scanner, scanner.at)) return false;
  take_name(scanner);
  const std::size_t first = scanner.at;
  const DiffHeader header = read_diff_header(scanner);
  if (std::string target = target_of(scanner, header); !target.empty()) scanner.file = std::move(target);
  std::vector<HunkEdit> hunks;
  const bool has_names = scanner.at > first && scanner.line(scanner.at - 1).starts_with("+++ ");
  while (!scanner.done() && (scanner.line().starts_with("@@") || (hunks.empty() && has_names))) {
    hunks.push_back(read_diff_hunk(scanner, header.from_git));
  }
  std::erase_if(hunks, [](const HunkEdit& hunk) { return hunk.lines.empty(); });
  if (header.creates || header.deletes) {
    std::string text;
    for (const HunkEdit& hunk : hunks) {
      text += text_without(hunk, header.creates ? EditLine::Role::Removed : EditLine::Role::Added);
      if (hunk.may_be_cut && !scanner.text.ends_with('\n')) return scanner.cut_off("the end of a hunk");
    }
    const bool final_newline = hunks.empty() || hunks.back().final_newline != FinalNewline::Remove;
    const bool from_tool = hunks.size() == 1 && hunks.front().from_tool;
    // A model's new file is checked for damage as any new side is. Whatever git wrote is meant.
    if (header.creates && final_newline && !from_tool) {
      scanner.add(PairEdit{.new_text = text, .substring = true});
    } else {
      scanner.add(header.creates ? Edit::Action(CreateEdit{text, final_newline}) : DeleteEdit{text});
    }
    return true;
  }
  if (hunks.empty() && !header.renames && scanner.done()) return scanner.cut_off("the hunks of a diff");
  for (HunkEdit& hunk : hunks) scanner.add(std::move(hunk));
  if (header.renames) scanner.add(RenameEdit{header.new_name});
  return true;
}

bool read_headless_hunk(Scanner& scanner) {
  if (!starts_headless_hunk(scanner, scanner.at)) return false;
  std::size_t end = scanner.at;
  bool has_change = false;
  for (; !ends_any_hunk(scanner, end); ++end) {
    has_change |= scanner.line(end).starts_with('+') || scanner.line(end).starts_with('-');
  }
  if (!has_change) return false;
  take_name(scanner);
  if (auto name = name_in_comment(scanner, scanner.line())) {
    scanner.file = std::move(*name);
    ++scanner.at;
  }
  scanner.add(read_diff_hunk(scanner, false));
  return true;
}

}  // namespace stet::reply
