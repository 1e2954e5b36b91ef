// The boundary between a model and the writer. Nothing that a model wrote gets past it any other way.
#pragma once
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/shape.h"
#include "jobs/gadfly/annotation.h"
#include "jobs/gadfly/brief.h"
#include "jobs/gadfly/critic/catalogue.h"
#include "jobs/gadfly/guard/guard.h"

namespace stet::gadfly {

/// The arguments of a tool call, as the model wrote them. Any other argument is never read.
struct Artifact {
  std::string quote;
  std::string related_quote;
  std::string category;
  std::string severity;
  std::string explanation;
  std::string rule;
  std::string question;
  std::string rule_id;
};
BOOST_DESCRIBE_STRUCT(Artifact, (), (quote, related_quote, category, severity, explanation, rule, question, rule_id))

/// An annotation without ids, whose words can be had only in exchange for the guard's verdict on them.
class Unvetted {
 public:
  /// On `span` of `text`. It has the catalogue's words if `strict`, or if the model named a rule and said no more.
  /// Fails (Reply), with a message for the model, if that leaves nothing to say.
  [[nodiscard]] static Result<Unvetted> of(const Artifact& artifact, std::string_view text, Span span,
                                           const Catalogue& catalogue, const Brief& brief, bool strict);

  [[nodiscard]] Category category() const { return annotation_.category; }
  /// The model's own words, for the guard: a field in the catalogue's is empty.
  [[nodiscard]] Critique critique(std::string context) const;
  [[nodiscard]] Annotation vetted(const Verdict& verdict) &&;

 private:
  Annotation annotation_;
  bool has_own_title_ = false;
};

/// A provider's error may repeat what the model wrote, such as a tool call that it could not parse. If `strict`,
/// none of the provider's words are kept; otherwise only those that come before any model has run.
[[nodiscard]] Error without_model_prose(Error error, std::string_view provider, bool strict);

}  // namespace stet::gadfly
