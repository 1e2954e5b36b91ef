// The syntax check of documents.
#pragma once
#include <optional>
#include <string_view>

#include "core/outline/documents/format.h"
#include "core/outline/syntax.h"
#include "core/text/change_set.h"

namespace stet::outline {

/// A fault that `change` adds, or a label that it drops while a reference to it remains. Old faults do not count.
[[nodiscard]] std::optional<Problem> check_soundness(const DocumentFormat& format, std::string_view before,
                                                     const ChangeSet& change);

}  // namespace stet::outline
