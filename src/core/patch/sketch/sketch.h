// Reads a plain block: a whole file, a fragment, or pieces between elisions. alignment.h has a worked example.
#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "core/patch/placing/draft.h"

namespace stet::patch {

/// Readings are numbered through a reply, so that a number names both an edit and a way to read it.
struct ReadingChoices {
  std::span<const std::size_t> chosen;
  std::size_t offered = 0;
  std::vector<std::size_t> taken;  ///< Of the chosen; at most one for each edit.
};

/// A refusal has the two best readings, if the trouble is to choose between them.
[[nodiscard]] Placed place_sketch(Draft& draft, const SketchEdit& sketch, ReadingChoices& choices);

}  // namespace stet::patch
