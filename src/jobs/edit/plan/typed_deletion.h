// A typed DELETE THIS takes its whole block, with no model, unless its reason says that less or nothing should go.
#pragma once
#include "core/fence/mark.h"
#include "jobs/edit/source.h"

namespace stet::edit {

/// Whether it is a note for later, as in "DELETE THIS: once the bug is fixed".
[[nodiscard]] bool is_put_off(const fence::Mark& mark);
/// "DELETE THIS: the timeout argument" as the MODIFY THIS that it means. Any other mark comes back as it is.
[[nodiscard]] fence::Mark narrowed_to_its_reason(fence::Mark mark, const Source& source);

}  // namespace stet::edit
