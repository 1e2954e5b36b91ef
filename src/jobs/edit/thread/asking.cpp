// One request of a thread, from the user's words to a Proposal that waits.
#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "core/anchor/locator.h"
#include "core/base/codec.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/text/diff.h"
#include "jobs/edit/chat/conversation.h"
#include "jobs/edit/generate/generate.h"
#include "jobs/edit/selection.h"
#include "jobs/edit/source.h"
#include "jobs/edit/thread/records.h"

namespace stet::edit {
namespace {

using landing::Proposal;

constexpr std::size_t kShownReplyBytes = 8000;

std::string account_for_model(const Exchange& exchange) {
  std::string account = exchange.questions.empty() ? exchange.answer : join(exchange.questions, "\n");
  for (const OfferedChange& change : exchange.changes) {
    const std::string_view fate = change.fate == Standing::Rejected ? "The user turned down" : "I changed";
    account += fmt::format("\n{} \"{}\" to \"{}\".", fate, change.removed, change.added);
  }
  return std::string(trim(account));
}

std::vector<Turn> history_in(const std::vector<Exchange>& exchanges) {
  std::vector<Turn> turns;
  for (const Exchange& exchange : exchanges) {
    std::string account = account_for_model(exchange);
    if (exchange.for_wordings || exchange.setback || account.empty()) continue;
    turns.push_back({true, exchange.message});
    turns.push_back({false, std::move(account)});
  }
  return turns;
}

bool has_waiting_proposal(const Exchange& exchange) { return !exchange.changes.empty() && !exchange.step_id.empty(); }

landing::Accepted open_changes_in(const std::vector<Exchange>& exchanges) {
  const auto latest = std::ranges::find_if(exchanges, has_waiting_proposal);
  return latest == exchanges.end() ? landing::Accepted() : changes_with(Standing::Open, *latest);
}

/// The latest Proposal, with only the changes that are still open. Nothing if none is.
std::optional<Proposal> open_proposal(const Services& services, const std::vector<Exchange>& exchanges) {
  const auto latest = std::ranges::find_if(exchanges, has_waiting_proposal);
  if (latest == exchanges.end()) return std::nullopt;
  auto pending = waiting_proposal(services, *latest);
  if (!pending) return std::nullopt;
  const std::vector<landing::Change> all = std::exchange(pending->proposal.changes, {});
  for (const std::size_t index : changes_with(Standing::Open, *latest)) {
    if (!landing::is_spent(all[index])) pending->proposal.changes.push_back(all[index]);
  }
  return pending->proposal.changes.empty() ? std::nullopt : std::optional(std::move(pending->proposal));
}

Setback setback_of(const Outcome& outcome) {
  const patch::Refusal& refusal = outcome.proposal->refusals.front();
  const bool by_model = !outcome.replies.empty();
  Setback setback{.kind = std::string(name_of(ErrorKind::Refused)), .message = refusal.message};
  if (!by_model) return setback;
  const bool is_unreadable =
      refusal.code == patch::RefusalCode::NoEdits || refusal.code == patch::RefusalCode::Malformed;
  setback.message = is_unreadable                           ? "the model’s reply held no change that could be read"
                    : patch::is_about_placing(refusal.code) ? "the model’s change did not fit one place in the text"
                                                            : "the model’s change was refused: " + refusal.message;
  setback.hint = "It may help to select the text that you mean.";
  setback.reply = shortened(redact(outcome.replies.back()), kShownReplyBytes);
  return setback;
}

/// The page never speaks of a fence.
void name_the_fence(Proposal& proposal, const Plan& plan) {
  std::vector<std::string> places;
  for (const fence::Mark& mark : plan.marks) {
    if (opens(mark) && std::ranges::count(places, mark.target) == 0) places.push_back(mark.target);
  }
  const bool only_adds = std::ranges::none_of(plan.marks, alters);
  const std::string reason =
      only_adds ? "you asked for an addition, and this does more, or adds elsewhere"
                : fmt::format("your request seemed to be only about “{}”", shortened(join(places, "”, “"), 120));
  for (landing::Change& change : proposal.changes) {
    if (change.reason == landing::kOutsideTheFence) change.reason = reason;
  }
}

/// Carries one exchange forward, and stores it however that ends.
class ExchangeRun {
 public:
  ExchangeRun(const Services& services, std::string_view file, Exchange exchange, const Run& run)
      : services_(services), file_(file), exchange_(std::move(exchange)), run_(run) {
    run_.sink = [this, &run](const Event& event) {
      if (event.kind < Event::Kind::Notice) return run.emit({event.kind, "", event.text});
      const std::scoped_lock lock(notices_);
      exchange_.notices.push_back(event.text);
    };
  }

  Result<> suggest_for(const Snapshot& file, Span selection) {
    for (const landing::BindingLock& lock : STET_TRY(landing::locks_on(services_, file))) {
      const auto covers_it = [&](Span span) { return span.overlaps(selection); };
      if (lock.kind == fence::LockKind::Keep && std::ranges::any_of(lock.spans, covers_it))
        return fail(ErrorKind::NeedsUser, "those words are locked", "Unlock them first, or change them yourself.");
    }
    exchange_.wordings = STET_TRY(suggest(services_, file, *exchange_.selection, exchange_.message, run_)).items;
    exchange_.stage = Exchange::Stage::Wordings;
    return {};
  }

  Result<> plan_for(const Snapshot& file, const Asking& asking, const std::vector<Exchange>& earlier) {
    Request request{.message = asking.message, .files = {file}, .history = history_in(earlier), .on_disk = true};
    // No line has this number, so a directive that was left in the text does not take the request over.
    if (!is_blank(asking.message)) request.directive_line = 0;
    refined_ = open_proposal(services_, earlier);
    open_before_ = open_changes_in(earlier);
    if (refined_ && !refined_->allowed().empty()) STET_TRY(follow_up_on(*refined_, request));
    std::ranges::stable_partition(request.files, [&](const Snapshot& each) { return each.name == file.name; });
    if (asking.selection) select(request, file, *asking.selection);
    // A thread belongs to one file.
    request.files_are_final = request.hides_dotfiles = true;
    Plan planned = STET_TRY(plan(services_, std::move(request), run_));
    if (planned.used_fallback()) {
      std::erase_if(exchange_.notices, [&](const std::string& notice) { return notice.ends_with(planned.fallback); });
      if (!asking.selection)
        exchange_.notices.emplace_back("it was not clear which part you meant, so any part could change");
    }
    const bool has_marks = std::ranges::any_of(planned.marks, by_model) && planned.type != RequestType::Question;
    // Marks on a draft, or within a selection, could not be shown where they lie.
    const bool may_wait = planned.actionable() && has_marks && !refined_ && !asking.selection;
    if (!may_wait || (planned.options.empty() && !asking.shows_marks)) return generate_for(std::move(planned));
    exchange_.step_id = STET_TRY(landing::keep_step(services_, kThreadPlanStep, to_json(planned)));
    exchange_.stage = Exchange::Stage::Marks;
    return {};
  }

  Result<> generate_for(Plan planned) {
    Outcome outcome = STET_TRY(generate(services_, std::move(planned), run_));
    exchange_.questions = outcome.plan.questions;
    exchange_.unfinished = outcome.unfinished;
    // The built-in editor's account says what it did, and nothing is done yet.
    if (outcome.plan.actionable() && (!outcome.replies.empty() || !outcome.proposal)) exchange_.answer = outcome.answer;
    if (!outcome.proposal) return {};
    Proposal& proposal = *outcome.proposal;
    if (proposal.refused()) {
      exchange_.setback = setback_of(outcome);
      exchange_.answer.clear();
      return {};
    }
    name_the_fence(proposal, outcome.plan);
    supersedes_ = !proposal.changes.empty();
    if (supersedes_ && refined_) proposal = STET_TRY(on_top_of_refined(proposal));
    if (proposal.refused()) return fail(ErrorKind::Refused, proposal.refusals.front().message);
    exchange_.notices.insert(exchange_.notices.end(), proposal.notices.begin(), proposal.notices.end());
    if (proposal.changes.empty()) {
      exchange_.notices.emplace_back("that leaves the file as it is");
      return {};
    }
    const std::string summary = is_blank(exchange_.message) ? "typed directives" : exchange_.message;
    exchange_.step_id = STET_TRY(landing::keep_proposal(services_, {"", proposal, summary, outcome.plan.id})).id;
    exchange_.changes = offered_changes(proposal);
    return {};
  }

  Result<> finish(const Result<>& work) {
    if (!work) {
      const auto& [kind, message, hint] = work.error();
      exchange_.setback = Setback{std::string(name_of(kind)), message, hint};
    }
    if (exchange_.stage == Exchange::Stage::Working) exchange_.stage = Exchange::Stage::Done;
    const SpendNote spent = spend_note(run_.budget->spent());
    SpendNote& total = exchange_.spend;
    total = {total.tokens + spent.tokens,
             total.cost && spent.cost ? std::optional(*total.cost + *spent.cost) : std::nullopt};
    return update_thread(services_, file_, [&](std::vector<Exchange>& exchanges) {
      for (Exchange& other : exchanges) {
        if (other.id == exchange_.id) {
          other = exchange_;
        } else if (work && supersedes_ && !other.changes.empty()) {
          retire(other);
        }
      }
    });
  }

 private:
  static void select(Request& request, const Snapshot& file, Span selection) {
    const ChangeSet drafted = diff_words(file.text, request.files.front().text);
    open_selection(request, {drafted.map(selection.begin, Side::Before), drafted.map(selection.end, Side::After)});
  }

  /// What another tab has turned down meanwhile must not come back.
  [[nodiscard]] Result<Proposal> on_top_of_refined(const Proposal& later) const {
    if (open_changes_in(STET_TRY(read_thread(services_, file_))) != open_before_)
      return fail(ErrorKind::Stale, "the changes that this was to refine were settled meanwhile");
    return landing::stack(services_, *refined_, refined_->allowed(), later);
  }

  void retire(Exchange& other) const {
    if (std::exchange(other.step_id, {}).empty() || !refined_) return;
    for (const std::size_t index : changes_with(Standing::Open, other)) other.changes[index].fate = Standing::Refined;
  }

  const Services& services_;
  std::string_view file_;
  Exchange exchange_;
  Run run_;
  std::mutex notices_;
  std::optional<Proposal> refined_;
  landing::Accepted open_before_;
  bool supersedes_ = false;  ///< Its Proposal takes the place of the last.
};

}  // namespace

Result<> ask(const Services& services, const Snapshot& file, const Asking& asking, const Run& run) {
  Exchange exchange{.id = asking.id, .message = asking.message, .for_wordings = asking.for_wordings};
  if (asking.selection) exchange.selection = anchor::anchor_for(file.text, *asking.selection);
  std::vector<Exchange> earlier;
  STET_TRY(update_thread(services, file.name, [&](std::vector<Exchange>& exchanges) {
    std::erase_if(exchanges, [&](const Exchange& other) { return other.id == asking.id; });
    for (Exchange& other : exchanges) {
      if (other.stage != Exchange::Stage::Working) other.stage = Exchange::Stage::Done;
    }
    earlier = exchanges;
    exchanges.push_back(exchange);
  }));
  ExchangeRun work(services, file.name, std::move(exchange), run);
  return work.finish(asking.for_wordings ? work.suggest_for(file, asking.selection.value())
                                         : work.plan_for(file, asking, earlier));
}

Result<> go_on(const Services& services, std::string_view file, std::string_view id,
               const std::function<Result<>(Plan&)>& settle, const Run& run) {
  Exchange exchange = STET_TRY(read_exchange(services, file, id));
  if (exchange.stage != Exchange::Stage::Marks) return fail(ErrorKind::Stale, "those marks are settled already");
  Plan planned = STET_TRY(waiting_plan(services, exchange));
  STET_TRY(settle(planned));
  exchange.stage = Exchange::Stage::Working;
  exchange.step_id.clear();
  STET_TRY(update_exchange(services, file, id, [&](Exchange& stored) { stored = exchange; }));
  ExchangeRun work(services, file, std::move(exchange), run);
  return work.finish(work.generate_for(std::move(planned)));
}

}  // namespace stet::edit
