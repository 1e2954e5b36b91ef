#include "jobs/gadfly/artifact.h"

#include <algorithm>
#include <optional>

#include "core/base/codec.h"
#include "core/base/strings.h"
#include "jobs/gadfly/guard/guard.h"

namespace stet::gadfly {
namespace {

/// Why the model's own words cannot be shown, if they cannot.
std::optional<std::string> doubt_about(const Artifact& artifact, const Critique& critique) {
  // A model that invents a field for its rewrite is not to be trusted in the others.
  if (artifact.has_others) return "it has an argument that the tool does not take";
  if (is_blank(critique.explanation) || is_blank(critique.question)) {
    return "it lacks an explanation or a question";
  }
  return vet(critique);
}

}  // namespace

Artifact read_artifact(const json::value& arguments) {
  auto artifact = from_json_leniently<Artifact>(arguments);
  const auto is_unknown = [](const auto& argument) {
    return std::ranges::count(shape_of<Artifact>().fields, std::string(argument.key()), &Field::key) == 0;
  };
  artifact.has_others = arguments.is_object() && std::ranges::any_of(arguments.get_object(), is_unknown);
  return artifact;
}

Result<Annotation> validate_artifact(const Artifact& artifact, std::string_view block, Span span,
                                     const Catalogue& catalogue, bool strict) {
  const Rule* rule = catalogue.find(artifact.rule_id);
  if (!rule) rule = catalogue.find(artifact.rule);

  Annotation annotation;
  if (rule) annotation = rule->annotate(block, span);
  annotation.source = Source::Model;
  if (strict) {
    if (!rule) return fail(ErrorKind::Reply, "ruleId must be one of the listed ids");
    return annotation;
  }

  // The catalogue's own title needs no vetting.
  const bool cites_catalogue = rule && catalogue.find(artifact.rule) == rule;
  const Critique critique{std::string(block), std::string(span.in(block)), artifact.explanation,
                          cites_catalogue ? "" : artifact.rule, artifact.question};
  if (const auto doubt = doubt_about(artifact, critique)) {
    if (rule) return annotation;
    return fail(ErrorKind::Reply, "not shown, because " + *doubt + "; give a listed ruleId, and offer no wording");
  }
  if (!rule) {
    const auto category = category_named(artifact.category);
    if (!category) return fail(ErrorKind::Reply, "category must be one of " + join(kNamesOf<Category>, ", "));
    if (is_blank(critique.rule)) return fail(ErrorKind::Reply, "give a listed ruleId, or a rule");
    annotation.span = span;
    annotation.quote = critique.quote;
    annotation.category = *category;
    annotation.rule_id = name_of(*category);
  }
  annotation.severity = severity_named(artifact.severity).value_or(annotation.severity);
  annotation.explanation = on_one_line(critique.explanation);
  if (!is_blank(critique.rule)) annotation.rule = on_one_line(critique.rule);
  annotation.question = on_one_line(critique.question);
  annotation.source = Source::ModelWords;
  return annotation;
}

}  // namespace stet::gadfly
