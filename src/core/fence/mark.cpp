#include "core/fence/mark.h"

#include "core/base/strings.h"

namespace stet::fence {

std::string why_kept(const Mark& mark) {
  const std::string subject = mark.target.empty() ? "this text" : mark.target;
  return subject + (mark.source == MarkSource::Lock ? " is locked by " + mark.reason : " is marked KEEP AS-IS");
}

std::optional<Directive> directive_named(std::string_view name) {
  name = trim(name);
  for (std::size_t i = 0; i < kNamesOf<Directive>.size(); ++i) {
    const std::string_view full = kNamesOf<Directive>[i];
    if (equals_ignoring_case(name, full) || equals_ignoring_case(name, full.substr(0, full.find(' ')))) {
      return static_cast<Directive>(i);
    }
  }
  return std::nullopt;
}

}  // namespace stet::fence
