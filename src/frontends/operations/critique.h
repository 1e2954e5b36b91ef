// Gadfly's feedback, and what the writer says back. Offsets count UTF-16 units of the whole text.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "frontends/operations/fields.h"
#include "jobs/gadfly/gadfly.h"

namespace stet::gadfly {
BOOST_DESCRIBE_STRUCT(Critic, (), (provider, model, uses_model, hosted, strict))
BOOST_DESCRIBE_STRUCT(RuleListing, (), (id, category, severity, rule, explanation, questions, builtin, enabled, muted))
}  // namespace stet::gadfly

namespace stet::operations {

/// By the values of gadfly::Source.
enum class AnnotationSource {};
constexpr auto spellings_of(AnnotationSource /*tag*/) {
  return std::to_array<std::string_view>({"builtin", "model", "model-words"});
}

struct GadflyAnchor : Range {
  std::string block_id;
  std::string quote;
};
BOOST_DESCRIBE_STRUCT(GadflyAnchor, (Range), (block_id, quote))

struct RelatedQuote : Range {
  std::string quote;
  static constexpr auto kFields = notes_after<Range>({required("quote")});
};
BOOST_DESCRIBE_STRUCT(RelatedQuote, (Range), (quote))

struct GadflyAnnotation {
  std::string id;
  GadflyAnchor anchor;
  gadfly::Category category = gadfly::Category::Clarity;
  gadfly::Severity severity = gadfly::Severity::Low;
  std::string explanation;
  std::string rule;
  std::string question;
  std::string rule_id;
  AnnotationSource source{};
  std::optional<RelatedQuote> related;
  std::vector<gadfly::Part> withheld;
  static constexpr auto kFields =
      std::to_array({omitted_if_empty("related", "The other end of the remark, elsewhere in the text."),
                     omitted_if_empty("withheld", "The fields that are empty because they may have offered wording.")});
};
BOOST_DESCRIBE_STRUCT(GadflyAnnotation, (),
                      (id, anchor, category, severity, explanation, rule, question, rule_id, source, related, withheld))

struct FileAnnotation : GadflyAnnotation {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};
BOOST_DESCRIBE_STRUCT(FileAnnotation, (GadflyAnnotation), (file, line, column))

[[nodiscard]] std::vector<FileAnnotation> annotations_in(const Snapshot& note,
                                                         const std::vector<gadfly::Annotation>& annotations);

struct Critique {
  std::vector<FileAnnotation> annotations;
};
BOOST_DESCRIBE_STRUCT(Critique, (), (annotations))

inline constexpr FieldNote kVersionNote = omitted_if_empty("doc_version", "The request's: the text that this is for.");

struct AnnotateAction {
  enum class Type { Annotate };
  BOOST_DESCRIBE_NESTED_ENUM(Type, Annotate)
  Type type = Type::Annotate;
  GadflyAnnotation annotation;
  std::optional<std::int64_t> doc_version;
  static constexpr auto kFields = std::to_array({kVersionNote});
};
BOOST_DESCRIBE_STRUCT(AnnotateAction, (), (type, annotation, doc_version))

struct ClearAction {
  enum class Type { Clear };
  BOOST_DESCRIBE_NESTED_ENUM(Type, Clear)
  Type type = Type::Clear;
  std::string annotation_id;
  std::optional<std::int64_t> doc_version;
  static constexpr auto kFields = std::to_array({kVersionNote});
};
BOOST_DESCRIBE_STRUCT(ClearAction, (), (type, annotation_id, doc_version))

using GadflyAction = std::variant<AnnotateAction, ClearAction>;

struct Dismissal {
  std::string id;
  std::string file;
  std::string rule_id;
  std::string quote;
};
BOOST_DESCRIBE_STRUCT(Dismissal, (), (id, file, rule_id, quote))

[[nodiscard]] Dismissal dismissal_of(const gadfly::Dismissal& dismissal);

struct GadflyRules {
  std::vector<gadfly::RuleListing> rules;
};
BOOST_DESCRIBE_STRUCT(GadflyRules, (), (rules))

}  // namespace stet::operations

template <>
struct stet::StandIn<stet::operations::GadflyAction> {
  using Type = json::value;
  static Type of(const operations::GadflyAction& action) {
    return std::visit([](const auto& one) { return to_json(one); }, action);
  }
  static operations::GadflyAction back(const Type& given) {
    if (auto clear = from_json<operations::ClearAction>(given)) return *std::move(clear);
    return from_json_leniently<operations::AnnotateAction>(given);
  }
};
