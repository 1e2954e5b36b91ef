#include "jobs/gadfly/artifact.h"

#include <fmt/format.h>

#include <cstddef>
#include <utility>

#include "core/base/hash.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/outline/headers.h"

namespace stet::gadfly {

Result<Unvetted> Unvetted::of(const Artifact& artifact, std::string_view text, Span span, const Catalogue& catalogue,
                              const Brief& brief, bool strict) {
  const Rule* rule = catalogue.find(artifact.rule_id);
  if (!rule) rule = catalogue.find(artifact.rule);
  Unvetted made;
  Annotation& annotation = made.annotation_;
  if (rule) annotation = rule->annotate(text, span, brief);
  annotation.source = Source::Model;
  if (strict || (is_blank(artifact.explanation) && is_blank(artifact.question))) {
    if (rule) return made;
    return fail(ErrorKind::Reply,
                strict ? "ruleId must be one of the listed ids" : "give an explanation and a question");
  }
  if (!rule) {
    const auto category = category_named(artifact.category);
    if (!category) return fail(ErrorKind::Reply, "category must be one of " + join(kNamesOf<Category>, ", "));
    if (is_blank(artifact.rule)) return fail(ErrorKind::Reply, "give a listed ruleId, or a rule");
    annotation = {.span = span, .quote = std::string(span.in(text)), .category = *category};
  }
  annotation.source = Source::ModelWords;
  annotation.severity = severity_named(artifact.severity).value_or(annotation.severity);
  annotation.explanation = artifact.explanation;
  annotation.question = artifact.question;
  made.has_own_title_ = !is_blank(artifact.rule) && !catalogue.find(artifact.rule);
  if (made.has_own_title_) annotation.rule = artifact.rule;
  return made;
}

Critique Unvetted::critique(std::string context) const {
  if (annotation_.source != Source::ModelWords) return {};
  return {std::move(context), annotation_.quote, annotation_.explanation, has_own_title_ ? annotation_.rule : "",
          annotation_.question};
}

Annotation Unvetted::vetted(const Verdict& verdict) && {
  constexpr std::size_t kIdDigits = 10;
  if (annotation_.source != Source::ModelWords) return std::move(annotation_);
  const std::string title_hash = hash_hex(outline::slug_of(annotation_.rule), kIdDigits);
  for (const Part part : kParts) annotation_.words(part) = on_one_line(redact(annotation_.words(part)));
  for (const auto& [part, reason] : verdict.withheld) {
    annotation_.words(part).clear();
    annotation_.withheld.push_back(part);
  }
  if (annotation_.rule_id.empty()) {
    // An id is shown, so it may not spell out a rule that is withheld.
    const std::string slug = outline::slug_of(annotation_.rule);
    annotation_.rule_id = std::string(kModelsOwn) + (slug.empty() ? title_hash : slug);
  }
  return std::move(annotation_);
}

Error without_model_prose(Error error, std::string_view provider, bool strict) {
  const auto saying = [&](std::string_view cause, bool hides) {
    if (!hides) return error;
    return Error{error.kind,
                 fmt::format("{}: {} (its own message is withheld, as it may hold wording)", provider, cause),
                 std::string(trim(error.hint + " `stet doctor` tests the provider, and shows what it says."))};
  };
  switch (error.kind) {
    case ErrorKind::Reply:
      return {error.kind, "the model's reply was refused, cut off or unreadable", error.hint};
    case ErrorKind::Request:
      return saying("it rejected the request, or the model's answer to it", true);
    case ErrorKind::Server:
      return saying("the server failed", true);
    case ErrorKind::Auth:
      return saying("the key is missing, or was not accepted", strict);
    case ErrorKind::Model:
      return saying("there is no such model", strict);
    case ErrorKind::Context:
      return saying("the prompt is too long for the model", strict);
    case ErrorKind::Rate:
    case ErrorKind::Quota:
      return saying("the account has reached a limit", strict);
    case ErrorKind::Budget:
      // After a retry, the failure before it comes first.
      return error.message.contains("; ") ? Error{error.kind, "another try would pass the cost limit", error.hint}
                                          : error;
    default:
      return error;
  }
}

}  // namespace stet::gadfly
