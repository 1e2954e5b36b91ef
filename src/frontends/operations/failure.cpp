#include "frontends/operations/failure.h"

namespace stet::operations {
namespace {

RefusedEdit refused_edit_of(const patch::Refusal& refusal) {
  const auto quoted = [](const patch::Candidate& one) {
    return QuotedLines{one.lines.first, one.lines.last, one.text};
  };
  return {.index = refusal.index,
          .file = refusal.file,
          .code = std::string(name_of(refusal.code)),
          .message = refusal.message,
          .hint = refusal.hint,
          .candidates = list_of(refusal.candidates, quoted),
          .readings = refusal.readings};
}

}  // namespace

Failure::Failure(std::vector<patch::Refusal> refused, patch::Audience audience)
    : error{ErrorKind::Refused, patch::explain(refused, audience),
            refused.empty() ? "" : patch::way_out(refused.front(), audience)},
      refusals(std::move(refused)) {}

ErrorBody error_body_of(const Failure& failure) {
  const auto& [kind, message, hint] = failure.error;
  return {{std::string(name_of(kind)), message, hint, list_of(failure.refusals, refused_edit_of)}};
}

}  // namespace stet::operations
