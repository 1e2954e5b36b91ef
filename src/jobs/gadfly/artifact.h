// The boundary between a model and the writer. Nothing that a model wrote gets past it any other way.
#pragma once
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/shape.h"
#include "jobs/gadfly/annotation.h"
#include "jobs/gadfly/critic/catalogue.h"

namespace stet::gadfly {

/// The arguments of a tool call, as the model wrote them.
struct Artifact {
  std::string quote;
  std::string category;
  std::string severity;
  std::string explanation;
  std::string rule;
  std::string question;
  std::string rule_id;
  bool has_others = false;  ///< It came with an argument that the tool does not take.
};
BOOST_DESCRIBE_STRUCT(Artifact, (), (quote, category, severity, explanation, rule, question, rule_id))

[[nodiscard]] Artifact read_artifact(const json::value& arguments);

/// The artifact as an annotation on `span` of `block`, without ids. It has the model's words only if
/// not `strict` and the guard passes every field; otherwise the catalogue's. Fails (Reply), with a message for the
/// model, if it then names no rule of the catalogue.
[[nodiscard]] Result<Annotation> validate_artifact(const Artifact& artifact, std::string_view block, Span span,
                                                   const Catalogue& catalogue, bool strict);

}  // namespace stet::gadfly
