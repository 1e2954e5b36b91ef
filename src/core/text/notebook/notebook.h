// A Jupyter notebook, read as the text of cell_text.h. Outputs, metadata and blank Markdown cells are not shown.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/text/change_set.h"
#include "core/text/notebook/json_spans.h"
#include "core/text/offset_pairs.h"

namespace stet::notebook {

struct Cell {
  std::string type;  ///< "code", "markdown" or "raw".
  Span object;       ///< In the JSON, as `value` is.
  Span value;        ///< Its `source`.
  JsonText source;
  Span shown;                ///< The part of the source that is shown: for Markdown, less the blank lines at its ends.
  std::optional<Span> body;  ///< That part in the text, with a line end. Nothing if the cell is not shown.
  bool is_fenced = false;
};

/// Views the JSON, which must outlive it.
struct Notebook {
  std::string_view json;
  Span list;  ///< The array of cells.
  std::vector<Cell> cells;
  std::string language;  ///< The kernel's. Python, if the file does not say.
  bool has_ids = false;  ///< Its version wants one for each cell.
  std::string text;

  /// Nothing unless it is a notebook of nbformat 4.
  [[nodiscard]] static std::optional<Notebook> read(std::string_view json);
  /// From the text to the JSON.
  [[nodiscard]] OffsetPairs offset_pairs() const;
};

/// The change to `json` that makes its text read as changed, but for the blank lines and marks between cells. `json` is
/// blank for a new notebook. A cell that comes back from `earlier`, a former JSON, has its outputs again.
[[nodiscard]] Result<ChangeSet> json_change(std::string_view json, const ChangeSet& changes,
                                            std::string_view earlier = {});

}  // namespace stet::notebook
