#include "core/patch/placing/new_side.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"

namespace stet::patch {
namespace {

bool starts_with_line_number(std::string_view line) {
  const std::size_t end = line.find_first_not_of("0123456789");
  return end > 0 && end != std::string_view::npos &&
         (line.substr(end).starts_with(" | ") || line.substr(end).starts_with("→"));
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

std::string_view damage_to(const outline::Language& language, const PairEdit& pair) {
  const std::string_view text = trim(pair.new_text);
  const auto lines = wordy_lines(text);
  if (lines.size() > 1 && std::ranges::all_of(lines, starts_with_line_number) &&
      std::ranges::none_of(wordy_lines(pair.old_text), [](std::string_view line) { return is_digit(line[0]); })) {
    return "line numbers";
  }
  if (language.is_prose()) return {};
  if (text.starts_with("```") && text.ends_with("\n```") && !pair.old_text.contains("```")) return "a fence around it";
  if (has_diff_signs(language, pair)) return "the + and - of a diff";
  return has_escaped_break(pair) ? "line breaks that are escaped twice" : "";
}

bool is_marked_for_removal(std::string_view line) {
  const std::size_t at = std::min(line.find(" //"), line.find(" #"));
  if (at == std::string_view::npos || is_comment_line(line)) return false;
  const std::string note = to_lower(line.substr(std::min(line.find_first_not_of(" /#<-", at), line.size())));
  return note == "remove this" || note == "delete this" || note == "remove this line" || note == "delete this line";
}

}  // namespace

std::expected<void, Refusal> check_new_side(const outline::Language& language, const PairEdit& pair) {
  const std::string_view damage = is_blank(pair.old_text) ? "" : damage_to(language, pair);
  if (damage.empty()) return {};
  return refused(
      RefusalCode::Malformed, fmt::format("the new text has {}, and the old text has not", damage),
      "Give the new lines exactly as the file is to have them. If they are so, send them as a unified diff.");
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
