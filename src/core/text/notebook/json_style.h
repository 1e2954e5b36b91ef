// Writes new JSON the way that a notebook's own is written: its indentation, line ends and escapes.
#pragma once
#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "core/text/change_set.h"
#include "core/text/notebook/notebook.h"

namespace stet::notebook {

class JsonStyle {
 public:
  explicit JsonStyle(const Notebook& notebook);

  /// The `source` of a cell after a change to its text. What the change leaves keeps its bytes.
  [[nodiscard]] std::string changed_source(std::string_view value, const JsonText& source,
                                           const ChangeSet& changes) const;
  /// `id` is empty where the notebook's version has none.
  [[nodiscard]] std::string new_cell(std::string_view type, std::string_view source, std::string_view id) const;

  /// What follows an opening bracket, or comes before a closing one. Cells lie at depth 2.
  [[nodiscard]] std::string line_break(std::size_t depth) const;
  [[nodiscard]] std::string separator(std::size_t depth) const;

 private:
  void learn_escapes(const Cell& cell, std::string_view value);
  [[nodiscard]] std::string escaped(std::string_view text) const;
  [[nodiscard]] std::string new_source(std::string_view text, bool as_list) const;

  std::string_view line_end_;  ///< Empty if the file is one line.
  std::string_view indent_;
  std::string_view colon_;
  bool has_lists_ = true;
  bool is_ascii_only_ = false;  ///< It escapes every other character.
  bool has_upper_hex_ = false;
  std::map<char32_t, std::string_view> spellings_;  ///< How its sources first spell each character.
};

}  // namespace stet::notebook
