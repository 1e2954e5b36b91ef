// One call to each annotator: is the request actionable, what type is it, and where does it apply.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "infra/context/lookups.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/plan/scope.h"
#include "jobs/edit/source.h"

namespace stet::edit {

struct Triage {
  std::optional<RequestType> type;  ///< Nothing unless most annotators gave it, and showed that they read the text.
  std::vector<std::string> questions;
  std::vector<Reading> readings;  ///< At least one, unless no annotator answered. The first is the likeliest.
  int confidence = 0;             ///< In the first reading, in tenths, however many marks it has.
  std::size_t unresolved = 0;     ///< Marks that fit no place, or none that is open.
  std::string failure;            ///< Why no annotator answered.
  std::vector<std::string> replies;
  std::vector<Snapshot> opened;  ///< The files that its marks name, and the request did not list.
  std::vector<context::Lookup> lookups;
  bool saw_all = true;  ///< Of each listed file.
  Spend spend;
};

/// `drawn` is the user's fence, outside which an annotator's marks count as unresolved. Fails only when the Run is
/// stopped.
[[nodiscard]] Result<Triage> triage(const Services& services, const Request& request, const FileScope& scope,
                                    const Sources& sources, const std::vector<fence::Mark>& drawn, const Run& run);

}  // namespace stet::edit
