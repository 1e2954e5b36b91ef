// Random documents and replies, to compare section tools that run on excerpts with those that run on the whole text.
#pragma once
#include <fmt/format.h>

#include <array>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/outline.h"
#include "core/patch/section_tools.h"

namespace stet::patch {

inline constexpr std::size_t kNeverOnExcerpts = std::numeric_limits<std::size_t>::max();

/// The result and its notices, or all of the refusal.
inline std::string account_of_tools(const outline::Language& language, std::string_view text,
                                    const std::vector<SectionTool>& tools, std::size_t fewest_for_excerpts) {
  const auto done = apply_section_tools(text, tools, language, fewest_for_excerpts);
  if (done) return done->changes.apply(text) + join(done->notices, "\n");
  std::string account = fmt::format("{}: {} {}", done.error().index, done.error().message, done.error().hint);
  for (const Candidate& near : done.error().candidates) account += fmt::format("\n{} {}", near.lines.first, near.text);
  return account;
}

/// Empty if both ways agree. `headings` are by level, with "@" for the title. `scraps` may break the markup.
inline std::string excerpts_differ(const outline::Language& language, const std::vector<std::string>& headings,
                                   const std::vector<std::string>& blocks, const std::vector<std::string>& scraps,
                                   std::mt19937& random) {
  const auto one_of = [&](const auto& items) { return items[random() % items.size()]; };
  const auto title = [&] {
    constexpr std::array<std::string_view, 8> kLeads = {"T", "T", "T", "T", "t", "1. T", "2. T", "A > T"};
    return fmt::format("{}{}", one_of(kLeads), random() % 24);
  };
  const bool is_broken = random() % 3 == 0;
  const auto block = [&] { return is_broken && random() % 12 == 0 ? one_of(scraps) : one_of(blocks); };
  std::string text = random() % 2 == 0 ? "" : block() + "\n\n";
  for (std::size_t count = 4 + random() % 12, level = 0; count > 0; --count) {
    text += replace_all(headings[level], "@", title()) + "\n\n";
    for (std::size_t left = random() % 3; left > 0; --left) text += block() + (random() % 9 == 0 ? "\n" : "\n\n");
    level = random() % std::min(level + 2, headings.size());
  }
  text.resize(text.size() - random() % 3);
  if (random() % 4 == 0) text = replace_all(text, "\n", "\r\n");

  std::vector<std::vector<std::string>> names;
  for (const auto outline = outline::Outline::of_sections(text, language.traits.document);
       const outline::Block& section : outline.blocks()) {
    names.insert(names.end(), {{section.title}, {section.header}, {section.id}, {outline.path_of(section)}});
    if (section.parent) names.push_back({outline.parent_of(section)->title, to_lower(section.title)});
  }
  std::vector<SectionTool> tools;
  for (int left = names.empty() ? 0 : 14; left > 0; --left) {
    using enum SectionTool::Action;
    SectionTool tool{.action = one_of(std::array{Update, Replace, Append, Delete, Add, Rename, Move}),
                     .header = one_of(names),
                     .find_text = one_of(std::array{"a", "T", "1", "# "}),
                     .text = block()};
    const std::string header = (random() % 2 == 0 ? "" : std::string(1 + random() % 3, '#') + " ") + title();
    if (random() % 4 == 0) tool.text += "\n\n" + replace_all(one_of(headings), "@", title());
    if (tool.action == Update && random() % 4 > 0) tool.text = "b";
    if (tool.action == Rename) tool.text = header;
    if (tool.action == Add && random() % 4 > 0) tool.header.clear();
    if (tool.action == Add) tool.header.push_back(header);
    if (tool.action == Add || tool.action == Rename) names.push_back({header});
    if (random() % 4 > 0) tool.insert_after = one_of(names);
    tools.push_back(tool);
    const std::string wanted = account_of_tools(language, text, tools, kNeverOnExcerpts);
    if (const std::string got = account_of_tools(language, text, tools, 1); got != wanted) {
      std::string calls;
      for (const SectionTool& each : tools) {
        calls += fmt::format("{} [{}] [{}] [{}] [{}]\n", static_cast<int>(each.action), join(each.header, "|"),
                             each.find_text, each.text, join(each.insert_after, "|"));
      }
      return fmt::format("{}\n---- tools\n{}---- wanted\n{}\n---- got\n{}", text, calls, wanted, got);
    }
    if (!apply_section_tools(text, tools, language, kNeverOnExcerpts)) tools.pop_back();
  }
  return {};
}

}  // namespace stet::patch
