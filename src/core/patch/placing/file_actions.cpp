#include "core/patch/placing/file_actions.h"

#include <algorithm>

#include "core/anchor/line_match.h"
#include "core/base/strings.h"
#include "core/outline/outline.h"
#include "core/patch/elision.h"
#include "core/patch/placing/leaks.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/new_side.h"
#include "core/patch/sketch/whole_file.h"
#include "core/text/code_fence.h"

namespace stet::patch {

namespace {

/// In a document, only one outside the examples counts.
std::optional<std::string_view> elision_in_prose(std::string_view new_text, const Draft& draft) {
  const outline::Language& language = draft.language();
  const bool has_own_markup = language.is_prose() && !language.line_comment.empty();
  const outline::Literals examples =
      has_own_markup ? outline::Literals(language, new_text) : outline::Literals(std::vector<Span>());
  bool in_fence = false;
  for (const std::string_view line : split_lines(new_text)) {
    in_fence ^= is_backtick_fence(trim(line));
    const bool is_heading_or_code = has_own_markup ? examples.contain(span_of(trim(line), new_text).begin)
                                                   : line.starts_with('#') || line.starts_with("    ");
    if (!in_fence && !is_heading_or_code && elision_of(line) == Elision::Worded && !draft.text().contains(trim(line))) {
      return line;
    }
  }
  return std::nullopt;
}

/// A document's examples may leave code out.
bool is_own_comment(const outline::Language& language, std::string_view text, std::string_view line) {
  line = trim(line);
  return line.starts_with("<!--") || (outline::opens_comment(language, line) &&
                                      !outline::Literals(language, text).contain(span_of(line, text).begin));
}

}  // namespace

std::optional<CreateEdit> text_to_create(const Edit::Action& action, const Draft& draft, bool exists) {
  if (const auto* created = std::get_if<CreateEdit>(&action)) return *created;
  if (const auto* pair = std::get_if<PairEdit>(&action)) {
    const bool is_empty = pair->old_text.empty() || (is_blank(pair->old_text) && (!exists || draft.text().empty()));
    return is_empty ? std::optional(CreateEdit{pair->new_text}) : std::nullopt;
  }
  if (exists) return std::nullopt;
  if (const auto* sketch = std::get_if<SketchEdit>(&action)) {
    // A piece of a file is no new file, but an edit under a wrong name.
    const bool is_piece = sketch->text.starts_with("  ") || sketch->text.starts_with('\t') ||
                          (!draft.language().is_prose() && find_elision(sketch->text));
    return is_piece && sketch->claim != SketchEdit::Claim::Declared ? std::nullopt
                                                                    : std::optional(CreateEdit{sketch->text});
  }
  const auto* hunk = std::get_if<HunkEdit>(&action);
  if (hunk == nullptr || hunk->hints.start_line != 1 || !std::ranges::all_of(hunk->lines, &EditLine::is_added)) {
    return std::nullopt;
  }
  CreateEdit created{{}, hunk->final_newline != FinalNewline::Remove};
  for (const EditLine& line : hunk->lines) created.text.append(line.text).push_back('\n');
  return created;
}

Placed place_new_file(Draft& draft, const CreateEdit& created, bool exists) {
  if (exists && !is_blank(draft.text())) {
    return refused(RefusalCode::FileExists, "the edit creates the file, but it exists",
                   "To change it, quote the lines to replace, or the lines next to the new ones.");
  }
  const auto lines = split_lines(created.text);
  for (const std::string_view& line : lines) {
    if (&line != &lines.back() && !indent_of(line).empty() && is_note_on(line, *(&line + 1))) continue;
    if (find_elision(line) && (!draft.language().is_prose() || is_own_comment(draft.language(), created.text, line))) {
      return holds_elision(line);
    }
  }
  if (!draft.base().exists || draft.base().text.empty()) {
    draft.set_final_newline(created.final_newline ? FinalNewline::Add : FinalNewline::Remove);
  }
  return replace_lines(draft.text(), {0, draft.text().size()}, created.text, Slips::Written);
}

std::optional<HunkEdit> as_appendix(const Edit::Action& action, const Draft& draft) {
  const auto* pair = std::get_if<PairEdit>(&action);
  if (pair == nullptr || !pair->may_append || !pair->old_text.empty() || is_blank(draft.text())) return std::nullopt;
  const outline::Outline ours(draft.language(), pair->new_text);
  const outline::Outline theirs(draft.language(), draft.text());
  const auto is_new_definition = [&](const outline::Block* block) {
    using enum outline::BlockKind;
    const bool is_title = block->kind == Section && block->level == 1;
    return block->kind == Comment || (!block->name.empty() && block->kind != Import && !is_title &&
                                      indent_of(block->head.in(pair->new_text)).empty() &&
                                      std::ranges::count(theirs.blocks(), block->name, &outline::Block::name) == 0);
  };
  const auto blocks = ours.children_of(nullptr);
  if (blocks.empty() || !std::ranges::all_of(blocks, is_new_definition)) return std::nullopt;
  HunkEdit hunk{.hints = {.at_end = true}};
  for (const std::string_view line : split_lines(pair->new_text)) {
    hunk.lines.push_back({EditLine::Role::Added, std::string(without_ending(line))});
  }
  while (is_blank(hunk.lines.back().text)) hunk.lines.pop_back();
  return hunk;
}

std::expected<void, Refusal> check_deletion(Draft& draft, const DeleteEdit& deletion) {
  if (is_blank(deletion.quoted)) return {};
  std::vector<anchor::WantedLine> wanted;
  for (const std::string_view line : split_lines(deletion.quoted)) {
    if (elision_of(line) != Elision::None && !draft.text().contains(trim(line))) return {};
    wanted.push_back({line});
  }
  const std::string_view text = draft.text();
  const auto fits = anchor::find_lines(text, wanted, anchor::Strictness::BlankLines, 1);
  if (fits.empty()) return no_match(draft, wanted);
  const Span before{0, fits.front().span.begin};
  const Span after{fits.front().span.end, text.size()};
  if (is_blank(before.in(text)) && is_blank(after.in(text))) return {};
  return refused_at(draft, is_blank(before.in(text)) ? after : before, RefusalCode::NoMatch,
                    "the file to delete has lines that the diff does not show",
                    "If it is to go all the same, quote all of it, or none.");
}

Placed place_section_tools(Draft& draft, std::span<const SectionTool> tools) {
  for (const SectionTool& tool : tools) {
    const auto line = tool.find_text.empty() ? elision_in_prose(tool.text, draft) : std::nullopt;
    auto checked = line ? holds_elision(*line) : check_for_leaks(draft, tool.text);
    if (checked) continue;
    checked.error().index = static_cast<std::size_t>(&tool - tools.data()) + 1;
    return std::unexpected(std::move(checked.error()));
  }
  auto done = apply_section_tools(draft.text(), tools, draft.language());
  if (done) {
    draft.notices = std::move(done->notices);
    return unless_it_remarks(draft, std::move(done->changes));
  }
  const LineIndex lines(draft.text());
  for (Candidate& candidate : done.error().candidates) {
    candidate.lines = draft.candidate(lines.span_of(candidate.lines)).lines;
  }
  return std::unexpected(std::move(done.error()));
}

}  // namespace stet::patch
