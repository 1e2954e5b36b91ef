#include "infra/git/file_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::git {
namespace {

using Status = FileDiff::Status;
constexpr std::string_view kNoFile = "/dev/null";
constexpr std::string_view kBom = "\xEF\xBB\xBF";
constexpr std::string_view kEscapeLetters = "abtnvfr\"\\";
constexpr std::string_view kEscapedBytes = "\a\b\t\n\v\f\r\"\\";

std::string_view first_line_of(std::string_view text) {
  return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Consumes a C-quoted name from the start of `text`.
std::string take_quoted(std::string_view& text) {
  std::string name;
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') {
    if (text[at] != '\\' || at + 1 == text.size()) {
      name += text[at++];
    } else if (at + 3 < text.size() && is_digit(text[at + 1])) {
      name += static_cast<char>((text[at + 1] - '0') * 64 + (text[at + 2] - '0') * 8 + (text[at + 3] - '0'));
      at += 4;
    } else {
      const std::size_t letter = kEscapeLetters.find(text[at + 1]);
      name += letter == std::string_view::npos ? text[at + 1] : kEscapedBytes[letter];
      at += 2;
    }
  }
  text.remove_prefix(std::min(at + 1, text.size()));
  return name;
}

/// A tab ends an unquoted name: a timestamp may follow.
std::string read_name(std::string_view text) {
  if (text.starts_with('"')) return take_quoted(text);
  return std::string(text.substr(0, text.find('\t')));
}

std::string quote_name(std::string_view name) {
  if (name.find_first_of(kEscapedBytes) == std::string_view::npos) return std::string(name);
  std::string text = "\"";
  for (const char c : name) {
    const std::size_t escape = kEscapedBytes.find(c);
    text += escape == std::string_view::npos ? std::string{c} : std::string{'\\', kEscapeLetters[escape]};
  }
  return text + '"';
}

std::string_view without_first_folder(std::string_view name) { return name.substr(name.find('/') + 1); }

/// The path that two names stand for, whatever their prefixes: `a/` and `b/`, `i/` and `w/`, `old/` and `new/`, none.
std::string shared_path(std::string_view before, std::string_view after) {
  if (before == kNoFile) return std::string(after.starts_with("b/") ? after.substr(2) : after);
  if (after == kNoFile) return std::string(before.starts_with("a/") ? before.substr(2) : before);
  const bool prefixed =
      before != after && (after.starts_with("b/") || without_first_folder(before) == without_first_folder(after));
  return std::string(prefixed ? without_first_folder(after) : after);
}

/// Names with spaces are not quoted, but the two are equal unless a `rename` line follows, so the middle splits them.
std::string path_in_git_header(std::string_view names) {
  if (names.starts_with('"')) {
    const std::string before = take_quoted(names);
    return shared_path(before, read_name(trim_start(names)));
  }
  std::size_t gap = names.size() / 2;
  if (gap >= names.size() || names[gap] != ' ') gap = names.rfind(' ');
  return shared_path(names.substr(0, gap), read_name(names.substr(gap + 1)));
}

std::string blob_id(std::string_view id) {
  return id.find_first_not_of('0') == std::string_view::npos ? "" : std::string(id);
}

void read_index_line(std::string_view line, FileDiff& file) {
  const auto words = split(line, ' ');
  const std::size_t dots = words[0].find("..");
  if (dots == std::string_view::npos) return;
  file.old_blob = blob_id(words[0].substr(0, dots));
  file.blob = blob_id(words[0].substr(dots + 2));
  if (words.size() > 1) file.old_mode = file.mode = words[1];
}

/// Whether it was one of git's header lines.
bool read_header_line(std::string_view line, FileDiff& file) {
  if (take_prefix(line, "new file mode ")) {
    file.status = Status::Added;
    file.mode = line;
  } else if (take_prefix(line, "deleted file mode ")) {
    file.status = Status::Deleted;
    file.old_mode = line;
  } else if (take_prefix(line, "old mode ")) {
    file.old_mode = line;
  } else if (take_prefix(line, "new mode ")) {
    file.mode = line;
  } else if (const bool copy = take_prefix(line, "copy from "); copy || take_prefix(line, "rename from ")) {
    file.status = copy ? Status::Copied : Status::Renamed;
    file.old_path = read_name(line);
  } else if (take_prefix(line, "copy to ") || take_prefix(line, "rename to ")) {
    file.path = read_name(line);
  } else if (take_prefix(line, "index ")) {
    read_index_line(line, file);
  } else if (line.starts_with("Binary files ") || line == "GIT binary patch") {
    file.binary = true;
  } else {
    return line.starts_with("similarity index ") || line.starts_with("dissimilarity index ");
  }
  return true;
}

/// "-12,3", or "-12" for a count of 1.
bool read_range(std::string_view text, char sign, std::size_t& start, std::size_t& count) {
  constexpr std::size_t kMostLines = 1'000'000'000;
  if (!text.starts_with(sign)) return false;
  const auto numbers = split(text.substr(1), ',');
  start = parse_count(numbers[0]).value_or(kMostLines);
  count = numbers.size() > 1 ? parse_count(numbers[1]).value_or(kMostLines) : 1;
  return numbers.size() <= 2 && start < kMostLines && count < kMostLines && (start > 0 || count == 0);
}

class DiffReader {
 public:
  explicit DiffReader(std::string_view text) : rest_(text) {}

  Result<std::vector<FileDiff>> read() {
    std::vector<FileDiff> files;
    while (!rest_.empty()) {
      std::string_view line = without_ending(peek());
      if (take_prefix(line, "diff --git ")) {
        files.push_back(read_git_header(line));
      } else if (at_file_names()) {
        files.push_back(read_plain_header());
      } else if (line.starts_with("@@ -")) {
        if (files.empty()) return broken("has a hunk before any file name");
        files.back().hunks.push_back(STET_TRY(read_hunk()));
      } else if (line.starts_with("diff --cc ") || line.starts_with("diff --combined ")) {
        return fail(ErrorKind::Usage, "the diff is a combined one, of a merge",
                    "Compare with one parent instead: `git diff HEAD^ HEAD`.");
      } else {
        take();
      }
    }
    return files;
  }

 private:
  [[nodiscard]] std::string_view peek() const { return first_line_of(rest_); }

  std::string_view take() {
    const std::string_view line = peek();
    rest_.remove_prefix(line.size());
    ++line_number_;
    return line;
  }

  [[nodiscard]] bool at_file_names() const {
    return rest_.starts_with("--- ") && rest_.substr(peek().size()).starts_with("+++ ");
  }

  [[nodiscard]] std::unexpected<Error> broken(std::string_view what) const {
    return fail(ErrorKind::Usage, fmt::format("the diff {} at line {}", what, line_number_),
                "Make it again with `git diff`, and pass it unedited.");
  }

  FileDiff read_plain_header() {
    const auto take_name = [&] {
      const std::string_view name = take().substr(4);
      return read_name(name.contains('\t') ? name : trim_end(name));
    };
    const std::string before = take_name();
    const std::string after = take_name();
    const std::string path = shared_path(before, after);
    const Status status = before == kNoFile ? Status::Added : after == kNoFile ? Status::Deleted : Status::Modified;
    return {.status = status, .path = path, .old_path = path};
  }

  FileDiff read_git_header(std::string_view names) {
    FileDiff file{.path = path_in_git_header(names)};
    file.old_path = file.path;
    take();
    while (!rest_.empty() && read_header_line(without_ending(peek()), file)) take();
    if (at_file_names()) read_plain_header();
    return file;
  }

  Result<Hunk> read_hunk() {
    const std::string_view header = peek();
    const auto words = split(without_ending(header), ' ');
    Hunk hunk;
    if (words.size() < 4 || !read_range(words[1], '-', hunk.old_start, hunk.old_count) ||
        !read_range(words[2], '+', hunk.new_start, hunk.new_count)) {
      return broken("has a hunk header that cannot be read");
    }
    take();
    // Only the counts tell a removed "-- x" from the next file's header.
    std::size_t old_left = hunk.old_count;
    std::size_t new_left = hunk.new_count;
    while (old_left > 0 || new_left > 0) {
      const std::string_view line = peek();
      // Editors and mail programs strip the space from a blank line of context.
      const char sign = line.empty() ? '\0' : without_ending(line).empty() ? ' ' : line.front();
      const bool in_old = sign == ' ' || sign == '-';
      const bool in_new = sign == ' ' || sign == '+';
      if ((!in_old && !in_new) || (in_old && old_left-- == 0) || (in_new && new_left-- == 0)) {
        return broken("has a hunk that does not match its header");
      }
      const auto kind = sign == ' ' ? HunkLine::Kind::Context
                        : in_old    ? HunkLine::Kind::Removed
                                    : HunkLine::Kind::Added;
      std::string text(take().substr(line.front() == sign ? 1 : 0));
      if (rest_.starts_with('\\') && text.ends_with('\n')) {
        take();
        text.pop_back();
      }
      if (hunk.new_start <= 1 && text.starts_with(kBom)) text.erase(0, kBom.size());
      hunk.lines.push_back({kind, std::move(text)});
    }
    // Skipping an added line here would leave it unreviewed.
    if (rest_.starts_with('+')) return broken("has a hunk that is longer than its header says");
    return hunk;
  }

  std::string_view rest_;
  std::size_t line_number_ = 1;
};

/// Drops the lines of the kind `here`, and brings in those of the other.
std::optional<std::string> other_side(const FileDiff& file, std::string_view text, HunkLine::Kind here) {
  const auto lines = lines_of(text);
  const bool is_old = here == HunkLine::Kind::Removed;
  std::string result;
  std::size_t next = 0;
  for (const Hunk& hunk : file.hunks) {
    const std::size_t count = is_old ? hunk.old_count : hunk.new_count;
    const std::size_t first = (is_old ? hunk.old_start : hunk.new_start) - (count > 0 ? 1 : 0);
    if (first < next || first + count > lines.size()) return std::nullopt;
    while (next < first) result += lines[next++];
    for (const HunkLine& line : hunk.lines) {
      const bool shared = line.kind == HunkLine::Kind::Context;
      if ((shared || line.kind == here) && without_ending(lines[next++]) != without_ending(line.text)) {
        return std::nullopt;
      }
      if (line.kind != here) result += shared ? lines[next - 1] : line.text;
    }
  }
  while (next < lines.size()) result += lines[next++];
  return result;
}

}  // namespace

char sign_of(HunkLine::Kind kind) {
  return kind == HunkLine::Kind::Context ? ' ' : kind == HunkLine::Kind::Added ? '+' : '-';
}

Result<std::vector<FileDiff>> parse_diff(std::string_view text) { return DiffReader(text).read(); }

std::string write_diff(const FileDiff& file) {
  const std::string before = quote_name("a/" + file.old_path);
  const std::string after = quote_name("b/" + file.path);
  const auto or_plain = [](const std::string& mode) { return mode.empty() ? "100644" : mode; };
  std::string text = fmt::format("diff --git {} {}\n", before, after);
  if (file.status == Status::Added) {
    text += fmt::format("new file mode {}\n", or_plain(file.mode));
  } else if (file.status == Status::Deleted) {
    text += fmt::format("deleted file mode {}\n", or_plain(file.old_mode));
  } else if (file.old_mode != file.mode) {
    text += fmt::format("old mode {}\nnew mode {}\n", or_plain(file.old_mode), or_plain(file.mode));
  }
  if (file.status == Status::Renamed || file.status == Status::Copied) {
    const std::string_view verb = file.status == Status::Renamed ? "rename" : "copy";
    text += fmt::format("{0} from {1}\n{0} to {2}\n", verb, quote_name(file.old_path), quote_name(file.path));
  }
  if (file.hunks.empty()) return text;
  text += fmt::format("--- {}\n+++ {}\n", file.status == Status::Added ? kNoFile : before,
                      file.status == Status::Deleted ? kNoFile : after);
  for (const Hunk& hunk : file.hunks) {
    text += fmt::format("@@ -{},{} +{},{} @@\n", hunk.old_start, hunk.old_count, hunk.new_start, hunk.new_count);
    for (const HunkLine& line : hunk.lines) {
      text.append(1, sign_of(line.kind)).append(line.text);
      if (!line.text.ends_with('\n')) text += "\n\\ No newline at end of file\n";
    }
  }
  return text;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(first_line_of(text));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::optional<std::string> text_after(const FileDiff& file, std::string_view before) {
  return other_side(file, before, HunkLine::Kind::Removed);
}

std::optional<std::string> text_before(const FileDiff& file, std::string_view after) {
  return other_side(file, after, HunkLine::Kind::Added);
}

std::vector<LineRange> added_lines(const FileDiff& file) {
  std::vector<LineRange> runs;
  for (const Hunk& hunk : file.hunks) {
    std::size_t number = hunk.new_start;
    for (const HunkLine& line : hunk.lines) {
      if (line.kind == HunkLine::Kind::Removed) continue;
      if (line.kind == HunkLine::Kind::Added) {
        if (runs.empty() || runs.back().last + 1 != number) runs.push_back({number, number});
        runs.back().last = number;
      }
      ++number;
    }
  }
  return runs;
}

}  // namespace stet::git
