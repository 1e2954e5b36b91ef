// New words for a paragraph of a document that is wrapped by hand.
#pragma once
#include <string>
#include <string_view>

#include "core/text/snapshot.h"

namespace stet::edit {

/// `text`, which is to take the place of `span`, broken into lines as the file's paragraphs are. Nothing outside the
/// span moves, so a line may come out short. Unchanged for a file that never breaks a line inside a sentence.
[[nodiscard]] std::string wrapped_to_fit(const Snapshot& file, Span span, std::string_view text);

}  // namespace stet::edit
