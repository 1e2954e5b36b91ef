#include "core/patch/placing/new_side.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/patch/elision.h"
#include "core/patch/placing/leaks.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/readings.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

constexpr std::size_t kMostLinesSampled = 64;

/// Whether each new line has a gutter that the old text has not. A table's first column is none, unless the rest of
/// a row is in the old text.
bool has_gutter(const outline::Language& language, std::string_view old_text, std::string_view new_text) {
  auto lines = split_lines(new_text);
  std::erase_if(lines, is_blank);
  lines.resize(std::min(lines.size(), kMostLinesSampled));
  const auto is_numbered_by = [&](std::string_view separator) {
    bool is_shared = false;
    bool has_cells = language.traits.is_tabular || language.is_prose();
    std::size_t last = 0;
    for (const std::string_view line : lines) {
      const auto numbered = numbered_line(without_ending(line), separator);
      if (!numbered || numbered->number <= last) return false;
      last = numbered->number;
      is_shared = is_shared || (is_wordy(numbered->text) && old_text.contains(trim(numbered->text)));
      has_cells &= numbered->text.contains(separator);
    }
    // `cat -n` pads its numbers, and a table does not.
    if (separator == "\t") return lines[0].starts_with(' ') && !language.traits.is_tabular;
    return is_shared || (lines.size() > 1 && !has_cells);
  };
  return !lines.empty() && std::ranges::any_of(std::array<std::string_view, 3>{" | ", "→", "\t"}, is_numbered_by) &&
         std::ranges::none_of(wordy_lines(old_text), [](std::string_view line) { return is_digit(line[0]); });
}

bool has_diff_signs(const outline::Language& language, const PairEdit& pair) {
  const auto lines = split(pair.new_text, '\n');
  const auto is_signed = [](std::string_view line) { return line.starts_with('+') || line.starts_with("@@"); };
  if (pair.new_text.contains("\n@@") || std::ranges::any_of(split(pair.old_text, '\n'), is_signed)) return false;
  const auto removes_old_line = [&](std::string_view line) {
    return line.starts_with('-') && is_wordy(line) && pair.old_text.contains(trim(line.substr(1))) &&
           !pair.old_text.contains(line);
  };
  const auto adds_indented_line = [](std::string_view line) {
    return line.starts_with("+  ") || line.starts_with("+\t");
  };
  return (std::ranges::any_of(lines, is_signed) && std::ranges::any_of(lines, removes_old_line)) ||
         (!language.traits.is_tabular && lines.size() > 1 && std::ranges::any_of(lines, adds_indented_line));
}

/// Outside any string, and with an indent after it.
bool has_escaped_break(const PairEdit& pair) {
  const std::size_t at = pair.new_text.find("\\n  ");
  const std::string_view before = std::string_view(pair.new_text).substr(0, at);
  return at != std::string::npos && pair.substring && !pair.new_text.contains('\n') && !pair.old_text.contains('\\') &&
         before.find_first_of("\"'`/#") == std::string_view::npos && before.starts_with("  ");
}

/// A whole file on one line, with its first `\n` outside any string.
bool is_escaped_file(std::string_view text) {
  const std::string_view first = text.substr(0, text.find("\\n"));
  const bool has_breaks = text.ends_with("\\n") || text.contains("\\n\\n") || text.contains("\\n  ");
  return has_breaks && !text.contains('\n') && std::ranges::count(first, '"') % 2 == 0 &&
         std::ranges::count(first, '\'') % 2 == 0 && !first.contains('`');
}

/// Every quotation mark has gained a backslash, and that is not all that the edit does.
bool has_escaped_quotes(const PairEdit& pair) {
  const std::string plain = replace_all(pair.new_text, "\\\"", "");
  return pair.substring && plain != pair.new_text && !plain.contains('"') && pair.old_text.contains('"') &&
         !pair.old_text.contains('\\') && replace_all(pair.new_text, "\\\"", "\"") != pair.old_text;
}

bool has_operators_as_entities(const Draft& draft, const PairEdit& pair) {
  const std::string_view text = pair.new_text;
  const bool has_operator = text.contains(" &amp;&amp; ") || text.contains(" =&gt; ");
  return has_operator && draft.language().comment_open != "<!--" && !text.contains('>') &&
         without_entities(pair.old_text) == pair.old_text && without_entities(draft.base().text) == draft.base().text;
}

/// Whether a letter of the old text has become its UTF-8 bytes read as Latin-1, or in a document its escape.
bool has_misread_letters(const outline::Language& language, std::string_view old_text, std::string_view new_text) {
  const auto is_new = [&](std::string_view form) { return new_text.contains(form) && !old_text.contains(form); };
  if (old_text.contains("\xE2\x80") && is_new("â€")) return true;
  std::set<char32_t> seen;
  for (std::size_t at = 0; at < old_text.size(); ++at) {
    if (is_ascii(old_text[at]) || is_continuation_byte(old_text[at])) continue;
    const CodePoint letter = code_point_at(old_text, at);
    if (!seen.insert(letter.value).second || new_text.contains(old_text.substr(at, letter.size))) continue;
    std::string misread;
    for (const char byte : old_text.substr(at, letter.size)) append_utf8(misread, static_cast<unsigned char>(byte));
    if (is_new(misread)) return true;
    if (language.is_prose() && is_new(fmt::format("\\u{:04x}", static_cast<unsigned>(letter.value)))) return true;
  }
  return false;
}

/// A whole file that is a diff, or the added lines of one.
bool is_diff_for_file(const Draft& draft, std::string_view text) {
  const std::string_view name = draft.base().name;
  if (name.ends_with(".diff") || name.ends_with(".patch") || draft.base().text.contains("\n@@")) return false;
  if (draft.base().exists && text.contains("\n@@") && (text.starts_with("--- ") || text.starts_with("diff --git")))
    return true;
  const auto lines = wordy_lines(text);
  const auto is_signed = [](std::string_view line) { return line.starts_with('+') && !is_digit(line[1]); };
  return lines.size() > 2 && std::ranges::all_of(lines, is_signed) && !text.starts_with("+ ");
}

/// A whole file that has `KEY=[REDACTED]` for the file's `KEY=abc`: its model was never shown that value.
bool hides_a_value(std::string_view file, std::string_view text) {
  return std::ranges::any_of(
      std::array<std::string_view, 3>{"[REDACTED]", "... [truncated]", "********"}, [&](std::string_view mask) {
        const std::size_t at = text.find(mask);
        if (at == std::string_view::npos || file.contains(mask)) return false;
        std::string_view start = trim_start(Span{line_around(text, at).begin, at}.in(text));
        if (start.ends_with('"') || start.ends_with('\'')) start.remove_suffix(1);
        const auto is_replaced = [&](std::string_view line) { return line.starts_with(start) && !text.contains(line); };
        return start.find_first_of("=:") != std::string_view::npos &&
               std::ranges::any_of(wordy_lines(file), is_replaced);
      });
}

/// `pair` has no old text if the new is a whole file.
std::string_view damage_to(const Draft& draft, const PairEdit& pair) {
  const outline::Language& language = draft.language();
  const std::string_view text = trim(pair.new_text);
  const bool is_whole = is_blank(pair.old_text);
  const std::string_view old_text = is_whole ? draft.base().text : pair.old_text;
  if (has_gutter(language, old_text, pair.new_text)) return "line numbers";
  if (is_whole && is_escaped_file(text) && !old_text.contains("\\n")) return "line breaks that are escaped twice";
  if (is_whole && is_diff_for_file(draft, text)) return "the signs of a diff";
  if (has_misread_letters(language, old_text, text)) return "letters in a wrong encoding";
  if (is_whole && hides_a_value(old_text, text)) return "a placeholder for a value";
  const bool is_fenced = text.starts_with("```") && text.ends_with("\n```");
  if (language.is_prose()) {
    const bool is_wrapped = is_whole && is_fenced && (text.starts_with("```markdown\n") || text.starts_with("```md\n"));
    return is_wrapped && !old_text.starts_with("```") ? "a fence around it" : "";
  }
  if (is_fenced && !old_text.contains("```")) return "a fence around it";
  if (text.starts_with("<<<<<<< SEARCH") && !old_text.contains("<<<<<<<")) return "the markers of an edit";
  if (has_operators_as_entities(draft, pair)) return "HTML entities for its operators";
  if (is_whole) return {};
  if (has_diff_signs(language, pair)) return "the + and - of a diff";
  if (has_escaped_quotes(pair)) return "quotation marks that are escaped twice";
  return has_escaped_break(pair) ? "line breaks that are escaped twice" : "";
}

std::expected<void, Refusal> check_for_damage(const Draft& draft, const PairEdit& pair) {
  const std::string_view damage = damage_to(draft, pair);
  if (damage.empty()) return {};
  return refused(RefusalCode::Malformed, fmt::format("the new text has {}, and the old text has not", damage),
                 "Give the new lines exactly as the file is to have them. If they are so, send a diff that git made.");
}

bool is_marked_for_removal(std::string_view line) {
  const std::size_t at = std::min(line.find(" //"), line.find(" #"));
  if (at == std::string_view::npos || is_comment_line(line)) return false;
  const std::string note = to_lower(line.substr(std::min(line.find_first_not_of(" /#<-", at), line.size())));
  return note == "remove this" || note == "delete this" || note == "remove this line" || note == "delete this line";
}

}  // namespace

std::expected<void, Refusal> check_new_side(const Draft& draft, const Edit::Action& action) {
  if (const auto* pair = std::get_if<PairEdit>(&action)) {
    STET_TRY(check_for_leaks(draft, pair->new_text, pair->old_text));
    return check_for_damage(draft, *pair);
  }
  if (const auto* block = std::get_if<SketchEdit>(&action)) {
    STET_TRY(check_for_leaks(draft, block->text));
    if (block->claim == SketchEdit::Claim::Declared) return check_for_damage(draft, {.new_text = block->text});
  }
  if (const auto* hunk = std::get_if<HunkEdit>(&action); hunk != nullptr && !hunk->from_tool) {
    std::string added;
    for (const EditLine& line : hunk->lines) {
      if (line.is_added()) added.append(line.text).push_back('\n');
    }
    return check_for_leaks(draft, added);
  }
  return {};
}

std::optional<Edit::Action> with_plain_indents(const Draft& draft, const Edit::Action& action) {
  constexpr std::string_view kNoBreak = "\u00A0";
  const auto texts_of = [](auto& edit) {
    std::vector<decltype(&std::get<PairEdit>(edit).new_text)> texts;
    if (auto* pair = std::get_if<PairEdit>(&edit)) texts = {&pair->old_text, &pair->new_text};
    if (auto* block = std::get_if<SketchEdit>(&edit)) texts = {&block->text};
    if (auto* hunk = std::get_if<HunkEdit>(&edit); hunk != nullptr && !hunk->from_tool) {
      for (auto& line : hunk->lines) texts.push_back(&line.text);
    }
    return texts;
  };
  const bool has_any =
      std::ranges::any_of(texts_of(action), [&](const std::string* text) { return text->contains(kNoBreak); });
  if (!has_any || draft.language().is_prose() || draft.base().text.contains(kNoBreak)) return std::nullopt;
  Edit::Action mended = action;
  for (std::string* text : texts_of(mended)) {
    std::string plain;
    for (std::string_view line : split_lines(*text)) {
      // A lone one may be the text that a part of a line starts with.
      const bool is_indent =
          line.starts_with("\u00A0 ") || line.starts_with("\u00A0\u00A0") || line.starts_with(" \u00A0");
      for (; is_indent && (line.starts_with(kNoBreak) || line.starts_with(' ')); plain += ' ') {
        line.remove_prefix(line.starts_with(' ') ? 1 : kNoBreak.size());
      }
      plain += line;
    }
    *text = std::move(plain);
  }
  return mended;
}

bool is_note_on(std::string_view comment, std::string_view next) {
  return !comment.contains("..") && !comment.contains("…") && comment_text(comment) && is_wordy(next) &&
         !is_comment_line(next) && indent_of(comment) == indent_of(next);
}

Placed unless_it_remarks(const Draft& draft, Placed change) {
  if (!change) return change;
  const bool in_prose = draft.language().is_prose();
  const auto is_hint = [&](std::string_view line) { return hints_at_elision(line, in_prose); };
  const auto is_real = [&](std::string_view line) { return !is_hint(line) && (in_prose || !is_comment_line(line)); };
  for (const auto& [span, text] : change->splices()) {
    const auto added = wordy_lines(text);
    if (const auto marked = std::ranges::find_if(added, is_marked_for_removal);
        marked != added.end() && !in_prose && !draft.text().contains(*marked)) {
      return refused(RefusalCode::Malformed, fmt::format("{} is marked for removal, but not removed", visible(*marked)),
                     "Leave the line out of the new text.");
    }
    const auto hint = std::ranges::find_if(added, is_hint);
    if (hint == added.end() || draft.text().contains(*hint)) continue;
    const auto removed = wordy_lines(span.in(draft.text()));
    if (std::ranges::count_if(removed, is_real) > std::ranges::count_if(added, is_real)) return holds_elision(*hint);
  }
  return change;
}

}  // namespace stet::patch
