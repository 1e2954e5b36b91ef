// Converts core offsets to and from the units of the edges. An offset past the end means the end, and one inside a
// character means that character's start. Each map is built in one pass and views the text, which must outlive it.
#pragma once
#include <cstddef>
#include <string_view>
#include <vector>

#include "core/text/offset_pairs.h"
#include "core/text/snapshot.h"
#include "core/text/span.h"

namespace stet {

/// Counts a text in UTF-16 units or in code points.
class UnitCounter {
 public:
  enum class Unit { Utf16, CodePoint };
  UnitCounter(std::string_view text, Unit unit);
  [[nodiscard]] std::size_t units_before(std::size_t offset) const;
  [[nodiscard]] std::size_t offset_after(std::size_t units) const;

 private:
  [[nodiscard]] std::size_t units_of(char byte) const;
  std::string_view text_;
  Unit unit_;
  std::vector<std::size_t> checkpoints_;
};

class Utf16Map {
 public:
  explicit Utf16Map(std::string_view text) : counter_(text, UnitCounter::Unit::Utf16) {}
  [[nodiscard]] Utf16Offset to_utf16(std::size_t offset) const { return {counter_.units_before(offset)}; }
  [[nodiscard]] std::size_t from_utf16(Utf16Offset offset) const { return counter_.offset_after(offset.value); }

 private:
  UnitCounter counter_;
};

/// Costs nothing to build for UTF-8.
class StoredMap {
 public:
  explicit StoredMap(const Snapshot& file);
  [[nodiscard]] StoredOffset to_stored(std::size_t offset) const;
  [[nodiscard]] std::size_t from_stored(StoredOffset offset) const;

 private:
  std::string_view text_;
  std::vector<OffsetPairs> layers_;  ///< From the text outwards.
};

}  // namespace stet
