#include "frontends/shared/stats_json.h"

namespace stet::frontend {
namespace {

std::string_view unit_name(MeasureUnit unit) {
  switch (unit) {
    case MeasureUnit::Count:
      return "count";
    case MeasureUnit::Share:
      return "share";
    case MeasureUnit::Number:
      return "number";
    case MeasureUnit::Milliseconds:
      return "ms";
    case MeasureUnit::Dollars:
      return "dollars";
  }
  return {};
}

json::object measures_json(const std::vector<Measure>& measures) {
  json::object all;
  for (const auto& measure : measures) {
    all[measure.key] = {
        {"label", measure.label}, {"unit", unit_name(measure.unit)}, {"value", json_or_null(measure.value)}};
  }
  return all;
}

json::object measure_table_json(const MeasureTable& table) {
  const auto row_json = [](const MeasureRow& row) {
    return json::object{{"name", row.name}, {"measures", measures_json(row.measures)}};
  };
  return {{"key", table.key}, {"title", table.title}, {"rows", json_array(table.rows, row_json)}};
}

}  // namespace

json::object measure_group_json(const MeasureGroup& group) {
  return {{"key", group.key},
          {"title", group.title},
          {"measures", measures_json(group.measures)},
          {"tables", json_array(group.tables, measure_table_json)}};
}

json::object stats_json(const std::vector<MeasureGroup>& groups) {
  return {{"groups", json_array(groups, measure_group_json)}};
}

}  // namespace stet::frontend
