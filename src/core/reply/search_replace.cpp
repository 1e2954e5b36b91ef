// SEARCH/REPLACE blocks, as aider, Cline and Roo spell them.
#include <algorithm>

#include "core/base/strings.h"
#include "core/reply/file_names.h"
#include "core/reply/scanner.h"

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

bool is_divider(std::string_view line) { return after_run(line, "=") == ""; }

std::optional<std::size_t> line_directive(std::string_view line, std::string_view name) {
  line = trim(line);
  return line.starts_with(name) ? parse_count(trim(line.substr(name.size()))) : std::nullopt;
}

/// Leaves out Roo's `:start_line:` header, which models also leak into the new side.
std::size_t skip_line_header(const Scanner& scanner, std::size_t first, std::size_t& start_line) {
  const auto start = line_directive(scanner.line(first), ":start_line:");
  if (!start) return first;
  start_line = *start;
  if (line_directive(scanner.line(++first), ":end_line:")) ++first;
  return after_run(scanner.line(first), "-") == "" ? first + 1 : first;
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
  if (dividers.size() % 2 == 1) prefer(dividers, [&](std::size_t index) { return width(index) != width(index - 1); });
  if (dividers.size() == 3 && scanner.line(dividers[0] - 1) == scanner.line(dividers[2] - 1)) return {dividers[1]};
  return dividers;
}

}  // namespace

bool is_search_marker(std::string_view line) { return is_marker(line, "<-", "SEARCH", "ORIGINAL"); }
bool is_replace_marker(std::string_view line) { return is_marker(line, ">+", "REPLACE", "UPDATED"); }

bool read_search_replace(Scanner& scanner) {
  if (!is_search_marker(scanner.line())) return false;
  take_name(scanner);
  const std::size_t open = scanner.at;
  std::size_t close = open + 1;
  const auto closes = [&](std::size_t index) {
    const bool is_whole_line = index + 1 < scanner.lines.size() || scanner.text.ends_with('\n');
    return is_replace_marker(scanner.line(index)) || (is_whole_line && trim(scanner.line(index)) == ">>>>>>>");
  };
  for (; !closes(close); ++close) {
    if (close >= scanner.lines.size()) return scanner.cut_off("the >>>>>>> REPLACE that closes a block");
    if (is_search_marker(scanner.line(close))) {
      return scanner.malformed(close, "a block opens before the last one is closed", std::string(kBlockShape));
    }
  }
  const auto dividers = dividers_between(scanner, open, close);
  if (dividers.size() != 1) {
    return scanner.malformed(dividers.empty() ? close : dividers[1],
                             dividers.empty() ? "a block closes without a =======" : "a block has a second =======",
                             std::string(kBlockShape));
  }
  PairEdit pair;
  std::size_t leaked_line = 0;
  const std::string_view margin = indent_of(scanner.line(open));
  pair.old_text = side_text(scanner, skip_line_header(scanner, open + 1, pair.hints.start_line), dividers[0], margin);
  pair.new_text = side_text(scanner, skip_line_header(scanner, dividers[0] + 1, leaked_line), close, margin);
  scanner.add(std::move(pair));
  scanner.at = close + 1;
  return true;
}

}  // namespace stet::reply
