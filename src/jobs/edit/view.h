// What a model is shown of a file: all of it, or its outline and the blocks that matter.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "infra/system/run.h"
#include "jobs/edit/source.h"

namespace stet::edit {

struct View {
  std::string text;         ///< Tagged, for a prompt. Lines end in LF.
  std::vector<Span> shown;  ///< In order, and apart.
};

[[nodiscard]] View whole_view(const Source& source);
/// About `bytes` of the outline and of the blocks that best match `query`. Those in `first` come before any other.
[[nodiscard]] View matching_view(const Source& source, std::string_view query, const std::vector<Span>& first,
                                 std::size_t bytes, const Run& run);
/// The blocks that `marks` open with what stands around them, in at most `most_bytes`. The outline fills what they
/// leave of `usual_bytes`.
[[nodiscard]] View marked_view(const Source& source, const std::vector<fence::Mark>& marks, std::size_t usual_bytes,
                               std::size_t most_bytes);

/// `span` with the blank lines on both sides.
[[nodiscard]] Span with_blank_lines(std::string_view text, Span span);

}  // namespace stet::edit
