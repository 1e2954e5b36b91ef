// What a scanner knows of a text that indentation does not show. The outline by indentation takes its word first.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/outline.h"

namespace stet::outline {

/// An element, a statement or a key with its value: one block, however its lines are indented.
struct Extent {
  Span span;
  BlockKind kind = BlockKind::Statement;
  std::string name;
  std::string title;      ///< The name, if left empty.
  bool is_closed = true;  ///< If not, deeper lines below it are its own too.
};

/// A script or a style sheet inside markup.
struct Embedded {
  Span span;
  const Language* language = nullptr;
  std::size_t extent = 0;  ///< The index of the one that holds it.
};

/// Each list is in document order.
struct Survey {
  std::vector<Extent> extents;  ///< They nest, and an outer one comes first.
  std::vector<Embedded> embedded;
  std::vector<Span> literals;  ///< As for Literals, but without those of `embedded`.
};

/// A language that has no scanner gets only its literals.
[[nodiscard]] Survey survey_of(const Language& language, std::string_view text);

/// The language of the text at `offset`: that of what is embedded there, or else `host`.
[[nodiscard]] const Language& language_at(const Language& host, const std::vector<Embedded>& embedded,
                                          std::size_t offset);

}  // namespace stet::outline
