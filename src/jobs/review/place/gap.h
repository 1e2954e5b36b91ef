#pragma once
#include <optional>
#include <string>

#include "jobs/review/input/change.h"

namespace stet::review {

/// Where removed lines were, as the line beside them in the new file.
struct Gap {
  Span neighbour;  ///< In the file after the change.
  /// The neighbour with those lines put back. Nothing if others took their place, or they hold a secret.
  std::optional<std::string> restored;
};

/// `lines` count in the old file. Nothing if the new file is not at hand, or is blank.
[[nodiscard]] std::optional<Gap> gap_of(const ChangedFile& file, LineRange lines);

}  // namespace stet::review
