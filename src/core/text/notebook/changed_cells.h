// The cells of a notebook's changed text, and which old cell each of them is. The text holds no ids, so that is told
// from where the change lies and from what the cells say.
#pragma once
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/text/change_set.h"
#include "core/text/notebook/notebook.h"

namespace stet::notebook {

struct ChangedCell {
  std::string_view type;
  Span body;                  ///< In the changed text, with its last line end.
  const Cell* was = nullptr;  ///< Null for a new cell.
};

/// `after` is what `changes` make of the notebook's text. Refuses a cell that is left open or is in another language.
[[nodiscard]] Result<std::vector<ChangedCell>> changed_cells(const Notebook& notebook, const ChangeSet& changes,
                                                             std::string_view after);

}  // namespace stet::notebook
