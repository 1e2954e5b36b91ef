// What Stet says about itself: its status and its measures.
#pragma once
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontends/operations/fields.h"
#include "jobs/measures.h"

namespace stet {
constexpr auto spellings_of(MeasureUnit /*tag*/) {
  return std::to_array<std::string_view>({"count", "share", "number", "ms", "dollars"});
}
BOOST_DESCRIBE_STRUCT(Measure, (), (label, unit, value))
}  // namespace stet

namespace stet::operations {

/// An object by the measures' keys, which keeps the order to show them in.
struct Measures : std::vector<std::pair<std::string, Measure>> {
  using mapped_type = Measure;
  Measure& operator[](std::string key) { return emplace_back(std::move(key), Measure()).second; }
};

struct StatsRow {
  std::string name;
  Measures measures;
};
BOOST_DESCRIBE_STRUCT(StatsRow, (), (name, measures))

struct StatsTable {
  std::string key;
  std::string title;
  std::vector<StatsRow> rows;
};
BOOST_DESCRIBE_STRUCT(StatsTable, (), (key, title, rows))

struct StatsGroup {
  std::string key;
  std::string title;
  Measures measures;
  std::vector<StatsTable> tables;
};
BOOST_DESCRIBE_STRUCT(StatsGroup, (), (key, title, measures, tables))

struct Stats {
  std::vector<StatsGroup> groups;
};
BOOST_DESCRIBE_STRUCT(Stats, (), (groups))

[[nodiscard]] StatsGroup stats_group_of(const MeasureGroup& group);
[[nodiscard]] Stats stats_of(const std::vector<MeasureGroup>& groups);

}  // namespace stet::operations
