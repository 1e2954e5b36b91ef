// The grammar of literal requests. Words can be split in several ways, so the text decides among the readings.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stet::edit {

struct LiteralRequest {
  enum class Action { Replace, Remove, Rename, MoveAfter, MoveBefore, Append };
  Action action = Action::Replace;
  std::string block;  ///< The section; for Replace, any block or file, or empty for everywhere.
  std::string find;
  std::string text;  ///< The new text or title. For a move, the other section, or empty for the end.
};

/// Most likely first. Empty if the words describe a change, as "change the tone to formal" does.
[[nodiscard]] std::vector<LiteralRequest> literal_readings(std::string_view message);

/// The one reading of "change X to Y", if it names no block.
[[nodiscard]] std::optional<LiteralRequest> replaced_everywhere(std::string_view message);

}  // namespace stet::edit
