// An anchor names a piece of text by what it says, so that it can be found after the text around it has changed.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enums.h"
#include "core/base/shape.h"
#include "core/text/change_set.h"
#include "core/text/span.h"

namespace stet::anchor {

struct Anchor {
  std::string quote;   ///< White space at its ends is ignored.
  std::string prefix;  ///< The text just before it, if known. May begin in the middle of a word.
  std::string suffix;
  std::optional<std::size_t> near;  ///< Where it began. Only chooses among places that are otherwise equal.
  bool operator==(const Anchor&) const = default;

  static constexpr auto kFields = std::to_array<FieldNote>({
      {.member = "prefix", .presence = Presence::OmitEmpty},
      {.member = "suffix", .presence = Presence::OmitEmpty},
      {.member = "near", .presence = Presence::OmitEmpty},
  });
};
BOOST_DESCRIBE_STRUCT(Anchor, (), (quote, prefix, suffix, near))

enum class Status {
  Exact,       ///< The same bytes.
  Normalized,  ///< The same to a reader: only white space, typography, Unicode forms or markup differ.
  Fuzzy,       ///< Lightly edited, or in another letter case.
  Ambiguous,
  Missing,
};
BOOST_DESCRIBE_ENUM(Status, Exact, Normalized, Fuzzy, Ambiguous, Missing)

/// Why a quote was refused.
enum class Reason { None, EmptyQuote, NotFound, SeveralPlaces, ContextDiffers, NumberDiffers, NegationDiffers };
BOOST_DESCRIBE_ENUM(Reason, None, EmptyQuote, NotFound, SeveralPlaces, ContextDiffers, NumberDiffers, NegationDiffers)

struct Candidate {
  Span span;
  LineRange lines;
  bool operator==(const Candidate&) const = default;
};

inline constexpr std::size_t kMostCandidates = 20;

struct Location {
  Status status = Status::Missing;
  Span span;              ///< If found. Never begins or ends inside a character or a cluster.
  double confidence = 0;  ///< From 0, for a refusal, to 1.
  Reason reason = Reason::None;
  /// Of a refusal, in the order of the text: the places that tie, or the nearest miss. At most kMostCandidates.
  std::vector<Candidate> candidates;

  /// Good enough for a comment.
  [[nodiscard]] bool found() const { return status <= Status::Fuzzy; }
  /// Good enough to replace or remove the span.
  [[nodiscard]] bool writable() const { return status <= Status::Normalized; }
  bool operator==(const Location&) const = default;
};

/// Why the location is not writable, as a clause for an Error: "the quote fits several places: lines 3 and 9".
/// Empty if it is.
[[nodiscard]] std::string explain(const Location& location);

/// Where `span` is after `change`, without searching. Nothing if none of its text is left.
[[nodiscard]] std::optional<Span> carry(Span span, const ChangeSet& change);

}  // namespace stet::anchor
