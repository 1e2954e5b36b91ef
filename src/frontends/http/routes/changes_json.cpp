#include "frontends/http/routes/changes_json.h"

#include <array>

#include "core/outline/outline.h"
#include "core/text/diff.h"
#include "core/text/hunks.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"
#include "frontends/http/responses.h"
#include "frontends/shared/proposal_json.h"
#include "jobs/landing/landing.h"

namespace stet::http {
namespace {

constexpr std::size_t kContextLines = 2;

/// One side of a hunk, read line by line.
struct HunkSide {
  std::string text;
  std::vector<Span> changed;
  std::size_t read = 0;
  std::size_t passed = 0;  ///< How many of `changed` end before `read`.

  json::array words_of_next(std::string_view line) {
    const Span span{read, read + without_ending(line).size()};
    read += line.size();
    while (passed < changed.size() && changed[passed].end <= span.begin) ++passed;
    const Utf16Map offsets(line);
    json::array words;
    for (std::size_t i = passed; i < changed.size() && changed[i].begin < span.end; ++i) {
      const std::size_t from = offsets.to_utf16(std::max(changed[i].begin, span.begin) - span.begin).value;
      const std::size_t to = offsets.to_utf16(std::min(changed[i].end, span.end) - span.begin).value;
      if (from < to) words.emplace_back(json::object{{"from", from}, {"to", to}});
    }
    return words;
  }
};

json::object hunk_with_words(const Hunk& hunk) {
  HunkSide removed;
  HunkSide added;
  for (const HunkLine& line : hunk.lines) {
    if (line.kind == HunkLine::Kind::Removed) removed.text += line.text;
    if (line.kind == HunkLine::Kind::Added) added.text += line.text;
  }
  if (!removed.text.empty() && !added.text.empty()) {
    const ChangeSet words = diff_words(removed.text, added.text);
    for (std::size_t i = 0; i < words.splices().size(); ++i) {
      removed.changed.push_back(words.splices()[i].span);
      added.changed.push_back(words.span_after(i));
    }
  }
  json::array lines;
  for (const HunkLine& line : hunk.lines) {
    json::object shown{{"kind", "context"}, {"text", without_ending(line.text)}};
    if (line.kind != HunkLine::Kind::Context) {
      const bool is_added = line.kind == HunkLine::Kind::Added;
      shown["kind"] = is_added ? "added" : "removed";
      shown["words"] = (is_added ? added : removed).words_of_next(line.text);
    }
    lines.emplace_back(std::move(shown));
  }
  return {{"oldStart", hunk.old_start}, {"newStart", hunk.new_start}, {"lines", std::move(lines)}};
}

std::string section_of(const landing::Change& change, const outline::Outline& blocks) {
  if (change.splices.empty()) return {};
  Span at = change.splices.splices().front().span;
  // Inserted lines belong to what they follow.
  at.begin -= at.empty() && at.begin > 0 ? 1 : 0;
  const outline::Block* block = blocks.named_around({at.begin, at.begin});
  return block == nullptr ? "" : blocks.path_of(*block);
}

json::array changes_json(const landing::Proposal& proposal) {
  constexpr std::array kKinds = {"text", "create", "delete", "rename"};
  std::vector<outline::Outline> outlines;
  outlines.reserve(proposal.bases.size());
  for (const Snapshot& base : proposal.bases) outlines.emplace_back(base.name, base.text);
  const landing::ChangeViews views(proposal);
  return json_array(proposal.all(), [&](std::size_t index) {
    const landing::Change& change = proposal.changes[index];
    const Snapshot& base = proposal.bases[change.file];
    return json::object{{"kind", kKinds.at(static_cast<std::size_t>(change.kind))},
                        {"file", base.name},
                        {"newFile", change.new_name},
                        {"section", section_of(change, outlines[change.file])},
                        {"heldBack", change.held_back},
                        {"reason", change.reason},
                        {"hunks", json_array(views.hunks(index, kContextLines), hunk_with_words)}};
  });
}

}  // namespace

Result<json::object> offer_proposal(const Services& services, landing::PendingProposal pending) {
  const landing::PendingProposal kept = STET_TRY(landing::keep_proposal(services, std::move(pending)));
  return json::object{
      {"id", kept.id}, {"notices", json_array(kept.proposal.notices)}, {"changes", changes_json(kept.proposal)}};
}

Reply refusal_reply(const landing::Proposal& proposal) {
  return {frontend::refusal_json(proposal.refusals), status_for(ErrorKind::Refused)};
}

}  // namespace stet::http
