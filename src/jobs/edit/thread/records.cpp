#include "jobs/edit/thread/records.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/codec.h"
#include "core/base/hash.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/text/diff.h"
#include "infra/store/store.h"
#include "jobs/edit/last_record.h"

namespace stet::edit {
namespace {

constexpr std::string_view kThreadRecord = "thread";
constexpr std::size_t kMostExchanges = 50;
constexpr std::size_t kRememberedWordsBytes = 160;

struct StoredThread {
  std::vector<Exchange> exchanges;
};
BOOST_DESCRIBE_STRUCT(StoredThread, (), (exchanges))

Result<std::string> thread_id(const Services& services, std::string_view file) {
  return hash_hex(fmt::format("{}/{}", STET_TRY(id_of_workspace(services)), file));
}

OfferedChange offered_change(const landing::Change& change, const Snapshot& base, std::string section) {
  std::vector<std::string> removed;
  std::vector<std::string> added;
  for (const Splice& lines : change.splices.splices()) {
    const std::string_view old = lines.span.in(base.text);
    for (const ChangeSet phrases = diff_phrases(old, lines.text); const Splice& phrase : phrases.splices()) {
      if (!is_blank(phrase.span.in(old))) removed.emplace_back(trim(phrase.span.in(old)));
      if (!is_blank(phrase.text)) added.emplace_back(trim(phrase.text));
    }
  }
  return {std::move(section), shortened(join(removed, " … "), kRememberedWordsBytes),
          shortened(join(added, " … "), kRememberedWordsBytes)};
}

/// A thread is kept for long, so it holds a secret only while a wording may still have to replace it.
void forget_secrets(Exchange& exchange) {
  for (std::string* text : {&exchange.message, &exchange.answer}) *text = redact(*text);
  for (OfferedChange& change : exchange.changes) {
    for (std::string* text : {&change.removed, &change.added}) *text = redact(*text);
  }
  if (exchange.stage == Exchange::Stage::Wordings || !exchange.selection) return;
  exchange.wordings.clear();
  anchor::Anchor& selection = *exchange.selection;
  for (std::string* text : {&selection.prefix, &selection.quote, &selection.suffix}) *text = redact(*text);
}

}  // namespace

Result<std::vector<Exchange>> read_thread(const Services& services, std::string_view file) {
  const std::string id = STET_TRY(thread_id(services, file));
  const auto record = STET_TRY(STET_TRY(services.store.records())->get(kThreadRecord, id));
  return record ? from_json_leniently<StoredThread>(record->body).exchanges : std::vector<Exchange>();
}

Result<> clear_thread(const Services& services, std::string_view file) {
  const std::string id = STET_TRY(thread_id(services, file));
  (void)STET_TRY(STET_TRY(services.store.records())->remove(kThreadRecord, id));
  return {};
}

Result<Exchange> read_exchange(const Services& services, std::string_view file, std::string_view id) {
  std::vector<Exchange> exchanges = STET_TRY(read_thread(services, file));
  const auto found = std::ranges::find(exchanges, id, &Exchange::id);
  if (found != exchanges.end()) return std::move(*found);
  return fail(ErrorKind::NotFound, "that request is no longer in the conversation", "Ask again.");
}

Result<> update_thread(const Services& services, std::string_view file,
                       const std::function<void(std::vector<Exchange>&)>& change) {
  const store::Record empty{std::string(kThreadRecord), STET_TRY(thread_id(services, file)), "", json::object()};
  STET_TRY(STET_TRY(services.store.records())->update(empty, [&](json::value& body) -> Result<> {
    auto thread = from_json_leniently<StoredThread>(body);
    change(thread.exchanges);
    if (thread.exchanges.size() > kMostExchanges) thread.exchanges.erase(thread.exchanges.begin());
    std::ranges::for_each(thread.exchanges, forget_secrets);
    body = to_json(thread);
    return {};
  }));
  return {};
}

Result<> update_exchange(const Services& services, std::string_view file, std::string_view id,
                         const std::function<void(Exchange&)>& change) {
  return update_thread(services, file, [&](std::vector<Exchange>& exchanges) {
    if (const auto found = std::ranges::find(exchanges, id, &Exchange::id); found != exchanges.end()) change(*found);
  });
}

std::vector<OfferedChange> offered_changes(const landing::Proposal& proposal) {
  std::vector<std::string> sections = landing::sections_of(proposal);
  std::vector<OfferedChange> offered;
  offered.reserve(sections.size());
  for (const landing::Change& change : proposal.changes)
    offered.push_back(offered_change(change, proposal.bases[change.file], std::move(sections[offered.size()])));
  return offered;
}

landing::Accepted changes_with(Standing fate, const Exchange& exchange) {
  landing::Accepted indexes;
  for (std::size_t index = 0; index < exchange.changes.size(); ++index) {
    if (exchange.changes[index].fate == fate) indexes.insert(index);
  }
  return indexes;
}

Result<landing::PendingProposal> waiting_proposal(const Services& services, const Exchange& exchange) {
  landing::PendingProposal pending = STET_TRY(landing::pending_proposal(services, exchange.step_id));
  STET_TRY(landing::bring_up_to_date(services, pending.proposal, changes_with(Standing::Open, exchange)));
  return pending;
}

Result<Plan> waiting_plan(const Services& services, const Exchange& exchange) {
  return from_json_leniently<Plan>(STET_TRY(landing::kept_step(services, kThreadPlanStep, exchange.step_id)));
}

}  // namespace stet::edit
