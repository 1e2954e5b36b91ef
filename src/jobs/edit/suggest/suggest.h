// Other wordings for a highlighted piece of text. The chosen one lands through the anchor that found the highlight.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/anchor/anchor.h"
#include "core/base/shape.h"
#include "infra/system/run.h"
#include "jobs/landing/landing.h"
#include "jobs/services.h"

namespace stet::edit {

struct Suggestion {
  std::string text;  ///< Takes the highlight's place, and is wrapped as the file is.
  std::string category;
  std::string explanation;
};
BOOST_DESCRIBE_STRUCT(Suggestion, (), (text, category, explanation))

struct Suggestions {
  Span span;                      ///< Of the highlight, in the text that was given.
  anchor::Anchor anchor;          ///< Finds it again once the text has moved on.
  std::vector<Suggestion> items;  ///< Never empty.
};

/// `wish` may steer the model: "shorter". A highlight that is missing, ambiguous or only nearly there is Refused.
/// With no model, fails (Config).
[[nodiscard]] Result<Suggestions> suggest(const Services& services, const Snapshot& file,
                                          const anchor::Anchor& highlight, const std::string& wish, const Run& run);

/// Puts `text` where the anchor is in `file` now. Refused unless its quote is still there.
[[nodiscard]] Result<landing::Proposal> propose_suggestion(const Services& services, const Snapshot& file,
                                                           const anchor::Anchor& highlight, const std::string& text);

/// Keeps a list, so that a later command can pick from it by number. A failure is only a warning.
void remember_suggestions(const Services& services, const Snapshot& file, const Suggestions& suggestions);
/// The workspace's last list, if it was for this highlight.
[[nodiscard]] std::optional<Suggestions> remembered_suggestions(const Services& services, const Snapshot& file,
                                                                const anchor::Anchor& highlight);

}  // namespace stet::edit
