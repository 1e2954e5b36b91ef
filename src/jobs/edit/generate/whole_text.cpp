#include "jobs/edit/generate/whole_text.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::edit {
namespace {

std::vector<const outline::Block*> top_blocks(const outline::Outline& blocks) {
  auto top = blocks.children_of(nullptr);
  std::erase_if(top, [](const auto* block) { return block->kind == outline::BlockKind::Comment; });
  return top;
}

bool marked_to(fence::Directive directive, const outline::Block& block, const Plan& plan) {
  return std::ranges::any_of(
      plan.marks, [&](const auto& mark) { return mark.directive == directive && mark.span.contains(block.span); });
}

bool is_what_remains(std::string_view text, const Plan& plan, const Source& source) {
  auto remaining = top_blocks(source.outline());
  if (std::erase_if(remaining, [&](const auto* block) { return marked_to(fence::Directive::Delete, *block, plan); }) ==
      0) {
    return false;
  }
  const outline::Outline written(*source.language, text);
  return std::ranges::equal(remaining, top_blocks(written), [&](const auto* before, const auto* after) {
    const bool open = std::ranges::any_of(
        plan.marks, [&](const auto& mark) { return alters(mark) && mark.span.overlaps(before->span); });
    if (open) return before->kind == after->kind && before->name == after->name;
    return with_endings(trim(before->span.in(source.text)), "\n") == trim(after->span.in(text));
  });
}

bool starts_afresh(const Plan& plan, const Source& source) {
  const auto blocks = top_blocks(source.outline());
  const auto is_rewritten = [&](const auto* block) { return marked_to(fence::Directive::Rewrite, *block, plan); };
  return !blocks.empty() && (plan.type == RequestType::New || std::ranges::all_of(blocks, is_rewritten));
}

}  // namespace

std::optional<patch::Edit> declared_whole(const reply::ParsedReply& parsed, const Plan& plan, const Source& source) {
  const bool one_edit =
      parsed.edits.size() == 1 && (parsed.edits[0].file.empty() || parsed.edits[0].file == source.name);
  const auto* block = one_edit ? std::get_if<patch::SketchEdit>(&parsed.edits[0].action) : nullptr;
  const std::string text = block != nullptr ? block->text : std::string(trim_end(parsed.bare_text)) + "\n";
  if (parsed.fault || is_blank(text)) return std::nullopt;
  if (!is_what_remains(text, plan, source) && (block == nullptr || !starts_afresh(plan, source))) return std::nullopt;
  return patch::Edit{std::string(source.name),
                     patch::SketchEdit{with_endings(text, "\n"), patch::SketchEdit::Claim::Declared}};
}

std::optional<landing::PlacedEdit> rewritten_stretch(const reply::ParsedReply& parsed, const fence::Mark& stretch,
                                                     const Source& source) {
  const auto* block = parsed.edits.size() == 1 ? std::get_if<patch::SketchEdit>(&parsed.edits[0].action) : nullptr;
  if (block == nullptr || block->claim != patch::SketchEdit::Claim::Declared || parsed.fault) return std::nullopt;
  if (!parsed.edits[0].file.empty() && parsed.edits[0].file != source.name) return std::nullopt;
  // The blank lines that set it off from its neighbours stay.
  const Span inner = span_of(trim(stretch.span.in(source.text)), source.text);
  return landing::PlacedEdit{stretch.file,
                             {inner, with_endings(trim(block->text), ending_near(source.text, inner.begin))}};
}

}  // namespace stet::edit
