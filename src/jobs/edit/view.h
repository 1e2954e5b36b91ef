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

/// The planner chooses among blocks by the number of their line, as in "[12] def fetch(url):". The main model copies
/// text, and gets it bare.
enum class Numbers { None, OnBlocks };

[[nodiscard]] View whole_view(const Source& source, Numbers numbers = Numbers::None);
/// About `bytes` of the outline and of the blocks that best match `query`. Those in `first` come before any other.
[[nodiscard]] View matching_view(const Source& source, std::string_view query, const std::vector<Span>& first,
                                 std::size_t bytes, const Run& run, Numbers numbers = Numbers::None);
/// All of `spans`, and the imports. The outline fills what they leave of `usual_bytes`.
[[nodiscard]] View marked_view(const Source& source, std::vector<Span> spans, std::size_t usual_bytes);

/// The outermost function around `span` that is short enough to be marked as one. What is inside gets no number.
[[nodiscard]] const outline::Block* short_function_around(const Source& source, Span span);
/// A marked block with its section or function, if that is small, or else with a few lines on each side.
[[nodiscard]] Span with_surroundings(const Source& source, Span span);
/// Enough of a long place to add to it: its style, and its two ends.
[[nodiscard]] std::vector<Span> ends_of(std::string_view text, Span span);
/// `span` with the blank lines on both sides.
[[nodiscard]] Span with_blank_lines(std::string_view text, Span span);
/// In order, and joined where only blank lines lie between them.
[[nodiscard]] std::vector<Span> merged_spans(std::string_view text, std::vector<Span> spans);
[[nodiscard]] std::size_t bytes_in(const std::vector<Span>& spans);

}  // namespace stet::edit
