#include "jobs/gadfly/artifact.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/base/strings.h"
#include "jobs/gadfly/guard/guard.h"

namespace stet::gadfly {
namespace {

constexpr std::array<std::string_view, 7> kArgumentNames = {"quote", "category", "severity", "explanation",
                                                            "rule",  "question", "ruleId"};

/// Why the model's own words cannot be shown, if they cannot.
std::optional<std::string> doubt_about(const json::value& arguments, const Critique& critique) {
  for (const auto& argument : arguments.get_object()) {
    // A model that invents a field for its rewrite is not to be trusted in the others.
    if (std::ranges::find(kArgumentNames, std::string_view(argument.key())) == kArgumentNames.end()) {
      return "it has an argument that the tool does not take";
    }
  }
  if (is_blank(critique.explanation) || is_blank(critique.question)) {
    return "it lacks an explanation or a question";
  }
  return vet(critique);
}

}  // namespace

Result<Annotation> validate_artifact(const json::value& arguments, std::string_view block, Span span,
                                     const Catalogue& catalogue, bool strict) {
  if (!arguments.is_object()) return fail(ErrorKind::Reply, "the arguments are not a JSON object");
  const auto text = [&](std::string_view key) { return string_field(arguments, key).value_or(""); };
  const Rule* rule = catalogue.find(text("ruleId"));
  if (!rule) rule = catalogue.find(text("rule"));

  Annotation annotation;
  if (rule) annotation = rule->annotate(block, span);
  annotation.source = Source::Model;
  if (strict) {
    if (!rule) return fail(ErrorKind::Reply, "ruleId must be one of the listed ids");
    return annotation;
  }

  // The catalogue's own title needs no vetting.
  const bool cites_catalogue = rule && catalogue.find(text("rule")) == rule;
  const Critique critique{std::string(block), std::string(span.in(block)), text("explanation"),
                          cites_catalogue ? "" : text("rule"), text("question")};
  if (const auto doubt = doubt_about(arguments, critique)) {
    if (rule) return annotation;
    return fail(ErrorKind::Reply, "not shown, because " + *doubt + "; give a listed ruleId, and offer no wording");
  }
  if (!rule) {
    const auto category = category_named(text("category"));
    if (!category) return fail(ErrorKind::Reply, "category must be one of " + join(kNamesOf<Category>, ", "));
    if (is_blank(critique.rule)) return fail(ErrorKind::Reply, "give a listed ruleId, or a rule");
    annotation.span = span;
    annotation.quote = critique.quote;
    annotation.category = *category;
    annotation.rule_id = name_of(*category);
  }
  annotation.severity = severity_named(text("severity")).value_or(annotation.severity);
  annotation.explanation = on_one_line(critique.explanation);
  if (!is_blank(critique.rule)) annotation.rule = on_one_line(critique.rule);
  annotation.question = on_one_line(critique.question);
  annotation.source = Source::ModelWords;
  return annotation;
}

}  // namespace stet::gadfly
