// Finds a splice's place in a text that has been edited since, from the lines alone.
//
// A line that occurs once before and once now is a landmark. The splice lies between two of them, and they must still
// be neighbours. The text between them is diffed from each end, and both diffs must give the same place:
//
//   before        now           the place of `big `, which goes before "red"
//   a red car     a red cart    found
//   a red car     a red bus and a red car    in doubt: from the start it is the bus, and from the end the car
#pragma once
#include <cstddef>
#include <expected>
#include <string_view>
#include <vector>

#include "core/text/change_set.h"

namespace stet {

enum class Lost {
  Edited,     ///< Its text was changed, or now fits in more than one place.
  Reordered,  ///< The lines around it no longer follow each other.
};

/// What becomes of new lines, if other lines were put in at the very same point.
enum class SamePoint { Clashes, GoesAfter };

/// Both texts have LF line ends, and one after their last line. They must outlive it.
class LineFollower {
 public:
  LineFollower(std::string_view before, std::string_view now);
  /// A splice of whole lines is lost if any of them was edited; a smaller one only if its own words were.
  [[nodiscard]] std::expected<Span, Lost> follow(const Splice& splice, SamePoint same_point) const;

 private:
  struct Landmark {
    Span before;
    Span now;
    std::size_t rank_now = 0;
  };
  [[nodiscard]] std::expected<Landmark, Lost> gap_around(Span lines) const;

  std::string_view before_;
  std::string_view now_;
  std::vector<Landmark> landmarks_;  ///< In their old order. The first and the last are the texts' ends.
};

}  // namespace stet
