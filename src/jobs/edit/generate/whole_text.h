// A bare block that does not line up with the file is normally a fragment. The plan can show that it is not.
#pragma once
#include <optional>

#include "core/reply/reply.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/source.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

/// The reply restated as the file's whole text, if the plan asks to write the file afresh, or if the reply's blocks
/// are the file's own less exactly those marked for deletion.
[[nodiscard]] std::optional<patch::Edit> declared_whole(const reply::ParsedReply& parsed, const Plan& plan,
                                                        const Source& source);

/// A reply that gives a whole text, to a model that was shown only `stretch`, as the new text of that.
[[nodiscard]] std::optional<landing::PlacedEdit> rewritten_stretch(const reply::ParsedReply& parsed,
                                                                   const fence::Mark& stretch, const Source& source);

}  // namespace stet::edit
