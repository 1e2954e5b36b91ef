// Finding a quote: how it is asked for, and the answer.
#pragma once
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/anchor/anchor.h"
#include "frontends/operations/fields.h"

namespace stet::operations {

/// What tells one place of a quote from another.
struct QuoteContext {
  std::string prefix;
  std::string suffix;
  std::optional<std::size_t> near;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"prefix", "Text just before it"},
      {"near", "Its former offset; in a file, in bytes"},
  });

  /// `near` is left in the sender's units.
  [[nodiscard]] anchor::Anchor anchor_for(std::string quote) const { return {std::move(quote), prefix, suffix, near}; }
};
BOOST_DESCRIBE_STRUCT(QuoteContext, (), (prefix, suffix, near))

/// For a text that a client sends. Each of these is taken before its other name.
struct SentContext : QuoteContext {
  std::optional<std::string> left_ctx;
  std::optional<std::string> right_ctx;
  std::optional<std::size_t> prefer_index;
  static constexpr auto kFields = notes_after<QuoteContext>({
      {"left_ctx", "Another name for `prefix`."},
      {"right_ctx", "Another name for `suffix`."},
      {"prefer_index", "Another name for `near`."},
  });

  [[nodiscard]] anchor::Anchor anchor_in(const Utf16Map& offsets, std::string quote) const;
};
BOOST_DESCRIBE_STRUCT(SentContext, (QuoteContext), (left_ctx, right_ctx, prefer_index))

struct Anchor : SentContext {
  std::string quote;
  static constexpr auto kFields = notes_after<SentContext>({required("quote")});
};
BOOST_DESCRIBE_STRUCT(Anchor, (SentContext), (quote))

struct Candidate {
  std::size_t start = 0;
  std::size_t end = 0;
  std::size_t start_line = 0;
  std::size_t end_line = 0;
};
BOOST_DESCRIBE_STRUCT(Candidate, (), (start, end, start_line, end_line))

struct Location {
  anchor::Status status = anchor::Status::Missing;
  std::optional<std::size_t> start;
  std::optional<std::size_t> end;
  double confidence = 0;
  std::optional<anchor::Reason> reason;
  std::optional<std::string> message;
  std::optional<std::vector<Candidate>> candidates;
  static constexpr auto kFields = std::to_array({
      omitted_if_empty("reason", "This, `message` and `candidates` come with a refusal."),
      omitted_if_empty("message"),
      omitted_if_empty("candidates"),
  });
};
BOOST_DESCRIBE_STRUCT(Location, (), (status, start, end, confidence, reason, message, candidates))

/// `to_units` converts each offset for the client.
[[nodiscard]] Location location_of(const anchor::Location& location,
                                   const std::function<std::size_t(std::size_t)>& to_units);

}  // namespace stet::operations
