#include "jobs/landing/misnamed.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/patch/paths.h"
#include "infra/workspace/listing.h"
#include "infra/workspace/lookalikes.h"
#include "infra/workspace/workspace.h"

namespace stet::landing {

void refuse_clashing_names(const Services& services, patch::Resolution& resolution) {
  for (const patch::ResolvedFile& file : resolution.files) {
    if (file.base.exists || file.edits.empty()) continue;
    const std::string twin =
        workspace::as_spelled_on_disk(services.workspace.root(), file.base.name, workspace::Lookalike::Case).string();
    const auto removes_it = [&](const patch::ResolvedFile& other) {
      return other.base.name == twin && (other.deleted || !other.new_name.empty());
    };
    if (twin == file.base.name || std::ranges::any_of(resolution.files, removes_it)) continue;
    resolution.refusals.push_back({file.edits.front(), file.base.name, patch::RefusalCode::BadPath,
                                   fmt::format("the path differs from {} only in case", twin),
                                   "Spell the names that exist as they are on disk."});
  }
}

void suggest_files(const Services& services, patch::Resolution& resolution, const patch::Reader& read) {
  std::optional<std::vector<std::string>> names;
  for (patch::Refusal& refusal : resolution.refusals) {
    if (refusal.code != patch::RefusalCode::MissingFile && refusal.code != patch::RefusalCode::BadPath) continue;
    if (!names) names = workspace::list_files(services.workspace).value_or(std::vector<std::string>());
    const std::string_view meant = patch::nearest_by_tail(refusal.file, *names);
    if (!meant.empty() && meant != refusal.file && read(meant)) refusal.message += fmt::format("; is {} meant?", meant);
  }
}

}  // namespace stet::landing
