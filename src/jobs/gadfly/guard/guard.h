// The guard asks one question of each field of a remark: does this hand the writer words to put in the draft? Code
// refuses what plainly does, and the small model judges the rest. Best effort: only strict mode is a guarantee.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "infra/system/run.h"
#include "jobs/gadfly/annotation.h"
#include "jobs/services.h"

namespace stet::gadfly {

struct Critique {
  std::string context;  ///< The author's paragraph.
  std::string quote;
  std::string explanation;
  std::string rule;
  std::string question;
};

struct Verdict {
  std::map<Part, std::string_view> withheld;  ///< Why, as a predicate that repeats none of the field's words.
};

struct Vetting {
  std::vector<Verdict> verdicts;  ///< One for each critique.
  std::optional<Error> error;     ///< The judge failed, so the fields in doubt are withheld.
};

/// `draft` has more of the author's words, which a remark may quote. With no model set, only code judges.
/// Fails only on a bad config or when stopped.
[[nodiscard]] Result<Vetting> vet(const Services& services, const std::vector<Critique>& critiques,
                                  std::string_view draft, const Run& run);

}  // namespace stet::gadfly
