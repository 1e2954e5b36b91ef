// Records read as described structs. The reading is lenient, since another release may have written them.
#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/codec.h"
#include "infra/store/records.h"

namespace stet::store {

template <class Body>
[[nodiscard]] Result<std::optional<Body>> get_body(Records& records, std::string_view kind, std::string_view id) {
  const auto record = STET_TRY(records.get(kind, id));
  return record ? std::optional(from_json_leniently<Body>(record->body)) : std::nullopt;
}

/// Newest first.
template <class Body>
[[nodiscard]] Result<std::vector<Body>> list_bodies(Records& records, const RecordQuery& query) {
  const auto listed = STET_TRY(records.list(query));
  std::vector<Body> bodies;
  bodies.reserve(listed.size());
  for (const Record& record : listed) bodies.push_back(from_json_leniently<Body>(record.body));
  return bodies;
}

}  // namespace stet::store
