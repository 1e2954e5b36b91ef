#include "frontends/lsp/views.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/fence/directives.h"

namespace stet::lsp {
namespace {

enum class Level { Error = 1, Warning, Information, Hint };

json::object diagnostic(json::object range, Level level, std::string_view source, std::string_view code,
                        std::string_view message, std::string_view id) {
  return {{"range", std::move(range)}, {"severity", std::to_underlying(level)}, {"source", source}, {"code", code},
          {"message", message},        {"data", json::object{{"id", id}}}};
}

/// A question about prose is never an error.
json::object diagnostic_of(const gadfly::Annotation& annotation, const std::string& uri, const Positions& positions) {
  const Level level = annotation.severity == gadfly::Severity::High     ? Level::Warning
                      : annotation.severity == gadfly::Severity::Medium ? Level::Information
                                                                        : Level::Hint;
  json::object made = diagnostic(positions.range_of(annotation.span), level, "gadfly", annotation.rule_id,
                                 annotation.message(), annotation.id);
  if (const auto& related = annotation.related) {
    const json::object location{{"uri", uri}, {"range", positions.range_of(related->span)}};
    made["relatedInformation"].emplace_array().emplace_back(
        json::object{{"location", location}, {"message", gadfly::on_one_line(related->quote)}});
  }
  return made;
}

json::object diagnostic_of(const PlacedFinding& placed, const Positions& positions) {
  const review::Finding& finding = placed.finding;
  const Level level = finding.severity >= review::Severity::High     ? Level::Error
                      : finding.severity == review::Severity::Medium ? Level::Warning
                                                                     : Level::Information;
  return diagnostic(positions.range_of(placed.span), level, "stet review", finding.category,
                    redact(finding.description), finding.id);
}

/// So that neither an author's words nor a model's can become a link, an image or HTML in the card.
std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>#~|&").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string card(std::string_view title, const std::vector<std::string>& paragraphs, const Client& client) {
  std::string text = client.markdown_hover ? "**" + markdown_escaped(title) + "**" : std::string(title);
  for (const std::string& paragraph : paragraphs) {
    if (!paragraph.empty()) text += "\n\n" + (client.markdown_hover ? markdown_escaped(paragraph) : paragraph);
  }
  return text;
}

std::vector<std::string> paragraphs_of(const review::Finding& finding) {
  std::vector<std::string> paragraphs{redact(finding.description),
                                      finding.failure.empty() ? "" : "How it fails: " + finding.failure,
                                      redact(finding.suggestion), "Found by " + join(finding.providers(), ", ") + "."};
  if (!finding.verification) return paragraphs;
  paragraphs.push_back(finding.verification->sentence());
  for (const review::Evidence& evidence : finding.verification->evidence) {
    paragraphs.push_back(fmt::format("{}: {}", evidence.place(), shortened(gadfly::on_one_line(evidence.quote), 200)));
  }
  return paragraphs;
}

json::object code_action(const std::string& title, std::string_view command, const Document& document,
                         json::object argument, const json::object* about) {
  argument["uri"] = document.uri;
  json::array arguments;
  arguments.emplace_back(std::move(argument));
  json::object action{{"title", title}, {"kind", about ? "quickfix" : "refactor.rewrite"}};
  if (about) action["diagnostics"].emplace_array().emplace_back(*about);
  action["command"] = {{"title", title}, {"command", command}, {"arguments", std::move(arguments)}};
  return action;
}

std::string brief(std::string_view text) { return shortened(gadfly::on_one_line(text), 40); }

}  // namespace

json::object diagnostics_of(const Document& document, const Client& client) {
  const Positions positions(document.note.text, client.encoding);
  json::array all;
  for (const auto& annotation : document.annotations)
    all.emplace_back(diagnostic_of(annotation, document.uri, positions));
  for (const auto& placed : document.findings) all.emplace_back(diagnostic_of(placed, positions));
  return {{"uri", document.uri}, {"version", document.version}, {"diagnostics", std::move(all)}};
}

json::object locks_of(const Document& document, const std::vector<LockedSpan>& locks, const Client& client) {
  const Positions positions(document.note.text, client.encoding);
  json::array all = json_array(locks, [&](const LockedSpan& lock) {
    // A block ends in a line break, which an editor would paint on the next line.
    const Span shown{lock.span.begin, lock.span.begin + trim_end(lock.span.in(document.note.text)).size()};
    return json::object{{"range", positions.range_of(shown)}, {"kind", name_of(lock.kind)}, {"message", lock.why}};
  });
  return {{"uri", document.uri}, {"version", document.version}, {"locks", std::move(all)}};
}

json::value hover_at(const Document& document, std::size_t offset, const Client& client) {
  std::vector<std::string> cards;
  std::optional<Span> span;
  const auto add = [&](Span place, std::string_view title, const std::vector<std::string>& paragraphs) {
    cards.push_back(card(title, paragraphs, client));
    span = span.value_or(place);
  };
  const Span point{offset, offset + 1};
  for (const gadfly::Annotation& annotation : document.annotations) {
    if (!annotation.span.contains(point)) continue;
    using enum gadfly::Part;
    const auto& related = annotation.related;
    add(annotation.span, annotation.shown(Rule),
        {annotation.shown(Explanation),
         related ? related->shown(LineIndex(document.note.text).line_of(related->span.begin)) : "",
         annotation.shown(Question)});
  }
  for (const auto& [finding, place] : document.findings) {
    if (!place.contains(point)) continue;
    add(place,
        fmt::format("{} {}{}", name_of(finding.severity), finding.category,
                    finding.status == review::Status::Open ? ", still open" : ""),
        paragraphs_of(finding));
  }
  if (!span) return nullptr;
  const json::object contents{{"kind", client.markdown_hover ? "markdown" : "plaintext"},
                              {"value", join(cards, "\n\n---\n\n")}};
  return json::object{{"contents", contents},
                      {"range", Positions(document.note.text, client.encoding).range_of(*span)}};
}

json::array actions_at(const Document& document, Span span, const Client& client) {
  const Positions positions(document.note.text, client.encoding);
  // On an annotation, only that one is offered; elsewhere on its line, all are.
  const Span lines = whole_lines(document.note.text, span.empty() ? line_around(document.note.text, span.begin) : span);
  const auto is_pointed_at = [&](const gadfly::Annotation& annotation) { return annotation.span.touches(span); };
  const bool points_at_one = std::ranges::any_of(document.annotations, is_pointed_at);
  json::array actions;
  for (const gadfly::Annotation& annotation : document.annotations) {
    if (points_at_one ? !is_pointed_at(annotation) : !annotation.span.overlaps(lines)) continue;
    const json::object about = diagnostic_of(annotation, document.uri, positions);
    actions.emplace_back(
        code_action("Dismiss: let “" + brief(annotation.quote) + "” stand", kDismiss, document,
                    {{"id", annotation.id}, {"ruleId", annotation.rule_id}, {"quote", annotation.quote}}, &about));
    actions.emplace_back(
        code_action("Mute the rule " + annotation.rule_id, kMute, document, {{"ruleId", annotation.rule_id}}, &about));
  }
  for (const PlacedFinding& placed : document.findings) {
    if (!placed.span.overlaps(lines)) continue;
    const review::Finding& finding = placed.finding;
    const json::object about = diagnostic_of(placed, positions);
    const auto offer = [&](std::string_view verb, std::string_view command) {
      const std::string title = fmt::format("{}: {}", verb, brief(redact(finding.description)));
      actions.emplace_back(code_action(title, command, document, {{"id", finding.id}}, &about));
    };
    if (finding.replacement) offer("Apply fix", kApplyFix);
    if (finding.verdict != review::Verdict::Accepted) offer("Accept", kAccept);
    offer("Reject", kReject);
  }
  for (const fence::Mark& mark : fence::typed_marks(document.note)) {
    if (mark.directive == fence::Directive::Keep || !mark.comment.overlaps(lines)) continue;
    const std::size_t line = positions.lines().line_of(mark.comment.begin) - 1;
    actions.emplace_back(code_action(fmt::format("Carry out {}", name_of(mark.directive)), kCarryOut, document,
                                     {{"line", line}, {"version", document.version}}, nullptr));
  }
  return actions;
}

json::object workspace_edit(const Document& document, const ChangeSet& change, const Client& client) {
  const Positions positions(document.note.text, client.encoding);
  json::array edits = json_array(change.splices(), [&](const Splice& splice) {
    return json::object{{"range", positions.range_of(splice.span)}, {"newText", splice.text}};
  });
  json::object edit;
  if (client.versioned_edits) {
    const json::object identifier{{"uri", document.uri}, {"version", document.version}};
    edit["documentChanges"].emplace_array().emplace_back(
        json::object{{"textDocument", identifier}, {"edits", std::move(edits)}});
  } else {
    edit["changes"].emplace_object()[document.uri] = std::move(edits);
  }
  return edit;
}

}  // namespace stet::lsp
