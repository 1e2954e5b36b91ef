// The record that each edit leaves. Its steps add their fields, and metrics.cpp reads them all.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/shape.h"
#include "jobs/edit/request.h"
#include "jobs/edit/stats/tally.h"
#include "jobs/services.h"

namespace stet::edit {

/// A field is unset until its step has run.
struct EditRecord {
  // Planning.
  std::optional<RequestType> type;
  std::optional<Arm> arm;
  std::optional<bool> marks_used;
  std::optional<std::int64_t> triage_ms;
  std::optional<SpendNote> triage;
  std::optional<double> confidence;
  std::optional<bool> fell_back;
  std::optional<std::string> request;
  std::optional<std::vector<std::string>> targets;
  // Generating.
  std::optional<SpendNote> generate;
  std::optional<std::size_t> changes;
  std::optional<std::size_t> held_back;
  std::optional<bool> refused;
  std::optional<std::int64_t> repairs;
  // The user's verdicts.
  std::optional<bool> marks_right;
  std::optional<std::int64_t> offered;
  std::optional<std::int64_t> taken;
  std::optional<std::int64_t> overruled;  ///< Held back, and accepted all the same.
};
BOOST_DESCRIBE_STRUCT(EditRecord, (),
                      (type, arm, marks_used, triage_ms, triage, confidence, fell_back, request, targets, generate,
                       changes, held_back, refused, repairs, marks_right, offered, taken, overruled))

/// Adds the fields that are set to the record. Does nothing for an empty id. A failure is only a warning.
void note_edit(const Services& services, std::string_view id, const EditRecord& fields);
/// Those of every workspace.
[[nodiscard]] Result<std::vector<EditRecord>> all_edits(const Services& services);
/// The last few edits whose marks this workspace's user turned down. Each has targets.
[[nodiscard]] std::vector<EditRecord> recent_rejections(const Services& services);

}  // namespace stet::edit
