// What the writer says back: dismissals and mutes. Both last through edits and restarts, and belong to a workspace.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/shape.h"
#include "jobs/gadfly/annotation.h"
#include "jobs/services.h"

namespace stet::gadfly {

/// Silences one rule on one quote, wherever those words stand in the note.
struct Dismissal {
  std::string id;  ///< Of the annotation that was dismissed.
  std::string note;
  std::string rule_id;
  std::string quote;
};
BOOST_DESCRIBE_STRUCT(Dismissal, (), (id, note, rule_id, quote))

/// Dismisses an annotation that analyze() last gave for some note. Fails (NotFound) for any other id.
[[nodiscard]] Result<Dismissal> dismiss(const Services& services, std::string_view annotation_id);
[[nodiscard]] Result<Dismissal> dismiss(const Services& services, const Dismissal& dismissal);
[[nodiscard]] Result<Dismissal> restore(const Services& services, std::string_view annotation_id);
/// Newest first.
[[nodiscard]] Result<std::vector<Dismissal>> dismissals(const Services& services);

/// Silences a rule, or a category, in the whole workspace. Fails (NotFound) if there is no such rule.
[[nodiscard]] Result<> mute(const Services& services, std::string_view rule_id);
[[nodiscard]] Result<> unmute(const Services& services, std::string_view rule_id);

/// A rule of the catalogue, as a writer sees it listed. Its slots show as "…".
struct RuleListing {
  std::string id;
  Category category = Category::Clarity;
  Severity severity = Severity::Low;
  std::string rule;
  std::string explanation;
  std::vector<std::string> questions;
  bool builtin = false;  ///< The built-in critic looks for it; the others need a model.
  bool enabled = true;   ///< False if the config switches it off.
  bool muted = false;
};
/// By category, and then the muted rules of a model's own, of which only the id and the rule are known.
[[nodiscard]] Result<std::vector<RuleListing>> list_rules(const Services& services);

}  // namespace stet::gadfly
