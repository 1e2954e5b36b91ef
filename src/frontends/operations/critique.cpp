#include "frontends/operations/critique.h"

#include <fmt/format.h>

#include "core/anchor/locator.h"
#include "core/text/lines.h"
#include "frontends/operations/operations.h"
#include "frontends/operations/versioned_work.h"
#include "infra/workspace/workspace.h"

namespace stet::operations {
namespace {

GadflyAnnotation annotation_of(const gadfly::Annotation& annotation, const Utf16Map& offsets) {
  const auto related_quote = [&](const gadfly::Related& other) {
    return RelatedQuote{range_of(other.span, offsets), other.quote};
  };
  return {.id = annotation.id,
          .anchor = {range_of(annotation.span, offsets), annotation.block_id, annotation.quote},
          .category = annotation.category,
          .severity = annotation.severity,
          .explanation = annotation.explanation,
          .rule = annotation.rule,
          .question = annotation.question,
          .rule_id = annotation.rule_id,
          .source = static_cast<AnnotationSource>(annotation.source),
          .related = annotation.related.transform(related_quote),
          .withheld = annotation.withheld};
}

struct KnownAnchor : Range {
  std::string quote;
  Loose<std::string> block_id;
  static constexpr auto kFields = notes_after<Range>({required("quote")});
};
BOOST_DESCRIBE_STRUCT(KnownAnchor, (Range), (quote, block_id))

/// A GadflyAnnotation as a client gives it back, which needs only its id and its place.
struct KnownAnnotation {
  std::string id;
  KnownAnchor anchor;
  Loose<std::string> category;
  Loose<std::string> severity;
  Loose<std::string> explanation;
  Loose<std::string> rule;
  Loose<std::string> question;
  Loose<std::string> rule_id;
  Loose<std::string> source;
  std::optional<RelatedQuote> related;
  std::vector<gadfly::Part> withheld;
  static constexpr auto kFields = std::to_array({required("id"), required("anchor")});
};
BOOST_DESCRIBE_STRUCT(KnownAnnotation, (),
                      (id, anchor, category, severity, explanation, rule, question, rule_id, source, related, withheld))

struct ContextWindow : Range {
  Loose<std::string> text;
};
BOOST_DESCRIBE_STRUCT(ContextWindow, (Range), (text))

struct GadflyAnalyzeRequest : gadfly::Brief {
  std::string note_id;
  std::optional<std::int64_t> doc_version;
  std::string editor_id;
  std::vector<Range> changed_ranges;
  std::string plain_text;
  std::vector<ContextWindow> context_window;
  std::vector<KnownAnnotation> known;
  bool builtin_only = false;
  bool strict = false;
  std::optional<std::size_t> density;
  static constexpr auto kFields = std::to_array<FieldNote>({
      required("note_id"),
      {"doc_version", "Comes back in each action. Of two requests that wait for a model, the older ends as stale."},
      {"editor_id", "Tells apart editors that count the versions of one note separately."},
      {"context_window", "What a model sees beside the changes, even if the text is too long to send whole."},
      {"changed_ranges", "With none, the whole text is read."},
      required("plain_text"),
      {"known", "What the client shows now."},
      {"builtin_only", "Call no model."},
      {"density", "The most flags in a paragraph: 1 or more."},
  });
};
BOOST_DESCRIBE_STRUCT(GadflyAnalyzeRequest, (),
                      (note_id, doc_version, changed_ranges, plain_text, context_window, known, builtin_only, strict,
                       density, editor_id, genre, audience, purpose))

Result<Span> span_of_range(const Range& range, const Utf16Map& offsets, const std::string& key, const Call& call) {
  if (range.to < range.from) return call.wrong(key + ".to", "a whole number, not less than `from`");
  return Span{offsets.from_utf16({range.from}), offsets.from_utf16({range.to})};
}

Result<gadfly::Annotation> known_annotation(const KnownAnnotation& known, const Utf16Map& offsets,
                                            const std::string& key, const Call& call) {
  if (known.id.empty()) return call.wrong(key + ".id", "a string that is not empty");
  if (known.anchor.quote.empty()) return call.wrong(key + ".anchor.quote", "a string that is not empty");
  const Span span = STET_TRY(span_of_range(known.anchor, offsets, key + ".anchor", call));
  const auto source = value_named<AnnotationSource>(known.source.value).value_or(AnnotationSource{});
  std::optional<gadfly::Related> related;
  if (known.related)
    related = {STET_TRY(span_of_range(*known.related, offsets, key + ".related", call)), known.related->quote};
  return gadfly::Annotation{.id = known.id,
                            .block_id = known.anchor.block_id.value,
                            .span = span,
                            .quote = known.anchor.quote,
                            .category = gadfly::category_named(known.category.value).value_or(gadfly::Category{}),
                            .severity = gadfly::severity_named(known.severity.value).value_or(gadfly::Severity{}),
                            .explanation = known.explanation.value,
                            .rule = known.rule.value,
                            .question = known.question.value,
                            .rule_id = known.rule_id.value,
                            .source = static_cast<gadfly::Source>(source),
                            .related = related,
                            .withheld = known.withheld};
}

Result<gadfly::Request> critique_request(const GadflyAnalyzeRequest& request, const Utf16Map& offsets,
                                         const Call& call) {
  if (request.note_id.empty()) return call.wrong("noteId", "a string that is not empty");
  if (request.density == 0U) return call.wrong("density", "a whole number, 1 or more");
  gadfly::Request asked{.builtin_only = request.builtin_only,
                        .strict = request.strict,
                        .density = request.density,
                        .brief = static_cast<const gadfly::Brief&>(request)};
  if (!request.changed_ranges.empty()) asked.changed.emplace();
  for (const Range& range : request.changed_ranges) {
    const std::string key = fmt::format("changedRanges[{}]", asked.changed->size());
    asked.changed->push_back(STET_TRY(span_of_range(range, offsets, key, call)));
  }
  for (const ContextWindow& window : request.context_window) {
    const Span span =
        STET_TRY(span_of_range(window, offsets, fmt::format("contextWindow[{}]", asked.windows.size()), call));
    // Its words count for more than its offsets, which may be those of an earlier version.
    const bool is_in_place = window.text.value.empty() || span.in(request.plain_text) == window.text.value;
    const auto moved =
        is_in_place ? anchor::Location() : anchor::locate(request.plain_text, {window.text.value, {}, {}, span.begin});
    asked.windows.push_back(moved.found() ? moved.span : span);
  }
  for (const KnownAnnotation& known : request.known) {
    const std::string key = fmt::format("known[{}]", asked.known.size());
    asked.known.push_back(STET_TRY(known_annotation(known, offsets, key, call)));
  }
  return asked;
}

Outcome<std::vector<GadflyAction>> analyze_draft(const GadflyAnalyzeRequest& request, const Call& call) {
  const Snapshot note{request.note_id, request.plain_text};
  const Utf16Map offsets(note.text);
  const gadfly::Request asked = STET_TRY(critique_request(request, offsets, call));
  const Run& run = call.start();
  const std::string editor =
      call.services.workspace.root().string() + '\n' + request.note_id + '\n' + request.editor_id;
  // The built-in rules answer at once, so only the wait for a model is worth ending.
  const bool waits = !request.builtin_only && gadfly::critic_of(call.services).uses_model;
  const VersionedWork work(editor, waits ? request.doc_version : std::nullopt, run);
  const Result<gadfly::GadflyReview> review = gadfly::analyze(call.services, note, asked, work.run());
  if (!review && work.is_overtaken()) {
    return fail(ErrorKind::Stale, "a later docVersion of " + request.note_id + " is being read",
                "Use that request's answer.");
  }
  const gadfly::GadflyReview found = STET_TRY(review);
  for (const std::string& notice : found.notices) run.notice(notice);
  if (found.model_error) run.warn(found.model_error->message);
  return list_of(found.actions, [&](const gadfly::Action& action) -> GadflyAction {
    if (action.kind == gadfly::Action::Kind::Clear)
      return ClearAction{.annotation_id = action.annotation.id, .doc_version = request.doc_version};
    return AnnotateAction{.annotation = annotation_of(action.annotation, offsets), .doc_version = request.doc_version};
  });
}

struct CritiqueRequest : gadfly::Brief {
  std::string path;
  static constexpr auto kFields = std::to_array({required("path")});
};
BOOST_DESCRIBE_STRUCT(CritiqueRequest, (), (path, genre, audience, purpose))

Outcome<Critique> critique_file(const CritiqueRequest& request, const Call& call) {
  STET_TRY(gadfly::check_readable(request.path));
  const Snapshot note = STET_TRY(call.services.workspace.read(request.path));
  const Run& run = call.start();
  gadfly::GadflyReview found =
      STET_TRY(gadfly::analyze(call.services, note, {.brief = static_cast<const gadfly::Brief&>(request)}, run));
  for (std::string& notice : found.notices) run.notice(std::move(notice));
  if (found.model_error) run.warn("only the built-in critic answered: " + found.model_error->message);
  return Critique{annotations_in(note, found.annotations)};
}

struct Dismissals {
  std::vector<Dismissal> dismissals;
};
BOOST_DESCRIBE_STRUCT(Dismissals, (), (dismissals))

Outcome<Dismissals> list_dismissals(const NoFields& /*request*/, const Call& call) {
  return Dismissals{list_of(STET_TRY(gadfly::dismissals(call.services)), dismissal_of)};
}

struct DismissRequest {
  std::string note_id;
  std::string rule_id;
  std::string quote;
  static constexpr auto kFields = std::to_array({required("note_id"), required("rule_id"), required("quote")});
};
BOOST_DESCRIBE_STRUCT(DismissRequest, (), (note_id, rule_id, quote))

Outcome<Dismissal> dismiss_annotation(const DismissRequest& request, const Call& call) {
  STET_TRY(call.require_words("ruleId", request.rule_id));
  STET_TRY(call.require_words("quote", request.quote));
  const gadfly::Dismissal dismissal{call.id, request.note_id, request.rule_id, request.quote};
  return dismissal_of(STET_TRY(gadfly::dismiss(call.services, dismissal)));
}

Outcome<Dismissal> restore_annotation(const NoFields& /*request*/, const Call& call) {
  return dismissal_of(STET_TRY(gadfly::restore(call.services, call.id)));
}

Outcome<GadflyRules> list_rules(const NoFields& /*request*/, const Call& call) {
  return GadflyRules{STET_TRY(gadfly::list_rules(call.services))};
}

struct MuteRequest {
  bool muted = false;
  static constexpr auto kFields = std::to_array({required("muted")});
};
BOOST_DESCRIBE_STRUCT(MuteRequest, (), (muted))

struct MutedRule {
  std::string id;
  bool muted = false;
};
BOOST_DESCRIBE_STRUCT(MutedRule, (), (id, muted))

Outcome<MutedRule> mute_rule(const MuteRequest& request, const Call& call) {
  STET_TRY(request.muted ? gadfly::mute(call.services, call.id) : gadfly::unmute(call.services, call.id));
  return MutedRule{call.id, request.muted};
}

}  // namespace

const Operation kAnalyze =
    declare<analyze_draft>("analyze", Effect::Consults, "Gadfly feedback on what changed in a draft");
const Operation kCritiqueFile =
    declare<critique_file>("gadfly", Effect::Consults, "Flag weak passages of a prose file, with a question each.");
const Operation kDismissals = declare<list_dismissals>("dismissals", Effect::Reads, "What has been dismissed");
const Operation kDismiss = declare<dismiss_annotation>("dismiss", Effect::Writes, "Dismiss an annotation");
const Operation kRestore = declare<restore_annotation>("restore", Effect::Writes, "Take a dismissal back");
const Operation kRules = declare<list_rules>("rules", Effect::Reads, "The catalogue of rules");
const Operation kMute = declare<mute_rule>("mute", Effect::Writes, "Mute or unmute a rule");

std::vector<FileAnnotation> annotations_in(const Snapshot& note, const std::vector<gadfly::Annotation>& annotations) {
  const Utf16Map offsets(note.text);
  const LineIndex lines(note.text);
  return list_of(annotations, [&](const gadfly::Annotation& annotation) {
    const std::size_t line = lines.line_of(annotation.span.begin);
    const Range before = range_of({lines.start_of(line), annotation.span.begin}, offsets);
    return FileAnnotation{annotation_of(annotation, offsets), note.name, line, before.to - before.from + 1};
  });
}

Dismissal dismissal_of(const gadfly::Dismissal& dismissal) {
  return {dismissal.id, dismissal.note, dismissal.rule_id, dismissal.quote};
}

}  // namespace stet::operations
