#include "jobs/edit/generate/echo.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"

namespace stet::edit {
namespace {

bool is_given(const Plan& plan, std::string_view line) {
  const auto has_it = [&](const auto& source) { return source.text.contains(line); };
  const Request& request = plan.request;
  return request.message.contains(line) || std::ranges::any_of(request.files, has_it) ||
         std::ranges::any_of(request.context, has_it) || std::ranges::any_of(request.history, has_it) ||
         std::ranges::any_of(plan.excerpts, has_it);
}

}  // namespace

void refuse_echoes(std::string_view prompt, const Plan& plan, landing::Proposal& proposal) {
  if (proposal.refused()) return;
  const auto lines = patch::wordy_lines(prompt);
  const std::set<std::string_view> prompted(lines.begin(), lines.end());
  for (const landing::Change& change : proposal.changes) {
    for (const Splice& splice : change.splices.splices()) {
      for (const std::string_view line : patch::wordy_lines(splice.text)) {
        // One word may be the same by chance, and an outline spells a heading in its own way.
        if (!line.contains(' ') || line.starts_with('#') || !prompted.contains(line) || is_given(plan, line)) continue;
        proposal.refusals.push_back({0, proposal.bases[change.file].name, patch::RefusalCode::Malformed,
                                     fmt::format("the new text has {}, a line of the prompt", patch::visible(line)),
                                     "Give only the file's own text."});
        return;
      }
    }
  }
}

}  // namespace stet::edit
