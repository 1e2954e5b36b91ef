// One file while a reply's edits are made to it, each to the text that the earlier ones left.
#pragma once
#include <cstddef>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/language.h"
#include "core/patch/edit.h"
#include "core/patch/refusal.h"
#include "core/text/change_set.h"
#include "core/text/lines.h"
#include "core/text/snapshot.h"

namespace stet::patch {

/// An edit as a change to a Draft's text. The caller fills in a refusal's index and file.
using Placed = std::expected<ChangeSet, Refusal>;

class Draft {
 public:
  explicit Draft(Snapshot base);
  Draft(Snapshot base, const outline::Language* language);

  [[nodiscard]] const Snapshot& base() const { return base_; }
  [[nodiscard]] const outline::Language& language() const { return *language_; }
  /// Its last line always has an ending, which finish() takes off again if the file had none.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] bool is_edited() const { return steps_taken_ > (lacked_newline_ ? 1 : 0); }

  void apply(ChangeSet change);
  void set_final_newline(FinalNewline wanted);

  /// From the file on disk to text().
  [[nodiscard]] const ChangeSet& changes();
  /// Whether the line of text() at `offset` is the one that has this number on disk.
  [[nodiscard]] bool is_disk_line(std::size_t offset, std::size_t line);
  /// Where that line of the file on disk starts in text().
  [[nodiscard]] std::size_t offset_of_disk_line(std::size_t line, Side side = Side::After);
  /// The lines of text() around `span`, numbered as on disk.
  [[nodiscard]] Candidate candidate(Span span);

  /// The base, and the change to it as whole lines that differ.
  [[nodiscard]] std::pair<Snapshot, ChangeSet> finish() &&;

  /// Notes that the edit being placed deletes `span` of text(), perhaps by mistake.
  void doubt(Span span, Refusal refusal);

  std::vector<std::string> notices;
  std::vector<Doubt> doubts;

 private:
  [[nodiscard]] const LineIndex& disk_lines();

  Snapshot base_;
  const outline::Language* language_;
  /// Made only when it is asked for: most files get one edit, and nothing reads them after it.
  mutable std::optional<std::string> text_;
  /// In order. Neighbours are composed as in a binary counter, so that many edits cost n log n.
  std::vector<ChangeSet> steps_;
  std::size_t steps_taken_ = 0;
  std::optional<ChangeSet> inverse_;
  std::optional<LineIndex> disk_lines_;
  bool lacked_newline_ = false;
  bool ends_in_newline_ = true;
};

}  // namespace stet::patch
