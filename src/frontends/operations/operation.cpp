#include "frontends/operations/operation.h"

#include <fmt/format.h>

#include "core/base/strings.h"

namespace stet::operations {

std::unexpected<Error> Call::wrong(std::string_view key, std::string_view expected) const {
  return fail(ErrorKind::Usage, fmt::format("the field `{}` must be {}", key, expected), usage_hint);
}

Result<> Call::require_words(std::string_view key, std::string_view text) const {
  if (is_blank(text)) return wrong(key, "a string that is not blank");
  return {};
}

}  // namespace stet::operations
