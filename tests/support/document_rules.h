// What must be true of any text in a document format, however broken. Shared by property tests and fuzz targets.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/outline/documents/format.h"
#include "core/outline/outline.h"
#include "core/patch/section_tools.h"

namespace stet {

/// Whether each span is whole characters of `text`, and comes after the one before.
inline bool are_in_order(const std::vector<Span>& spans, std::string_view text) {
  std::size_t done = 0;
  for (const Span span : spans) {
    if (span.begin < done || span.end < span.begin || span.end > text.size() || !is_valid_utf8(span.in(text)))
      return false;
    done = span.end;
  }
  return true;
}

inline std::string_view broken_rule_of_blocks(const outline::Language& language, std::string_view text) {
  const outline::Outline outline(language, text);
  std::map<std::optional<std::size_t>, std::vector<Span>> siblings;
  std::vector<Span> sections;
  for (const outline::Block& block : outline.blocks()) {
    const outline::Block* parent = outline.parent_of(block);
    if (parent != nullptr && !parent->span.contains(block.span)) return "a block lies in its parent";
    if (!block.span.contains(block.head)) return "a head lies in its block";
    if (block.kind == outline::BlockKind::Section) sections.push_back(block.span);
    siblings[block.parent].push_back(block.span);
  }
  for (const auto& [parent, spans] : siblings) {
    if (!are_in_order(spans, text)) return "siblings are in order and apart";
  }
  const auto only_sections = outline::Outline::of_sections(text, language.traits.document);
  std::vector<Span> alone;
  for (const outline::Block& section : only_sections.blocks()) alone.push_back(section.span);
  return alone == sections ? "" : "the sections are the same without the other blocks";
}

/// Empty if all of them hold.
inline std::string_view broken_document_rule(const outline::Language& language, std::string_view text) {
  const outline::DocumentFormat& format = *language.traits.document;
  if (const auto rule = broken_rule_of_blocks(language, text); !rule.empty()) return rule;
  std::vector<Span> runs;
  for (const outline::ProseBlock& block : format.prose(text).blocks) {
    for (const outline::ProseRun& run : block.runs) runs.push_back(run.span);
  }
  if (!are_in_order(runs, text)) return "prose is in order";
  if (!are_in_order(format.literals(text), text)) return "literals are in order";
  for (const auto& fault : format.soundness(text).faults) {
    if (!are_in_order({fault.span}, text)) return "a fault lies in the text";
  }
  const auto sections = outline::Outline::of_sections(text, &format);
  if (sections.blocks().empty()) return {};
  const outline::Block& section = sections.blocks()[text.size() % sections.blocks().size()];
  using enum patch::SectionTool::Action;
  for (const auto action : {Replace, Append, Delete, Rename, Move}) {
    const patch::SectionTool tool{.action = action, .header = {section.id}, .text = "Néw"};
    const auto done = patch::apply_section_tools(text, {&tool, 1}, language);
    if (!done || action == Move) continue;
    const std::string after = done->changes.apply(text);
    if (!is_valid_utf8(after) || !after.starts_with(trim_end(text.substr(0, section.span.begin))) ||
        !after.ends_with(trim(text.substr(section.span.end)).empty() ? ""
                                                                     : trim_start(text.substr(section.span.end)))) {
      return "a tool changes only its section";
    }
  }
  return {};
}

}  // namespace stet
