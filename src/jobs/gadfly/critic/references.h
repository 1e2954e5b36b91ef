// References to a section, a figure or a table of the same document: by number, by a link's anchor or by a label.
// A file may be one chapter of many, so a target counts as missing only where the file shows that it should have it.
#pragma once
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/prose.h"
#include "core/text/snapshot.h"
#include "jobs/gadfly/critic/tokens.h"

namespace stet::gadfly {

/// Views the note.
class References {
 public:
  explicit References(const Snapshot& note) : note_(note) {}

  /// Each block, in order.
  void add(const outline::ProseBlock& block, const std::vector<Sentence>& sentences);
  [[nodiscard]] std::vector<Span> without_target() const;

 private:
  enum class Target { Section, Figure, Table };
  struct Mention {
    Target target = Target::Section;
    std::string_view number;
    Span span;
  };

  void add_mention(Sentence sentence, std::size_t at);
  /// The numbers that headings or captions bear.
  [[nodiscard]] std::set<std::string> numbers_of(Target target) const;
  /// At least as many as there are, numbered or not.
  [[nodiscard]] std::size_t most_of(Target target) const;
  void find_missing_numbers(Target target, std::vector<Span>& missing) const;
  void find_missing_anchors(std::vector<Span>& missing) const;
  void find_missing_labels(std::vector<Span>& missing) const;

  const Snapshot& note_;
  std::vector<std::string_view> headings_;
  std::vector<Span> links_;  ///< The words of those that lead to an anchor in this file.
  std::vector<Mention> mentions_;
  std::size_t tables_ = 0;
  bool in_table_ = false;
};

}  // namespace stet::gadfly
