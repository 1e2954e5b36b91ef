// What the main model may say in place of an edit, or beside one.
#pragma once
#include <string>
#include <string_view>

namespace stet::edit {

struct Remark {
  enum class Kind { Other, NothingToChange, Question };
  Kind kind = Kind::Other;
  std::string text;  ///< Without the label that the prompt asks for.
};

/// For a reply in which no edit was found. Other is a reply that may have been meant as one.
[[nodiscard]] Remark remark_in(std::string_view words);
/// What the model says that it has left undone. Empty if it says nothing of the kind.
[[nodiscard]] std::string admitted_gap(std::string_view words);

}  // namespace stet::edit
