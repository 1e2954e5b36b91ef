// A sketch cut at its elision comments.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/patch/placing/drift.h"
#include "core/patch/sketch/sheet.h"

namespace stet::patch {

struct Piece {
  struct Row {
    std::string text;  ///< Without its ending.
    std::string key;
    std::string gap;              ///< The blank lines above it.
    bool heads_overload = false;  ///< It starts a function that joins its namesakes, and replaces none.
  };
  std::vector<Row> rows;
  bool opens_sketch = false;  ///< No elision stands above it.
  bool ends_sketch = false;
  std::size_t elision_depth = 0;  ///< Of the one below it.
  std::string removal_note;       ///< A comment in it that says something is to go.

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t row) const { return rows[row].text; }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_all_there_is() const { return opens_sketch && ends_sketch; }
};

/// A line that only looks like an elision, since the file has it in that place too, stays.
[[nodiscard]] std::vector<Piece> pieces_of(std::string_view sketch, const Sheet& sheet);
/// The outermost functions, classes or sections that the piece has from head to end.
[[nodiscard]] std::vector<Definition> definitions_in(const Piece& piece, const outline::Language& language);
/// Those in a class included.
[[nodiscard]] std::vector<Definition> functions_in(const Piece& piece);
/// As if elisions stood between its definitions, those in a class included.
[[nodiscard]] std::vector<Piece> cut_at_definitions(const Piece& piece, const outline::Language& language);
/// Does nothing if a row has less indent than the drift takes off.
void undo_drift(Piece& piece, const Drift& drift);

}  // namespace stet::patch
