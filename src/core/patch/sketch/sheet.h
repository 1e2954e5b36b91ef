// A file as a sketch is laid over it: its rows, which are the lines that are not blank, and its definitions.
#pragma once
#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/outline/language.h"
#include "core/text/span.h"

namespace stet::patch {

/// Half-open.
struct Rows {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool has(std::size_t row) const { return begin <= row && row < end; }
  [[nodiscard]] bool contains(Rows other) const { return begin <= other.begin && other.end <= end; }
};

/// A function, a class or a section.
struct Definition {
  std::string name;
  Rows rows;  ///< With its comments and decorators.
  std::size_t head = 0;
  bool is_function = false;
};

/// What two lines must share to be the same but for indentation and typography.
[[nodiscard]] std::string row_key(std::string_view line);

class Sheet {
 public:
  Sheet(std::string_view text, const outline::Language& language);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const outline::Language& language() const { return language_; }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  /// With its ending.
  [[nodiscard]] std::string_view operator[](std::size_t row) const { return rows_[row]; }
  [[nodiscard]] std::string_view key(std::size_t row) const { return keys_[row]; }
  /// In order.
  [[nodiscard]] std::span<const std::size_t> rows_with(std::string_view key) const;
  /// Needs at least one row.
  [[nodiscard]] Span span(Rows rows) const;
  /// The first row from `row` on that is no deeper than `depth`, or size().
  [[nodiscard]] std::size_t next_within(std::size_t row, std::size_t depth) const;
  /// The nearest row above `row` that is less deep than `depth`.
  [[nodiscard]] std::optional<std::size_t> opener_above(std::size_t row, std::size_t depth) const;

  // The first of these to be called outlines the file.
  [[nodiscard]] const std::vector<Definition>& definitions() const;
  [[nodiscard]] std::vector<const Definition*> definitions_named(std::string_view name) const;
  [[nodiscard]] const Definition* function_around(std::size_t row) const;
  /// The first row that starts at this offset or after it.
  [[nodiscard]] std::size_t row_from(std::size_t offset) const;

 private:
  std::string_view text_;
  const outline::Language& language_;
  std::vector<std::string_view> rows_;
  std::vector<std::string_view> keys_;
  std::deque<std::string> folded_keys_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> by_key_;
  mutable std::optional<std::vector<Definition>> definitions_;
};

}  // namespace stet::patch
