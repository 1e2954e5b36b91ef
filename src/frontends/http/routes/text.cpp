// Routes over a text that the client sends. They keep nothing, and their offsets count UTF-16 units of that text.
#include "core/anchor/locator.h"
#include "core/base/codec.h"
#include "core/text/offsets.h"
#include "frontends/http/routes/changes_json.h"
#include "frontends/http/routes/routes.h"
#include "frontends/shared/location_json.h"
#include "frontends/shared/outline_json.h"
#include "frontends/shared/proposal_json.h"
#include "jobs/edit/edit.h"
#include "jobs/landing/landing.h"

namespace stet::http {
namespace {

/// `path` or `language` says what kind of text it is. Neither is ever opened.
Result<Snapshot> read_sent_text(const Fields& body) {
  Snapshot sent{STET_TRY(body.optional_text("path")), STET_TRY(body.text("text"))};
  const std::string language = STET_TRY(body.optional_text("language"));
  if (sent.name.empty()) {
    sent.name = edit::name_for_language(language.empty() ? outline::language_of("", sent.text).name : language);
  }
  return sent;
}

/// Takes the names of /api/locate and those of `stet locate`.
Result<anchor::Anchor> read_anchor(const Fields& fields, std::string quote, const Utf16Map& offsets) {
  const auto either = [&](std::string_view name, std::string_view other) { return fields.has(name) ? name : other; };
  anchor::Anchor anchor{.quote = std::move(quote)};
  anchor.prefix = STET_TRY(fields.optional_text(either("leftCtx", "prefix")));
  anchor.suffix = STET_TRY(fields.optional_text(either("rightCtx", "suffix")));
  if (const auto near = STET_TRY(fields.optional_count(either("preferIndex", "near")))) {
    anchor.near = offsets.from_utf16({*near});
  }
  return anchor;
}

Result<Reply> post_locate(const Call& call) {
  const std::string text = STET_TRY(call.body.text("text"));
  const Utf16Map offsets(text);
  const anchor::Anchor wanted = STET_TRY(read_anchor(call.body, STET_TRY(call.body.text("quote")), offsets));
  return Reply{frontend::location_json(anchor::locate(text, wanted),
                                       [&](std::size_t offset) { return offsets.to_utf16(offset).value; })};
}

Result<Reply> post_suggest(const Call& call) {
  const Snapshot sent = STET_TRY(read_sent_text(call.body));
  const Utf16Map offsets(sent.text);
  const auto highlight = STET_TRY(read_anchor(call.body, STET_TRY(call.body.words("highlightedText")), offsets));
  const std::string wish = STET_TRY(call.body.optional_text("message"));
  const Run& run = call.start();
  const edit::Suggestions found = STET_TRY(edit::suggest(call.services, sent, highlight, wish, run));
  const std::size_t start = offsets.to_utf16(found.span.begin).value;
  return Reply{json::object{{"suggestions", to_json(found.items)},
                            {"anchor", json::object{{"quote", found.anchor.quote},
                                                    {"leftCtx", found.anchor.prefix},
                                                    {"rightCtx", found.anchor.suffix},
                                                    {"preferIndex", start},
                                                    {"start", start},
                                                    {"end", offsets.to_utf16(found.span.end).value}}},
                            {"usage", frontend::spend_json(run.budget->spent())}}};
}

Result<landing::Proposal> propose_replacement(const Call& call, const Snapshot& sent) {
  const Fields given = STET_TRY(call.body.object("anchor"));
  const auto anchor = STET_TRY(read_anchor(given, STET_TRY(given.words("quote")), Utf16Map(sent.text)));
  return edit::propose_suggestion(call.services, sent, anchor, STET_TRY(call.body.text("replacement")));
}

Result<landing::Proposal> propose_reply(const Call& call, const Snapshot& sent) {
  landing::Intent intent{.reply = STET_TRY(call.body.words("reply")), .default_file = sent.name};
  intent.only = STET_TRY(call.body.texts("only"));
  intent.keep = STET_TRY(call.body.texts("keep"));
  if (call.body.has("path")) {
    return landing::propose(call.services, std::move(intent), landing::snapshot_reader({sent}));
  }
  // The text has no name, so it answers to the first that the reply uses.
  std::optional<std::string> alias;
  return landing::propose(call.services, std::move(intent), [&](std::string_view name) -> Result<Snapshot> {
    if (name != sent.name && !alias) alias = name;
    return landing::snapshot_reader({sent})(name == alias ? sent.name : name);
  });
}

Result<Reply> post_apply(const Call& call) {
  const Snapshot sent = STET_TRY(read_sent_text(call.body));
  const bool by_anchor = call.body.has("anchor") || call.body.has("replacement");
  if (by_anchor && call.body.has("reply")) return call.body.wrong("reply", "left out when there is an `anchor`");
  const landing::Proposal proposal = STET_TRY(by_anchor ? propose_replacement(call, sent) : propose_reply(call, sent));
  if (proposal.refused()) return refusal_reply(proposal);
  // As with `stet apply`, nothing changes if anything is held back.
  const landing::Accepted accepted = proposal.held_back().empty() ? proposal.allowed() : landing::Accepted();
  const auto outcomes = landing::outcomes_of(proposal, accepted);
  json::object reported = frontend::proposal_json(proposal, accepted, "");
  return Reply{json::object{{"text", outcomes.empty() ? sent.text : outcomes.front().after.text},
                            {"diff", reported["diff"]},
                            {"heldBack", reported["heldBack"]},
                            {"notices", reported["notices"]}}};
}

Result<Reply> post_outline(const Call& call) {
  const Snapshot sent = STET_TRY(read_sent_text(call.body));
  const outline::Language& language = outline::language_of(sent.name, sent.text);
  return Reply{frontend::outline_json(language, outline::Outline(language, sent.text))};
}

}  // namespace

std::vector<Route> text_routes() {
  return {
      {"POST", "/api/locate", post_locate},
      {"POST", "/api/suggest", post_suggest, Lane::Slow},
      {"POST", "/api/apply", post_apply},
      {"POST", "/api/outline", post_outline},
  };
}

}  // namespace stet::http
