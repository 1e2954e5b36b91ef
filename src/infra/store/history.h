// Records that pile up with use: one for each model call, edit or review.
#pragma once
#include <cstdint>
#include <string_view>

#include "infra/store/records.h"
#include "infra/system/environment.h"

namespace stet::store {

/// Removes those of `kind` that are over a year old. Whoever writes such a record calls this first.
[[nodiscard]] inline Result<> expire_history(Records& records, std::string_view kind) {
  constexpr std::int64_t kYearMs = std::int64_t{365} * 24 * 60 * 60 * 1000;
  return records.expire(kind, now_ms() - kYearMs);
}

}  // namespace stet::store
