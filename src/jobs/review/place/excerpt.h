// Some of a file's lines as one text to search, in which each line knows its number.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "infra/git/file_diff.h"
#include "jobs/review/finding.h"

namespace stet::review {

class Excerpt {
 public:
  explicit Excerpt(std::string_view whole_file);
  /// One side of the hunks, with a line between them that no quote matches.
  Excerpt(const git::FileDiff& diff, bool old_side);

  [[nodiscard]] std::string_view text() const { return text_; }
  /// Nothing if the span crosses from one hunk to the next.
  [[nodiscard]] std::optional<LineRange> lines_of(Span span) const;
  /// Whether the change adds or removes any of its lines.
  [[nodiscard]] bool is_changed(Span span) const;
  /// Nothing unless all of them are here.
  [[nodiscard]] std::optional<Span> span_of(LineRange lines) const;
  /// The same text in `other`, an excerpt of the same side.
  [[nodiscard]] std::optional<Span> span_in(const Excerpt& other, Span span) const;

  /// Gives the finding its lines and its anchor, with secrets concealed. Drops a replacement that could not be
  /// applied to just this place later.
  void anchor(Finding& finding, Span span) const;

 private:
  struct Line {
    std::size_t start = 0;
    std::size_t number = 0;  ///< 0 between hunks.
    bool changed = false;
  };
  void add(std::string_view line, std::size_t number, bool changed);
  [[nodiscard]] std::size_t index_at(std::size_t offset) const;
  /// From the start of one line to the end of another, by their indexes.
  [[nodiscard]] Span between(std::size_t first, std::size_t last) const;
  [[nodiscard]] bool is_repeated(Span lines) const;
  [[nodiscard]] std::string_view redacted(std::size_t first, std::size_t end) const;

  std::string text_;
  std::vector<Line> lines_;
  bool whole_ = false;
  bool old_side_ = false;
  mutable std::string redacted_text_;
  mutable std::vector<std::size_t> redacted_starts_;
};

/// Where `lines` stand in `text`, line endings aside; two places at most.
[[nodiscard]] std::vector<Span> places_of_lines(std::string_view text, std::string_view lines);
/// What stands in a replacement for the `number`th secret of its quote.
[[nodiscard]] std::string secret_slot(std::size_t number);

}  // namespace stet::review
