// Edits that concern a file as a whole.
#pragma once
#include <optional>
#include <span>

#include "core/patch/placing/draft.h"

namespace stet::patch {

/// What the edit would create, if it is one of the ways to create a file.
[[nodiscard]] std::optional<CreateEdit> text_to_create(const Edit::Action& action, const Draft& draft, bool exists);
/// Over a file that is missing, empty, or deleted earlier in the reply.
[[nodiscard]] Placed place_new_file(Draft& draft, const CreateEdit& created, bool exists);
/// A deletion that quotes the file must quote it rightly.
[[nodiscard]] std::expected<void, Refusal> check_deletion(Draft& draft, const DeleteEdit& deletion);
[[nodiscard]] Placed place_section_tools(Draft& draft, std::span<const SectionTool> tools);
/// A block with an empty SEARCH, as a hunk at the end of a file that exists: only if it holds nothing but definitions
/// or sections that the file lacks, so that it cannot be meant as the whole file.
[[nodiscard]] std::optional<HunkEdit> as_appendix(const Edit::Action& action, const Draft& draft);

}  // namespace stet::patch
