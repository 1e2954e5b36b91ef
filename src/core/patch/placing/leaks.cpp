#include "core/patch/placing/leaks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/patch/placing/misses.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

std::string_view letters_from(std::string_view text) {
  return text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_lower) - text.begin()));
}

/// Whether the tab or line feed at `at` is the start of `\theta` or `\nu`: it cuts a formula, or a command of the file.
bool cuts_a_command(std::string_view file, std::string_view text, std::size_t at) {
  const std::string_view rest = letters_from(text.substr(at + 1));
  const std::string_view before = Span{line_around(text, at).begin, at}.in(text);
  const bool takes_argument = !rest.empty() && text.substr(at + 1 + rest.size()).starts_with('{');
  if (text[at] == '\t' && takes_argument && (rest.starts_with("ext") || !is_blank(before))) return true;
  if (rest.empty() || is_blank(before) || !std::string_view(" $({[^_=+-").contains(before.back())) return false;
  const std::string_view after = Span{at + 1, line_around(text, at + 1).end}.in(text);
  const std::string command = fmt::format("\\{}{}", text[at] == '\t' ? 't' : 'n', rest);
  const bool is_in_formula = std::ranges::count(before, '$') % 2 == 1 && after.contains('$');
  return is_in_formula || (rest.size() > 2 && file.contains(command));
}

/// The escape that JSON read although it was meant as text, with the word that it starts.
std::optional<std::string> swallowed_escape(const Draft& draft, std::string_view text) {
  const std::string_view file = draft.base().text;
  const bool has_commands = draft.language().is_prose();
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_ascii(text[at]) || text[at] >= ' ') continue;
    const std::string_view rest = letters_from(text.substr(at + 1));
    const char c = text[at];
    if (c == '\b' && !file.contains(c)) return fmt::format("\\b{}", rest);
    if (!is_space(c) && c != '\f' && !file.contains(c)) return fmt::format("\\u{:04x}", static_cast<int>(c));
    if (rest.empty()) continue;
    if (c == '\f' && !file.contains(text.substr(at, 2))) return fmt::format("\\f{}", rest);
    const bool follows_drive = at > 1 && text[at - 1] == ':' && is_alpha(text[at - 2]) && !is_lower(text[at - 2]) &&
                               at > 2 && std::string_view("\"'=").contains(text[at - 3]);
    if (c == '\t' && follows_drive) return fmt::format("\\t{}", rest);
    if (c == '\r' && ending_near(file, 0) != "\r") return fmt::format("\\r{}", rest);
    if ((c == '\t' || c == '\n') && has_commands && cuts_a_command(file, text, at) &&
        !file.contains(Span{line_around(text, at).begin, at + 1 + rest.size()}.in(text))) {
      return fmt::format("\\{}{}", c == '\t' ? 't' : 'n', rest);
    }
  }
  return std::nullopt;
}

/// "file" for `<file-1 name="a">` and for `</file>`.
std::string_view element_of(std::string_view tag) {
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  return tag.substr(0, tag.find_first_of(" ->"));
}

std::optional<std::string_view> leaked_tag(const Draft& draft, std::string_view text) {
  const std::string_view file = draft.base().text;
  const auto lines = split_lines(trim(text));
  for (const std::string_view& whole : lines) {
    const std::string_view line = trim(whole);
    if (!line.starts_with('<') || !line.ends_with('>')) continue;
    const std::string_view element = element_of(line);
    const bool is_wrapper = is_among(element, "file excerpt outline");
    const bool wraps_this_file = is_wrapper && line.contains(fmt::format("=\"{}\"", draft.base().name));
    const bool may_close_call =
        &whole == &lines.back() && is_among(element, "content diff parameter invoke write_to_file");
    const std::string opener = fmt::format("<{}", element);
    const bool closes_nothing =
        line.starts_with("</") && (is_wrapper || may_close_call) && !text.contains(opener) && !file.contains(opener);
    if ((wraps_this_file || closes_nothing) && !file.contains(line)) return line;
  }
  return std::nullopt;
}

/// What a chat page or a broken decoder puts into running text. Code that handles such a mark has it in quotes.
std::optional<std::string_view> mark_in_text(std::string_view file, std::string_view text) {
  for (const std::string_view mark :
       {"[cite_start]", "[cite: ", ":contentReference[oaicite", "†source】", "\uE200cite", "\uFFFD"}) {
    const std::size_t at = text.find(mark);
    if (at == std::string_view::npos || file.contains(mark)) continue;
    if (at == 0 || !std::string_view("\"'`/\\").contains(text[at - 1])) return mark;
  }
  return std::nullopt;
}

/// The end of a turn or of an edit, with which the new text ends although nothing in it opens one.
std::optional<std::string_view> mark_at_end(std::string_view file, std::string_view text) {
  constexpr auto kEndsAndStarts = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"<|im_end|>", "<|im_start|>"},
      {"<|eot_id|>", "<|start_header_id|>"},
      {"<end_of_turn>", "<start_of_turn>"},
      {"<|endoftext|>", "<|startoftext|>"},
      {"</think>", "<think>"},
      {"</tool_call>", "<tool_call>"},
      {">>>>>>> REPLACE", "<<<<<<<"},
      {"*** End Patch", "*** Begin Patch"},
      {"*** End of File", "*** Begin Patch"},
      {"\\ No newline at end of file", "@@"},
  });
  for (const auto& [end, start] : kEndsAndStarts) {
    if (trim_end(text).ends_with(end) && !text.contains(start) && !file.contains(start) && !file.contains(end))
      return end;
  }
  return std::nullopt;
}

}  // namespace

std::expected<void, Refusal> check_for_leaks(const Draft& draft, std::string_view new_text, std::string_view old_text) {
  if (const auto escape = swallowed_escape(draft, new_text)) {
    return refused(RefusalCode::Malformed,
                   fmt::format("the new text has a control character in place of `{}`", *escape),
                   fmt::format("In JSON, write each backslash twice: `\\{}`.", *escape));
  }
  const std::string_view file = draft.base().text;
  const bool has_escaped_breaks =
      (new_text.contains("\\n\\n") || new_text.contains("\\n- ")) && !trim(new_text).contains('\n');
  if (has_escaped_breaks && !old_text.contains("\\n") && draft.language().is_prose() &&
      new_text.find_first_of("`\"") == std::string_view::npos && !file.contains("\\n")) {
    return refused(RefusalCode::Malformed, "the new text has line breaks that are escaped twice",
                   "In JSON, write a line break with one backslash.");
  }
  if (const auto mark = mark_in_text(file, new_text).or_else([&] { return mark_at_end(file, new_text); })) {
    return refused(RefusalCode::Malformed,
                   fmt::format("the new text has {}, which the chat or its tools left there", visible(*mark)),
                   "Give only the file's own text.");
  }
  if (const auto tag = leaked_tag(draft, new_text)) {
    return refused(RefusalCode::Malformed,
                   fmt::format("the new text has {}, a tag of the prompt or of the tool call", visible(*tag)),
                   "Give only the file's own text, without the tags around it.");
  }
  return {};
}

}  // namespace stet::patch
