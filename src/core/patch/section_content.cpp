#include "core/patch/section_content.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/documents/format.h"
#include "core/outline/headers.h"
#include "core/patch/section_splices.h"
#include "core/text/lines.h"

namespace stet::patch::sections {
namespace {

bool is_new_in(const Setting& setting, std::string_view lines) {
  return !setting.old.contains(with_endings(trim(lines), ending_near(setting.old, 0)));
}

/// The lines that Markdown would take for headings, and that are neither code nor a comment here.
std::vector<outline::Block> hash_headings(std::string_view content, const Setting& setting) {
  std::vector<outline::Block> headings = outline::Outline::of_sections(content).blocks();
  if (headings.empty()) return headings;
  const outline::Literals literals(setting.language, content);
  const outline::Outline own(setting.language, content);
  std::erase_if(headings, [&](const outline::Block& heading) {
    const outline::Block* around = own.innermost_around(heading.head);
    const bool is_own_title =
        around != nullptr && around->kind == outline::BlockKind::Section && around->head.size() > heading.head.size();
    const bool is_comment = around != nullptr && around->kind == outline::BlockKind::Comment &&
                            !(heading.head.begin == 1 && heading.title == setting.title);
    return content[heading.head.begin] != '#' || heading.title.empty() || is_own_title || is_comment ||
           literals.contain(heading.head.begin) || !is_new_in(setting, heading.head.in(content));
  });
  return headings;
}

std::ptrdiff_t shift_for(const std::vector<outline::Block>& headings, const Setting& setting) {
  const auto level = static_cast<std::ptrdiff_t>(setting.level);
  const auto first = static_cast<std::ptrdiff_t>(headings.front().level);
  if (outline::titles_resemble(headings.front().title, setting.title)) return level - first;
  // Where levels go by rank, none can be skipped.
  return setting.shift.value_or(setting.language.traits.document->has_ranks && first > level ? level + 1 - first : 0);
}

std::string with_own_headings(std::string_view content, const Setting& setting) {
  const outline::DocumentFormat& format = *setting.language.traits.document;
  const std::vector<outline::Block> headings = hash_headings(content, setting);
  if (headings.empty()) return std::string(content);
  const std::ptrdiff_t shift = shift_for(headings, setting);
  ChangeSet change;
  for (const outline::Block& heading : headings) {
    const auto level = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(heading.level) + shift, 1,
                                                  static_cast<std::ptrdiff_t>(format.deepest_level));
    // Markdown's headings need no blank line above them, and those of other formats may.
    const bool is_set_off = is_blank(line_around(content, heading.head.begin - 1).in(content));
    change.append({span_of(trim(heading.head.in(content)), content),
                   (is_set_off ? "" : "\n") +
                       format.write_heading({static_cast<std::size_t>(level), heading.title}, setting.ranks, "")});
  }
  return change.apply(content);
}

/// Underlines are drawn anew, since models miscount them.
std::string with_headings_redrawn(std::string_view content, const Setting& setting) {
  const outline::DocumentFormat& format = *setting.language.traits.document;
  const outline::Outline own = outline::Outline::of_sections(content, &format);
  ChangeSet change;
  for (const outline::Block& section : own.blocks()) {
    const std::string_view head = trim(section.head.in(content));
    const auto header = format.read_heading(head, setting.ranks);
    if (!header || !head.contains('\n') || !is_new_in(setting, head)) continue;
    change.append({span_of(head, content), format.write_heading(*header, setting.ranks, "")});
  }
  return change.apply(content);
}

std::string_view without_back_matter(std::string_view content, const Setting& setting) {
  const outline::Outline own(setting.language, content);
  const auto tops = own.children_of(nullptr);
  for (const outline::Block* block : tops | std::views::reverse) {
    const std::string_view lines = trim(block->span.in(content));
    if (block->kind != outline::BlockKind::BackMatter || !is_new_in(setting, lines) ||
        !setting.following.contains(with_endings(lines, ending_near(setting.following, 0)))) {
      break;
    }
    content = content.substr(0, block->span.begin);
  }
  return content;
}

bool is_bulleted(std::string_view line) { return line.starts_with("- ") || line.starts_with("* "); }

/// Another bullet or margin would open another list.
std::string in_manner_of(std::string_view last_item, std::string_view items) {
  if (!indent_of(items).empty()) return std::string(items);
  const std::string_view theirs = trim_start(last_item);
  std::string fitted;
  for (std::string_view line : split_lines(items)) {
    if (!is_blank(line)) fitted += indent_of(last_item);
    if (is_bulleted(line) && line[0] == items[0] && (is_bulleted(theirs) || theirs.starts_with("\\item"))) {
      fitted += is_bulleted(theirs) ? theirs.substr(0, 1) : "\\item";
      line.remove_prefix(1);
    }
    fitted += line;
  }
  return fitted;
}

}  // namespace

std::string fitted(std::string_view content, const Setting& setting) {
  // After a line break, it is never read as front matter.
  const std::string lines = "\n" + with_endings(content, "\n");
  return with_headings_redrawn(with_own_headings(without_back_matter(lines, setting), setting), setting).erase(0, 1);
}

std::size_t above_back_matter(const outline::Language& language, std::string_view text, std::size_t end, bool or_rule) {
  using enum outline::BlockKind;
  const outline::Outline blocks(language, text);
  while (end > 0) {
    const outline::Block* last = blocks.innermost_around({end - 1, end});
    while (last != nullptr && last->parent && blocks.parent_of(*last)->kind != Section) last = blocks.parent_of(*last);
    if (last == nullptr || (last->kind != BackMatter && !(or_rule && last->kind == Rule))) break;
    end = content_end(text, last->span.begin);
  }
  return end;
}

std::optional<ChangeSet> join_last_block(const outline::Language& language, std::string_view text, Span own,
                                         std::string_view content) {
  using outline::BlockKind;
  const std::string_view old = own.in(text);
  const outline::Outline before(language, old);
  const auto section = std::ranges::find(before.blocks(), BlockKind::Section, &outline::Block::kind);
  if (section == before.blocks().end()) return std::nullopt;
  const auto blocks = before.children_of(&*section);
  content = without_blank_edges(content);
  if (blocks.empty() || content.empty()) return std::nullopt;
  if (!outline::Outline::of_sections(content, language.traits.document).blocks().empty()) return std::nullopt;
  const outline::Block& last = *blocks.back();
  const auto items = before.children_of(&last);
  std::size_t at = last.span.end;
  std::string lines(content);
  if (last.kind == BlockKind::List && !items.empty()) {
    at = items.back()->span.end;
    const bool is_loose = items.size() > 1 && items[items.size() - 2]->lines.last + 1 < items.back()->lines.first;
    lines = (is_loose ? "\n" : "") + in_manner_of(items.back()->head.in(old), content);
  } else if (last.kind == BlockKind::Table && trim_start(content).starts_with('|') && !content.contains("|===")) {
    // Rows go above a line that closes the table.
    const Span closer = line_around(old, at - 1);
    if (!trim_start(closer.in(old)).starts_with('|') || closer.in(old).starts_with("|===")) at = closer.begin;
  } else {
    return std::nullopt;
  }
  const ChangeSet trial = insert_lines(old, at, with_endings(lines, ending_near(old, at - 1)));
  const std::string result = trial.apply(old);
  const outline::Outline after(language, result);
  const std::size_t begin = span_of(trim_start(std::string_view(result).substr(at)), result).begin;
  const outline::Block* joined = after.innermost_around({begin, begin});
  const bool joins =
      joined != nullptr &&
      (last.kind == BlockKind::Table ? joined->kind == BlockKind::Table && joined->span.begin == last.span.begin
                                     : joined->kind == BlockKind::Item && joined->span.begin >= at && joined->parent &&
                                           after.parent_of(*joined)->span.begin < at);
  if (!joins) return std::nullopt;
  return ChangeSet({{own.begin + at, own.begin + at}, trial.splices().front().text});
}

}  // namespace stet::patch::sections
