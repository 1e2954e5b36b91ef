// SEARCH/REPLACE blocks, as aider, Cline and Roo spell them.
#include <algorithm>

#include "core/base/strings.h"
#include "core/outline/language.h"
#include "core/reply/file_names.h"
#include "core/reply/scanner.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"

namespace stet::reply {
namespace {

constexpr std::string_view kBlockShape =
    "A block is a line <<<<<<< SEARCH, the old lines, a line =======, the new lines, and a line >>>>>>> REPLACE. "
    "Put a backslash before a line of the text that looks like one of these.";

/// What follows a run of three or more of one of `signs`.
std::optional<std::string_view> after_run(std::string_view line, std::string_view signs) {
  line = trim(line);
  if (line.size() < 3 || !signs.contains(line[0]) || line[1] != line[0] || line[2] != line[0]) return std::nullopt;
  return trim(line.substr(std::min(line.size(), line.find_first_not_of(line[0]))));
}

bool is_marker(std::string_view line, std::string_view signs, std::string_view word, std::string_view older_word) {
  auto rest = after_run(line, signs);
  if (!rest) return false;
  if (rest->ends_with('>') || rest->ends_with(':')) rest->remove_suffix(1);
  // "--- original" opens a diff.
  const bool any_case = !line.contains("--- ") && !line.contains("+++ ");
  return *rest == word || *rest == older_word ||
         (any_case && (equals_ignoring_case(*rest, word) || equals_ignoring_case(*rest, older_word)));
}

/// The one word after `<<<<<<< SEARCH`: a file's name, or Roo's `:start_line:N`.
std::string_view word_after_marker(std::string_view line) {
  const std::string_view rest = after_run(line, "<").value_or("");
  const std::string_view word = rest.starts_with("SEARCH ") ? trim(rest.substr(7)) : "";
  return !word.contains(' ') && (word.starts_with(':') || (word.contains('.') && !word.ends_with('.'))) ? word : "";
}

bool is_bare_divider(std::string_view line) { return after_run(line, "=") == ""; }
/// It is the divider if the block has had none, and otherwise closes the block.
bool is_stray_replace(std::string_view line) { return after_run(line, "<=-") == "REPLACE"; }
bool is_divider(std::string_view line) { return is_bare_divider(line) || is_stray_replace(line); }

/// Of a range, the start.
std::optional<std::size_t> line_directive(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with(name)) return std::nullopt;
  return parse_count(trim(line.substr(name.size(), line.find('-') - name.size())));
}

bool file_has_lines(const Scanner& scanner, const std::string& lines) {
  return scanner.file_has &&
         (scanner.file_has(scanner.file, lines) || scanner.file_has(scanner.file, with_endings(lines, "\r\n")));
}

/// Leaves out Roo's `:start_line:` header, which models also leak into the new side, whole or in parts.
std::size_t skip_line_header(const Scanner& scanner, std::size_t first, bool expects_rule, std::size_t& start_line) {
  const std::size_t begin = first;
  if (const auto start = line_directive(scanner.line(first), ":start_line:")) {
    start_line = *start;
    ++first;
  }
  if (line_directive(scanner.line(first), ":end_line:")) ++first;
  if (first > begin) return after_run(scanner.line(first), "-") == "" ? first + 1 : first;
  const bool is_rule = expects_rule && scanner.line(first) == "-------" && !file_has_lines(scanner, "-------");
  return is_rule ? first + 1 : first;
}

std::string side_text(const Scanner& scanner, std::size_t first, std::size_t last, std::string_view margin) {
  std::string text;
  for (std::size_t index = first; index < last; ++index) {
    std::string_view line = scanner.line(index);
    if (line.starts_with(margin)) line.remove_prefix(margin.size());
    if (line.starts_with('\\') && after_run(line.substr(1), "<=>-+")) line.remove_prefix(1);
    text.append(line).push_back('\n');
  }
  return text;
}

/// Keeps the dividers that pass `test`, if any do.
template <class Test>
void prefer(std::vector<std::size_t>& dividers, Test test) {
  if (std::ranges::any_of(dividers, test)) std::erase_if(dividers, [&](std::size_t index) { return !test(index); });
}

/// Whether the line `index` underlines a title, or overlines one, if the block is divided at `divider`.
bool is_underline(const Scanner& scanner, std::size_t index, std::size_t open, std::size_t divider, std::size_t close) {
  const auto is_title = [&](std::size_t line) {
    return line > open && line < close && !is_blank(scanner.line(line)) && !is_divider(scanner.line(line));
  };
  if (is_title(index + 1) && index + 2 != divider && scanner.line(index + 2) == scanner.line(index)) return true;
  if (!is_title(index - 1) || is_title(index - 2)) return false;
  // A model may also write the divider again at the block's end.
  return index + 1 < close || scanner.line(index - 1).size() == scanner.line(index).size() ||
         is_divider(scanner.line(divider - 1));
}

/// Keeps the dividers that the file bears out: it has the old side, and the others are underlines.
void ask_the_file(const Scanner& scanner, std::vector<std::size_t>& dividers, std::size_t open, std::size_t close) {
  constexpr std::size_t kMostDividers = 16;
  if (dividers.size() < 2 || dividers.size() > kMostDividers) return;
  const bool is_prose = outline::language_of(scanner.file).is_prose();
  const std::vector<std::size_t> all = dividers;
  prefer(dividers, [&](std::size_t divider) {
    const std::string old_side = scanner.joined(open + 1, divider);
    return is_prose && (old_side.empty() || file_has_lines(scanner, std::string(without_ending(old_side)))) &&
           std::ranges::all_of(all, [&](std::size_t other) {
             return other == divider || is_underline(scanner, other, open, divider, close);
           });
  });
}

/// The lines between `open` and `close` that could be the divider, less those that are plainly text.
std::vector<std::size_t> dividers_between(const Scanner& scanner, std::size_t open, std::size_t close) {
  std::vector<std::size_t> dividers;
  std::optional<std::size_t> before_conflict;
  for (std::size_t index = open + 1; index < close; ++index) {
    const std::string_view line = scanner.line(index);
    if (line.starts_with("<<<<<<< ")) before_conflict = dividers.size();
    if (line.starts_with(">>>>>>> ") && before_conflict == dividers.size() - 1) dividers.pop_back();
    if (line.starts_with(">>>>>>> ")) before_conflict.reset();
    if (is_divider(line)) dividers.push_back(index);
  }
  const std::string_view marker = trim(scanner.line(open));
  const auto width = [&](std::size_t index) { return trim(scanner.line(index)).size(); };
  prefer(dividers, [&](std::size_t index) { return indent_of(scanner.line(index)) == indent_of(scanner.line(open)); });
  prefer(dividers, [&](std::size_t index) { return width(index) == marker.find_first_not_of(marker[0]); });
  prefer(dividers, [&](std::size_t index) { return width(index) == 7; });
  // The underline of a heading is as long as its title, and both sides have it.
  const auto fits_no_title = [&](std::size_t index) {
    return width(index) != width(index - 1) || is_divider(scanner.line(index - 1));
  };
  if (dividers.size() % 2 == 1) prefer(dividers, fits_no_title);
  if (dividers.size() == 3 && scanner.line(dividers[0] - 1) == scanner.line(dividers[2] - 1)) return {dividers[1]};
  ask_the_file(scanner, dividers, open, close);
  return dividers;
}

/// Whether the line `index` ends a block that has had `dividers` of them.
bool closes_block(const Scanner& scanner, std::size_t index, std::size_t dividers) {
  const std::string_view line = scanner.line(index);
  const bool is_whole_line = index + 1 < scanner.lines.size() || scanner.text.ends_with('\n');
  return is_replace_marker(line) || (is_whole_line && trim(line) == ">>>>>>>") ||
         (dividers > 0 && is_stray_replace(line));
}

/// For a block that is not closed before the line `limit`: aider also takes a second divider for its end.
std::optional<std::size_t> closing_divider(const Scanner& scanner, std::size_t open, std::size_t limit) {
  std::vector<std::size_t> dividers;
  for (std::size_t index = open + 1; index < limit; ++index) {
    if (is_bare_divider(scanner.line(index))) dividers.push_back(index);
  }
  const bool ends = dividers.size() == 2 && scanner.closes_fence(dividers[1] + 1);
  return ends && !outline::language_of(scanner.file).is_prose() ? std::optional(dividers[1]) : std::nullopt;
}

/// Early aider wrote `<<<<<<< HEAD`, as git does, but closed it with `>>>>>>> updated`.
bool opens_as_a_conflict(const Scanner& scanner) {
  if (trim_end(scanner.line()) != "<<<<<<< HEAD") return false;
  std::size_t index = scanner.at + 1;
  while (index < scanner.lines.size() && !after_run(scanner.line(index), "<>")) ++index;
  return trim_end(scanner.line(index)) == ">>>>>>> updated";
}

/// Whether code follows the line `close`, as when the closing marker stands above the new lines instead of below.
bool is_followed_by_code(const Scanner& scanner, std::size_t close) {
  const std::string_view next = scanner.line(close + 1);
  if (is_blank(next) || fence_line(next) || is_search_marker(next) || trim(next).starts_with("</") ||
      trim(next).starts_with("]]>") || name_on_line(scanner, next)) {
    return false;
  }
  return scanner.fence || indent_of(next).size() > indent_of(scanner.line(close)).size();
}

bool calls_it_new(const Scanner& scanner) {
  const std::string prose = to_lower(scanner.joined(scanner.prose_begin, scanner.at));
  return prose.contains("creat") || prose.contains("new file");
}

}  // namespace

bool is_search_marker(std::string_view line) {
  return is_marker(line, "<-", "SEARCH", "ORIGINAL") || !word_after_marker(line).empty();
}
bool is_replace_marker(std::string_view line) { return is_marker(line, ">+", "REPLACE", "UPDATED"); }

bool read_search_replace(Scanner& scanner) {
  if (!is_search_marker(scanner.line()) && !opens_as_a_conflict(scanner)) return false;
  take_name(scanner);
  PairEdit pair;
  const std::string_view word = word_after_marker(scanner.line());
  pair.hints.start_line = line_directive(word, ":start_line:").value_or(0);
  if (!word.empty() && !word.starts_with(':')) scanner.file = word;
  const std::size_t open = scanner.at;
  std::size_t close = open + 1;
  for (std::size_t seen = 0; !closes_block(scanner, close, seen); ++close) {
    seen += is_divider(scanner.line(close)) ? 1 : 0;
    if (close < scanner.lines.size() && !is_search_marker(scanner.line(close))) continue;
    if (const auto divider = closing_divider(scanner, open, close)) {
      close = *divider;
      break;
    }
    if (close >= scanner.lines.size()) return scanner.cut_off("the >>>>>>> REPLACE that closes a block");
    return scanner.malformed(close, "a block opens before the last one is closed", std::string(kBlockShape));
  }
  const std::size_t after = close + 1;
  auto dividers = dividers_between(scanner, open, close);
  const bool has_spare = dividers.size() == 2 && dividers[1] + 1 == close && dividers[0] + 1 < dividers[1];
  if (has_spare && scanner.is_file(scanner.file) && scanner.file_has && !file_has_lines(scanner, "=======")) {
    dividers.pop_back();
    --close;
  }
  if (dividers.size() != 1) {
    return scanner.malformed(dividers.empty() ? close : dividers[1],
                             dividers.empty() ? "a block closes without a =======" : "a block has a second =======",
                             std::string(kBlockShape));
  }
  if (dividers[0] + 1 == close && is_followed_by_code(scanner, close)) {
    return scanner.malformed(after, "there is text below a block whose new side is empty", std::string(kBlockShape));
  }
  std::size_t leaked_line = 0;
  const std::string_view margin = indent_of(scanner.line(open));
  const std::size_t old_begin = skip_line_header(scanner, open + 1, true, pair.hints.start_line);
  const std::size_t new_begin = skip_line_header(scanner, dividers[0] + 1, old_begin > open + 1, leaked_line);
  pair.old_text = side_text(scanner, old_begin, dividers[0], margin);
  pair.new_text = side_text(scanner, new_begin, close, margin);
  pair.may_append = pair.old_text.empty() && !calls_it_new(scanner);
  scanner.add(std::move(pair));
  scanner.at = after;
  return true;
}

}  // namespace stet::reply
