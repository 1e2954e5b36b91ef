#include "jobs/review/store/stored.h"

namespace stet::review {
namespace {

/// Reads the fields of one stored object; an absent one is empty.
struct Fields {
  const json::value& value;

  [[nodiscard]] std::string text(std::string_view key) const { return string_field(value, key).value_or(""); }
  [[nodiscard]] std::int64_t integer(std::string_view key) const { return integer_field(value, key).value_or(0); }
  [[nodiscard]] std::size_t count(std::string_view key) const { return static_cast<std::size_t>(integer(key)); }
  [[nodiscard]] bool flag(std::string_view key) const { return bool_field(value, key).value_or(false); }
  [[nodiscard]] Severity severity() const { return severity_named(text("severity")).value_or(Severity::Medium); }

  template <class T>
  [[nodiscard]] std::vector<T> list(std::string_view key, T (*read)(Fields)) const {
    std::vector<T> items;
    for (const json::value& item : array_field(value, key)) items.push_back(read({item}));
    return items;
  }
};

json::object store_spend(const Spend& spend) {
  return {{"calls", spend.calls},
          {"unpricedCalls", spend.unpriced_calls},
          {"inputTokens", spend.input_tokens},
          {"outputTokens", spend.output_tokens},
          {"dollars", spend.dollars}};
}

Spend load_spend(Fields from) {
  return {from.integer("calls"), from.integer("unpricedCalls"), from.integer("inputTokens"),
          from.integer("outputTokens"), number_field(from.value, "dollars").value_or(0)};
}

json::object store_source(const Source& source) {
  return {{"provider", source.provider},          {"id", source.id},
          {"severity", name_of(source.severity)}, {"category", source.category},
          {"description", source.description},    {"suggestion", source.suggestion}};
}

Source load_source(Fields from) {
  return {from.text("provider"), from.text("id"),          from.severity(),
          from.text("category"), from.text("description"), from.text("suggestion")};
}

json::object store_finding(const Finding& finding) {
  return {{"id", finding.id},
          {"file", finding.file},
          {"lineStart", finding.lines.first},
          {"lineEnd", finding.lines.last},
          {"removed", finding.removed},
          {"severity", name_of(finding.severity)},
          {"category", finding.category},
          {"description", finding.description},
          {"suggestion", finding.suggestion},
          {"prefix", finding.prefix},
          {"quote", finding.quote},
          {"suffix", finding.suffix},
          {"hasTwins", finding.has_twins},
          {"holdsSecret", finding.holds_secret},
          {"replacement", json_or_null(finding.replacement)},
          {"unplacedReason", finding.unplaced_reason},
          {"score", finding.score},
          {"sources", json_array(finding.sources, store_source)}};
}

Finding load_finding(Fields from) {
  return {.id = from.text("id"),
          .file = from.text("file"),
          .lines = {from.count("lineStart"), from.count("lineEnd")},
          .removed = from.flag("removed"),
          .severity = from.severity(),
          .category = from.text("category"),
          .description = from.text("description"),
          .suggestion = from.text("suggestion"),
          .prefix = from.text("prefix"),
          .quote = from.text("quote"),
          .suffix = from.text("suffix"),
          .has_twins = from.flag("hasTwins"),
          .holds_secret = from.flag("holdsSecret"),
          .replacement = string_field(from.value, "replacement"),
          .unplaced_reason = from.text("unplacedReason"),
          .score = number_field(from.value, "score").value_or(0),
          .sources = from.list("sources", load_source)};
}

json::object store_reviewer(const ReviewerResult& reviewer) {
  json::object stored{{"name", reviewer.name},
                      {"model", reviewer.model},
                      {"summary", reviewer.summary},
                      {"findings", reviewer.finding_count},
                      {"spend", store_spend(reviewer.spend)}};
  if (const auto& error = reviewer.error) {
    stored["error"] = json::object{{"kind", name_of(error->kind)}, {"message", error->message}, {"hint", error->hint}};
  }
  return stored;
}

ReviewerResult load_reviewer(Fields from) {
  ReviewerResult reviewer{.name = from.text("name"),
                          .model = from.text("model"),
                          .summary = from.text("summary"),
                          .finding_count = from.count("findings"),
                          .spend = load_spend({field(from.value, "spend")})};
  if (const Fields error{field(from.value, "error")}; error.value.is_object()) {
    reviewer.error = Error{ErrorKind::Reply, error.text("message"), error.text("hint")};
    for (int kind = 0; kind <= std::to_underlying(ErrorKind::Budget); ++kind) {
      if (name_of(static_cast<ErrorKind>(kind)) == error.text("kind")) {
        reviewer.error->kind = static_cast<ErrorKind>(kind);
      }
    }
  }
  return reviewer;
}

json::object store_skipped(const Skipped& skipped) { return {{"file", skipped.file}, {"reason", skipped.reason}}; }

Skipped load_skipped(Fields from) { return {from.text("file"), from.text("reason")}; }

}  // namespace

json::value stored_form(const Review& review) {
  const Measures& measures = review.measures;
  return json::object{{"id", review.id},
                      {"timeMs", review.time_ms},
                      {"title", review.title},
                      {"base", review.base},
                      {"head", review.head},
                      {"summary", review.summary},
                      {"findings", json_array(review.findings, store_finding)},
                      {"unplaced", json_array(review.unplaced, store_finding)},
                      {"quieted", review.quieted},
                      {"outvoted", review.outvoted},
                      {"skipped", json_array(review.skipped, store_skipped)},
                      {"reviewers", json_array(review.reviewers, store_reviewer)},
                      {"unreviewed", json_array(review.unreviewed)},
                      {"spend", store_spend(review.spend)},
                      {"contextFiles", measures.context_files},
                      {"contextMs", measures.context_ms},
                      {"hadInstructions", measures.had_instructions},
                      {"distinctFindings", measures.distinct_findings},
                      {"planningDollars", json_or_null(measures.planning_dollars)}};
}

Review review_from_stored(const json::value& stored) {
  const Fields from{stored};
  return {.id = from.text("id"),
          .time_ms = from.integer("timeMs"),
          .title = from.text("title"),
          .base = from.text("base"),
          .head = from.text("head"),
          .summary = from.text("summary"),
          .findings = from.list("findings", load_finding),
          .unplaced = from.list("unplaced", load_finding),
          .quieted = from.count("quieted"),
          .outvoted = from.count("outvoted"),
          .skipped = from.list("skipped", load_skipped),
          .reviewers = from.list("reviewers", load_reviewer),
          .unreviewed = strings_field(stored, "unreviewed"),
          .spend = load_spend({field(stored, "spend")}),
          .measures = {from.count("contextFiles"), from.integer("contextMs"), from.flag("hadInstructions"),
                       from.count("distinctFindings"), number_field(stored, "planningDollars")}};
}

}  // namespace stet::review
