// The record that each edit leaves. Its steps add their fields, and metrics.cpp reads them all.
#pragma once
#include <string_view>

#include "core/base/json.h"
#include "infra/system/run.h"
#include "jobs/services.h"

namespace stet::edit {

inline constexpr std::string_view kEditRecord = "edit";

[[nodiscard]] constexpr std::string_view arm_name(bool with_marks) { return with_marks ? "marks" : "plain"; }

/// Does nothing for an empty id. A failure is only a warning.
void note_edit(const Services& services, std::string_view id, const json::object& fields);
/// {tokens,cost}, with a null cost if any call had no price.
[[nodiscard]] json::object spend_note(const Spend& spend);
/// [{Request,Targets}]: the last few marks that this workspace's user turned down.
[[nodiscard]] json::array recent_rejections(const Services& services);

}  // namespace stet::edit
