#include "frontends/operations/texts.h"

#include "core/outline/language.h"
#include "frontends/operations/locate.h"
#include "frontends/operations/operations.h"
#include "frontends/operations/proposals.h"
#include "frontends/operations/usage.h"
#include "jobs/edit/edit.h"

namespace stet::operations {
namespace {

struct SuggestRequest : SentText, SentContext {
  std::string highlighted_text;
  std::string message;
  static constexpr auto kFields = notes_after<SentText, SentContext>({
      required("highlighted_text"),
      {"message", "A wish, such as \"shorter\"."},
  });
};
BOOST_DESCRIBE_STRUCT(SuggestRequest, (SentText, SentContext), (highlighted_text, message))

struct Highlight {
  std::string quote;
  std::string left_ctx;
  std::string right_ctx;
  std::size_t prefer_index = 0;
  std::size_t start = 0;
  std::size_t end = 0;
};
BOOST_DESCRIBE_STRUCT(Highlight, (), (quote, left_ctx, right_ctx, prefer_index, start, end))

struct Suggested {
  std::vector<edit::Suggestion> suggestions;
  Highlight anchor;
  Usage usage;
  static constexpr auto kFields = std::to_array<FieldNote>({{"anchor", "Pass it to `apply` as it is."}});
};
BOOST_DESCRIBE_STRUCT(Suggested, (), (suggestions, anchor, usage))

Outcome<Suggested> suggest_wordings(const SuggestRequest& request, const Call& call) {
  STET_TRY(call.require_words("highlightedText", request.highlighted_text));
  const Snapshot sent = request.snapshot();
  const Utf16Map offsets(sent.text);
  const anchor::Anchor highlight = request.anchor_in(offsets, request.highlighted_text);
  const Run& run = call.start();
  const edit::Suggestions found = STET_TRY(edit::suggest(call.services, sent, highlight, request.message, run));
  const Range range = range_of(found.span, offsets);
  return Suggested{.suggestions = found.items,
                   .anchor = {.quote = found.anchor.quote,
                              .left_ctx = found.anchor.prefix,
                              .right_ctx = found.anchor.suffix,
                              .prefer_index = range.from,
                              .start = range.from,
                              .end = range.to},
                   .usage = usage_of(run.budget->spent())};
}

struct ApplyRequest : SentText, Fenced {
  std::optional<std::string> reply;
  std::optional<Anchor> anchor;
  std::optional<std::string> replacement;
  std::vector<std::size_t> readings;
  static constexpr auto kFields = notes_after<SentText, Fenced>({
      {"reply", "Give either this, or `anchor` and `replacement`."},
      {"readings", "The numbers of those chosen, where a refusal of this reply offered some."},
  });
};
BOOST_DESCRIBE_STRUCT(ApplyRequest, (SentText, Fenced), (reply, anchor, replacement, readings))

struct Applied {
  std::string text;
  std::string diff;
  std::vector<HeldBackChange> held_back;
  std::vector<std::string> notices;
  static constexpr auto kFields = std::to_array<FieldNote>({{"text", "Unchanged if anything was held back."}});
};
BOOST_DESCRIBE_STRUCT(Applied, (), (text, diff, held_back, notices))

Result<landing::Proposal> propose_replacement(const ApplyRequest& request, const Snapshot& sent, const Call& call) {
  if (request.reply) return call.wrong("reply", "left out when there is an `anchor`");
  if (!request.anchor) return call.wrong("anchor", "an object");
  STET_TRY(call.require_words("anchor.quote", request.anchor->quote));
  if (!request.replacement) return call.wrong("replacement", "a string");
  const anchor::Anchor place = request.anchor->anchor_in(Utf16Map(sent.text), request.anchor->quote);
  return edit::propose_suggestion(call.services, sent, place, *request.replacement);
}

Result<landing::Proposal> propose_reply(const ApplyRequest& request, const Snapshot& sent, const Call& call) {
  landing::Intent intent{.reply = request.reply.value_or(""),
                         .default_file = sent.name,
                         .only = request.only,
                         .keep = request.keep,
                         .readings = request.readings};
  STET_TRY(call.require_words("reply", intent.reply));
  if (request.path) return landing::propose(call.services, std::move(intent), landing::snapshot_reader({sent}));
  // The text has no name, so it answers to the first that the reply uses.
  std::optional<std::string> alias;
  return landing::propose(call.services, std::move(intent), [&](std::string_view name) -> Result<Snapshot> {
    if (name != sent.name && !alias) alias = name;
    return landing::snapshot_reader({sent})(name == alias ? sent.name : name);
  });
}

Outcome<Applied> apply_to_text(const ApplyRequest& request, const Call& call) {
  const Snapshot sent = request.snapshot();
  const auto propose = request.anchor || request.replacement ? propose_replacement : propose_reply;
  const landing::Proposal proposal = STET_TRY(propose(request, sent, call));
  if (proposal.refused()) return std::unexpected(Failure(proposal.refusals, patch::Audience::Author));
  // As with `stet apply`, nothing changes if anything is held back.
  const landing::Accepted accepted = proposal.held_back().empty() ? proposal.allowed() : landing::Accepted();
  const auto outcomes = landing::outcomes_of(proposal, accepted);
  const ProposalReport report = report_of(proposal, accepted);
  return Applied{.text = outcomes.empty() ? sent.text : outcomes.front().after.text,
                 .diff = report.diff,
                 .held_back = report.held_back,
                 .notices = report.notices};
}

}  // namespace

const Operation kSuggest =
    declare<suggest_wordings>("suggest", Effect::Consults, "Other wordings for highlighted words");
const Operation kApply =
    declare<apply_to_text>("apply", Effect::Reads, "Apply a model's reply, or a replacement at an anchor, to a text");

Snapshot SentText::snapshot() const {
  if (path && !path->empty()) return {*path, text};
  return {edit::name_for_language(language.empty() ? outline::language_of("", text).name : language), text};
}

}  // namespace stet::operations
