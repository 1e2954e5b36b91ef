// Directives that the user types into a file, in its own comment syntax.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fence/mark.h"
#include "core/outline/outlined_text.h"
#include "core/text/change_set.h"
#include "core/text/snapshot.h"

namespace stet::fence {

/// Each covers the block that starts below it. Inside a string or a Markdown fence a directive is only text.
/// Costs a few scans when the file has none.
[[nodiscard]] std::vector<Mark> typed_marks(const Snapshot& file);
/// Only those that say KEEP AS-IS.
[[nodiscard]] std::vector<Mark> typed_locks(const outline::OutlinedText& file);

/// `change`, which is of whole lines, without the directive comments that it would add to the file.
[[nodiscard]] ChangeSet without_new_directives(const Snapshot& file, const ChangeSet& change);

struct DirectiveComment {
  Directive directive = Directive::Modify;
  std::string reason;
};
/// Reads a line that holds nothing but a directive comment, in any language's syntax.
[[nodiscard]] std::optional<DirectiveComment> read_directive_comment(std::string_view line);

}  // namespace stet::fence
