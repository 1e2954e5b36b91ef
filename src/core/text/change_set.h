// Every change is a ChangeSet, so untouched text survives by construction.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace stet {

struct Splice {
  Span span;  ///< In the text before the change.
  std::string text;
  bool operator==(const Splice&) const = default;
};
BOOST_DESCRIBE_STRUCT(Splice, (), (span, text))

/// Which end of new text a position goes to, when the text is inserted at it or replaces what was around it.
enum class Side { Before, After };

/// Sorted, disjoint splices over one text. Splices may touch; insertions at one point keep the order given.
class ChangeSet {
 public:
  ChangeSet() = default;
  explicit ChangeSet(Splice splice);
  /// Sorts them and drops those that do nothing. Gives nothing if two overlap.
  [[nodiscard]] static std::optional<ChangeSet> from(std::vector<Splice> splices);
  /// Adds a splice that begins at or after the end of the last one.
  void append(Splice splice);

  [[nodiscard]] const std::vector<Splice>& splices() const { return splices_; }
  [[nodiscard]] bool empty() const { return splices_.empty(); }
  /// Where a splice's text lies in the result.
  [[nodiscard]] Span span_after(std::size_t index) const;

  [[nodiscard]] std::string apply(std::string_view base) const;
  /// The change that turns apply(base) back into `base`.
  [[nodiscard]] ChangeSet invert(std::string_view base) const;
  /// One change with the effect of this one and then `next`, which is over this one's result.
  [[nodiscard]] ChangeSet compose(const ChangeSet& next) const;

  [[nodiscard]] std::size_t map(std::size_t offset, Side side) const;
  /// Where `span` is afterwards. Text inserted at its edges stays outside; text that replaces a part of it is inside.
  [[nodiscard]] Span map(Span span) const;
  /// Whether any splice removes a byte of `span` or inserts strictly inside it.
  [[nodiscard]] bool alters(Span span) const;
  /// This change, for the text that `other` made of the same base. Gives nothing if the two overlap or insert at
  /// the same point.
  [[nodiscard]] std::optional<ChangeSet> rebase(const ChangeSet& other) const;
  /// Those of its splices that `other` does not make too.
  [[nodiscard]] ChangeSet without(const ChangeSet& other) const;

  bool operator==(const ChangeSet&) const = default;

 private:
  std::vector<Splice> splices_;
  std::vector<std::size_t> ends_after_;  ///< Where each splice's text ends in the result.
};

template <>
struct StandIn<ChangeSet> {
  using Type = std::vector<Splice>;
  static Type of(const ChangeSet& changes) { return changes.splices(); }
  static ChangeSet back(Type splices) { return ChangeSet::from(std::move(splices)).value_or(ChangeSet()); }
};

}  // namespace stet
