#include "jobs/watch/watcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/system/environment.h"
#include "infra/system/fan_out.h"
#include "infra/system/file_status.h"
#include "infra/system/work_tree.h"
#include "jobs/watch/forecast.h"
#include "jobs/watch/repair.h"
#include "jobs/watch/turn_record.h"

namespace stet::watch {
namespace {

constexpr std::int64_t kSecondNs = 1'000'000'000;

std::string summary_of(const Event& event) {
  std::string words;
  for (const char c : redact(shortened(trim(event.prompt), 2000))) {
    if (!is_space(c) || !words.ends_with(' ')) words += is_space(c) ? ' ' : c;
  }
  return fmt::format("{}: {}", event.agent, words.empty() ? "a turn" : shortened(words, 160));
}

/// It is no project, and would be copied whole.
bool is_too_wide(const fs::path& root) {
  return (root == "/" || root == real_path(environment_variable("HOME").value_or("/"))) && !is_work_tree_top(root);
}

/// Why the edit must not be made. Empty if it may.
Result<std::string> denial_of(const Services& services, const Event& event, const HookSettings& settings,
                              const std::function<History()>& history, const GitState& git) {
  std::vector<Case> cases;
  Terms terms{.settings = &settings};
  for (landing::Rewrite& rewrite : forecast(services.workspace, event)) {
    if (std::ranges::count(git.unmerged, rewrite.name) > 0) continue;
    for (const fs::path& file : lock_files_over(services.workspace, rewrite.name)) {
      set_lock_text(terms.locks, file, STET_TRY(workspace::content_of(file)));
    }
    cases.push_back({std::move(rewrite)});
  }
  if (cases.empty()) return "";
  for (std::string& mistake : lock_mistakes(services.workspace, terms.locks)) services.store.warn(std::move(mistake));
  STET_TRY(rule_on(cases, services.workspace, history(), terms));
  const std::string breaches = listed_breaches(cases);
  if (breaches.empty()) return "";
  return fmt::format(
      "Stet denied this edit, since it breaks a lock:\n{}Nothing was written. You may still change what is not locked. "
      "Do not make this change another way: ask the user, who alone can lift a lock.",
      breaches);
}

Result<> claim_and_record(Desk& desk, Turn& turn, std::string& for_user) {
  for (Step& step : desk.ledger.steps) {
    const auto made_it = [&](const Call& call) { return !call.is_open && call.covers(step); };
    if (step.owner.empty() && !step.was_locked && std::ranges::any_of(turn.calls, made_it)) step.owner = turn.session;
  }
  if (turn.has_news) for_user += STET_TRY(record_turn(desk, turn));
  return {};
}

class Hook {
 public:
  Hook(Desk& desk, const Event& event, Answer& answer)
      : desk_(desk),
        ledger_(desk.ledger),
        event_(event),
        answer_(answer),
        session_(event.agent + ' ' + event.session) {}

  Result<> run() {
    using enum Event::Kind;
    if (event_.kind == TurnStart || event_.kind == SessionEnd) return change_turns();
    if (ledger_.turn_of(session_) == nullptr) {
      if (event_.kind != BeforeCall && event_.kind != AfterCall) return {};
      STET_TRY(change_turns());
    }
    Turn& turn = *ledger_.turn_of(session_);
    if (event_.kind == Asking) return await_permission(turn);
    return event_.kind == CallsOver ? end_batch(turn) : check(turn);
  }

  [[nodiscard]] bool has_judged_edit() const { return has_judged_edit_; }

 private:
  /// Ends the session's last turn, which may have been interrupted, and those that other sessions have abandoned.
  Result<> change_turns() {
    constexpr std::int64_t kLongestPauseNs = 24 * 3600 * kSecondNs;
    const git::Repository* repository = desk_.versions.repository();
    const Turn* last = ledger_.turn_of(session_);
    if (event_.kind == Event::Kind::SessionEnd && (last == nullptr || !last->has_news)) {
      ledger_.remove_turn(session_);
      return {};
    }
    auto asked = in_background([repository, known = last != nullptr ? last->git : GitState()] {
      return std::pair(git_state(repository, known), repository != nullptr
                                                         ? repository->tips().value_or(std::vector<std::string>())
                                                         : std::vector<std::string>());
    });
    ledger_.note(STET_TRY(desk_.look(Desk::Look::Full)));
    const auto [git, tips] = asked.get();
    std::vector<std::string> ended;
    for (Turn& turn : ledger_.turns) {
      if (turn.session != session_ && turn.last_hook_ns > ledger_.last_look_ns - kLongestPauseNs) continue;
      if (turn.session == session_ && turn.has_news)
        answer_.for_user += STET_TRY(repair(desk_, turn, git, Repair::Never));
      report(claim_and_record(desk_, turn, answer_.for_user));
      ended.push_back(turn.session);
    }
    for (const std::string& session : ended) ledger_.remove_turn(session);
    if (event_.kind == Event::Kind::SessionEnd) return {};
    for (std::string& mistake : lock_mistakes(desk_.services.workspace, desk_.survey.lock_texts()))
      desk_.services.store.warn(std::move(mistake));
    ledger_.turns.push_back({.session = session_,
                             .summary = summary_of(event_),
                             .began_ns = ledger_.last_look_ns,
                             .last_hook_ns = ledger_.last_look_ns,
                             .tips = STET_TRY(desk_.versions.keep_copy(join(tips, "\n"))),
                             .first_head = git.head,
                             .git = git});
    return {};
  }

  /// While the user decides on a call, or after refusing it, what changes is the user's own doing.
  static Result<> await_permission(Turn& turn) {
    const auto latest =
        std::find_if(turn.calls.rbegin(), turn.calls.rend(), [](const Call& call) { return call.is_open; });
    if (latest != turn.calls.rend()) latest->end_ns = latest->begin_ns;
    return {};
  }

  Result<> end_batch(Turn& turn) {
    const auto is_over = [&](const Call& call) { return std::ranges::count(event_.over, call.id) > 0; };
    const bool has_all_run =
        std::erase_if(turn.calls, [&](const Call& call) { return call.is_open && is_over(call); }) == 0;
    // The user's other hooks have run since the last edit, and what a formatter among them wrote is part of it.
    Call* last = has_all_run && !turn.calls.empty() ? &turn.calls.back() : nullptr;
    if (last == nullptr || !is_over(*last) || last->reaches_anything || last->end_ns != turn.last_hook_ns) return {};
    last->end_ns = 0;
    return look_and_repair(turn, last->named);
  }

  Result<> check(Turn& turn) {
    using enum Event::Kind;
    const bool may_write = event_.kind != TurnEnd && event_.call.reach != ToolCall::Reach::Nothing;
    const Call call{.id = event_.call.id,
                    .begin_ns = turn.last_hook_ns,
                    .reaches_anything = event_.call.reach == ToolCall::Reach::Anything,
                    .named = files_named(desk_.services.workspace, event_)};
    if (may_write && event_.kind == AfterCall) close_call(turn, call);
    STET_TRY(look_and_repair(turn, call.named));
    if (event_.kind != BeforeCall) answer_.for_agent = trim(std::exchange(turn.untold, {}));
    if (may_write && event_.kind == BeforeCall) open_call(turn, call);
    return {};
  }

  Result<> look_and_repair(Turn& turn, const std::vector<std::string>& named) {
    using enum Event::Kind;
    auto asked = in_background([&] { return git_state(desk_.versions.repository(), turn.git); });
    auto seen =
        STET_TRY(desk_.look(event_.kind == TurnEnd && turn.has_news ? Desk::Look::Full : Desk::Look::Quick, named));
    const GitState git = asked.get();
    for (Call& call : turn.calls) {
      if (call.end_ns == 0) call.end_ns = ledger_.last_look_ns;
    }
    ledger_.note(std::move(seen));
    answer_.for_user += STET_TRY(repair(desk_, turn, git, event_.kind == TurnEnd ? Repair::Now : Repair::WhenSettled));
    if (event_.kind == TurnEnd && turn.has_news) {
      answer_.for_user += STET_TRY(repair(desk_, turn, git, Repair::Never));
      report(claim_and_record(desk_, turn, answer_.for_user));
    }
    // A step that was put off is judged by HEAD as it was before it.
    const auto is_put_off = [&](const Step& step) {
      return step.owner.empty() && std::ranges::any_of(turn.calls, [&](const Call& each) { return each.covers(step); });
    };
    if (std::ranges::none_of(ledger_.steps, is_put_off)) turn.git = git;
    turn.last_hook_ns = ledger_.last_look_ns;
    return {};
  }

  void open_call(Turn& turn, Call call) {
    has_judged_edit_ = true;
    auto denial = denial_of(desk_.services, event_, desk_.settings, [&] { return history_of(desk_, turn); }, turn.git);
    if (!denial) answer_.for_user += trouble_with(denial.error());
    answer_.denial = denial.value_or("");
    if (!answer_.denial.empty()) return;
    call.begin_ns = ledger_.last_look_ns;
    turn.calls.push_back(std::move(call));
    turn.has_news = true;
  }

  /// One whose start was missed has run since the session's last hook.
  void close_call(Turn& turn, const Call& told) const {
    // The agent may take a while to start this hook.
    constexpr std::int64_t kDelayNs = 5 * kSecondNs;
    const auto open = std::find_if(turn.calls.rbegin(), turn.calls.rend(),
                                   [&](const Call& call) { return call.is_open && call.id == told.id; });
    Call& call = open != turn.calls.rend() ? *open : turn.calls.emplace_back(told);
    call.is_open = false;
    call.end_ns = 0;
    if (event_.call.ran_ms)
      call.begin_ns = std::max(call.begin_ns, now_ns() - *event_.call.ran_ms * 1'000'000 - kDelayNs);
    turn.has_news = true;
  }

  void report(const Result<>& done) const {
    if (!done) answer_.for_user += trouble_with(done.error());
  }

  Desk& desk_;
  Ledger& ledger_;
  const Event& event_;
  Answer& answer_;
  std::string session_;
  bool has_judged_edit_ = false;
};

}  // namespace

std::string trouble_with(const Error& error) {
  return fmt::format("Stet's hook could not do all its work: {}. {}\n", error.message, error.hint);
}

Answer answer(const Services& services, const Event& event, const HookSettings& settings) {
  Answer answer;
  bool has_judged_edit = false;
  const auto follow_turn = [&]() -> Result<> {
    const auto desk = STET_TRY(Desk::open(services, settings));
    Hook hook(*desk, event, answer);
    const Result<> done = hook.run();
    has_judged_edit = hook.has_judged_edit();
    return done ? desk->save() : done;
  };
  if (!is_too_wide(services.workspace.root())) {
    if (const Result<> followed = follow_turn(); !followed) answer.for_user += trouble_with(followed.error());
  } else if (event.kind == Event::Kind::TurnStart) {
    answer.for_user = fmt::format(
        "Stet does not watch all of {}: it denies edits that break a lock, but puts nothing back and keeps no undo. "
        "Start the agent in a project's folder.\n",
        services.workspace.root().string());
  }
  if (event.kind != Event::Kind::BeforeCall || has_judged_edit || event.call.reach != ToolCall::Reach::NamedFiles)
    return answer;
  const auto opened = git::Repository::open(services.workspace.root());
  const GitState git = git_state(opened ? &*opened : nullptr);
  const auto history = [&] {
    return git.folder.empty()
               ? History()
               : History{&*opened, git.head, git.head, opened->tips().value_or(std::vector<std::string>())};
  };
  answer.denial = denial_of(services, event, settings, history, git).value_or("");
  return answer;
}

Result<> prepare(const Services& services, const HookSettings& settings) {
  if (is_too_wide(services.workspace.root())) return {};
  const auto desk = STET_TRY(Desk::open(services, settings));
  desk->ledger.note(STET_TRY(desk->look(Desk::Look::Full)));
  return desk->save();
}

void record_quiet_turns(const Services& services) {
  const auto record = [&]() -> Result<> {
    // A turn that has just called a hook is alive, and may be the one that asks.
    const auto is_quiet = [](const Turn& turn) {
      return turn.has_news && turn.last_hook_ns < now_ns() - 2 * kSecondNs;
    };
    if (stamp_of(STET_TRY(watch_folder(services.store))).mode == 0 ||
        stamp_of(STET_TRY(Desk::folder_for(services))).mode == 0)
      return {};
    const HookSettings none;
    const auto desk = STET_TRY(Desk::open(services, none));
    if (std::ranges::none_of(desk->ledger.turns, is_quiet)) return {};
    desk->ledger.note(STET_TRY(desk->look(Desk::Look::Full)));
    for (Turn& turn : desk->ledger.turns) {
      std::string left_out;
      if (!is_quiet(turn)) continue;
      STET_TRY(claim_and_record(*desk, turn, left_out));
      turn.has_news = std::ranges::any_of(turn.calls, &Call::is_open);
      if (!left_out.empty()) services.store.warn(std::string(trim(left_out)));
    }
    return desk->save();
  };
  if (const Result<> recorded = record(); !recorded)
    services.store.warn("an agent's unfinished turn cannot be recorded: " + recorded.error().message);
}

}  // namespace stet::watch
