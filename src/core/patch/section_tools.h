// Edits to a document that name a section by its header.
#pragma once
#include <cstddef>
#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/language.h"
#include "core/patch/refusal.h"
#include "core/text/change_set.h"

namespace stet::patch {

struct SectionTool {
  enum class Action { Update, Replace, Append, Delete, Add, Rename, Move };
  Action action = Action::Update;
  std::vector<std::string> header;  ///< `section_header`: one, or several from an ancestor down. For Add, the new one.
  std::string find_text;
  std::string text;                       ///< `replace_text`, `new_content`, `content` or `new_header`.
  std::vector<std::string> insert_after;  ///< Empty for the end of the document.
  bool operator==(const SectionTool&) const = default;
};

struct SectionChanges {
  ChangeSet changes;                 ///< All the tools composed, and no larger than what differs.
  std::vector<std::string> notices;  ///< How often an update replaced; a delete that was skipped.
};

/// Runs the tools in order, each on the last one's result, all or none. Pass all the tools of one reply for one file
/// together, so that a renamed heading still answers to its old name. A refusal's index is the tool's place in `tools`,
/// from 1, and its lines are those of `text`; the caller sets its file. From `fewest_for_excerpts` tools on, each costs
/// only the section that it names: see section_chain.h.
[[nodiscard]] std::expected<SectionChanges, Refusal> apply_section_tools(
    std::string_view text, std::span<const SectionTool> tools,
    const outline::Language& language = *outline::language_named("markdown"), std::size_t fewest_for_excerpts = 16);

}  // namespace stet::patch
