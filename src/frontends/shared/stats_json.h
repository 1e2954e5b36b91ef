// Measures as JSON.
#pragma once
#include <vector>

#include "core/base/json.h"
#include "jobs/measures.h"

namespace stet::frontend {

/// {groups:[{key,title,measures,tables:[{key,title,rows:[{name,measures}]}]}]}. `measures` is an object in the order
/// to show: {KEY:{label,unit,value}}. A unit is count, share, number, ms or dollars; an unknown value is null.
[[nodiscard]] json::object stats_json(const std::vector<MeasureGroup>& groups);
[[nodiscard]] json::object measure_group_json(const MeasureGroup& group);

}  // namespace stet::frontend
