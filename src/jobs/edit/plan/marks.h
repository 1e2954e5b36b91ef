// From what annotators and users point at to marks on blocks, and how far to trust a model's.
#pragma once
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/plan/triage_reply.h"
#include "jobs/edit/source.h"

namespace stet::edit {

/// Nothing if the annotation fits no place, or several.
[[nodiscard]] std::optional<fence::Mark> place_annotation(const Annotation& annotation, const Sources& sources);
/// A mark in each file that has the block. Fails (Usage) if none has.
[[nodiscard]] Result<std::vector<fence::Mark>> place_choice(const MarkChoice& choice, const Sources& sources);

/// Opens a line on which a name is to change.
[[nodiscard]] fence::Mark mark_of_line(const Source& source, std::size_t line);

/// One annotator's marks for one reading of the request.
struct Opinion {
  std::vector<fence::Mark> marks;
  std::size_t unresolved = 0;  ///< Marks that would open something, and fit no place or none that is open.
  bool lost_a_keep = false;    ///< Which costs no confidence, since what is not opened is kept anyway.
};

inline constexpr int kFullTrust = 9;

/// In tenths: 9, less 1 for each vague reason, 2 for each mark that did not resolve, and 3 for a conflict. 0 if nothing
/// is opened.
[[nodiscard]] int confidence_in(const Opinion& opinion);
/// A tenth for each mark past the third.
[[nodiscard]] int cost_of_many(const std::vector<fence::Mark>& marks);

struct Vote {
  std::vector<fence::Mark> marks;
  int confidence = 0;
};
/// The marks that more than half of the annotators drew. Agreement adds a tenth, and each mark voted down costs one.
[[nodiscard]] Vote vote_on(const std::vector<Opinion>& opinions);

}  // namespace stet::edit
