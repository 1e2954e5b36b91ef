#include "jobs/watch/repair.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "core/base/strings.h"
#include "infra/system/file_status.h"

namespace stet::watch {
namespace {

constexpr std::size_t kMostLines = 10;

using StepsByFile = std::map<std::string, std::vector<Step*>>;

std::vector<const Step*> viewed(const std::vector<Step*>& steps) { return {steps.begin(), steps.end()}; }

class Repairer {
 public:
  Repairer(Desk& desk, Turn& turn, const GitState& git, Repair when)
      : desk_(desk), workspace_(desk.services.workspace), turn_(turn), git_(git), when_(when) {}

  Result<std::string> run() {
    gather_steps();
    std::vector<Case> cases = open_cases();
    STET_TRY(judge(cases));
    for (const Case& each : cases) {
      for (const std::string& notice : each.judgement.notices)
        say(notice + ".\n", "Tell the user.", "`stet lock` lists the locks.");
    }
    std::erase_if(cases, [](const Case& each) { return each.judgement.breaches.empty(); });
    if (when_ == Repair::Never) {
      return cases.empty() ? ""
                           : fmt::format(
                                 "Locked text changed while a call was open that never reported back. It may be your "
                                 "own typing, so Stet left it:\n{}",
                                 listed_breaches(cases));
    }
    if (when_ == Repair::WhenSettled && desk_.ledger.has_open_calls()) put_off_unsettled(cases);
    if (!cases.empty() && (git_.is_merging || turn_.git.is_merging)) {
      say(fmt::format("Locked text changed during a merge, so Stet put nothing back:\n{}", listed_breaches(cases)),
          "Tell the user what you did there.", "Look it over before you commit.");
      cases.clear();
    }
    const std::map<std::string, std::string> owners = STET_TRY(put_back(std::move(cases)));
    for (const auto& [name, steps] : steps_) {
      for (Step* step : steps) step->owner = desk_.ledger.likeliest_maker(*step)->session;
    }
    if (owners.empty()) return for_user_;
    std::vector<Step> seen = STET_TRY(desk_.look(Desk::Look::Quick));
    for (Step& step : seen) {
      if (owners.contains(step.name)) step.owner = owners.at(step.name);
    }
    desk_.ledger.note(std::move(seen));
    return for_user_;
  }

 private:
  void gather_steps() {
    for (Step& step : desk_.ledger.steps) {
      const auto made_it = [&](const Call& call) {
        return when_ == Repair::Never ? call.may_cover(step) && !call.has_not_run() : call.covers(step);
      };
      if (step.owner.empty() && std::ranges::any_of(turn_.calls, made_it)) steps_[step.name].push_back(&step);
    }
  }

  /// For each locked file: what it would hold without these steps, and what it holds.
  std::vector<Case> open_cases() {
    std::vector<const Step*> locked;
    for (const auto& [name, steps] : steps_) {
      const Entry* entry = desk_.table.find(name);
      const bool is_new_and_free = steps.front()->before.mode == 0 && (entry == nullptr || !entry->is_locked);
      if (!is_new_and_free && std::ranges::any_of(steps, &Step::was_locked))
        locked.insert(locked.end(), steps.begin(), steps.end());
    }
    desk_.versions.fetch(locked);
    std::vector<Case> cases;
    for (std::size_t i = 0; i < locked.size(); i += steps_[locked[i]->name].size()) {
      if (auto opened = open_case(locked[i]->name)) {
        cases.push_back(std::move(*opened));
      } else if (when_ != Repair::Never) {
        say(fmt::format("The locked file {} has changed, and Stet cannot check it: it {}.\n", locked[i]->name,
                        opened.error().message),
            "Tell the user.", "Look it over.");
      }
    }
    return cases;
  }

  Result<Case> open_case(const std::string& name) {
    const Entry* entry = desk_.table.find(name);
    const workspace::Content now = STET_TRY(
        desk_.versions.content_of(entry != nullptr && entry->kind == Entry::Kind::File ? entry->version() : Version()));
    Case opened{.rewrite = {name, STET_TRY(desk_.versions.without(viewed(steps_[name]), now)).content, now},
                .is_on_disk = true};
    std::vector<const Step*> earlier;
    for (const Step& step : desk_.ledger.steps) {
      if (step.name == name && step.owner == turn_.session) earlier.push_back(&step);
    }
    if (!earlier.empty())
      opened.original = desk_.versions.without(earlier, opened.rewrite.before).value_or(landing::Reversed()).content;
    return opened;
  }

  /// By the locks as they were before these steps.
  Result<> judge(std::vector<Case>& cases) {
    if (cases.empty()) return {};
    Terms terms{desk_.survey.lock_texts(), &desk_.settings};
    for (const Case& each : cases) {
      if (is_lock_file(each.rewrite.name))
        set_lock_text(terms.locks, workspace_.path_of(each.rewrite.name), each.rewrite.before);
    }
    History history = history_of(desk_, turn_);
    history.new_head = git_.head;
    history.first_head = turn_.first_head;
    return rule_on(cases, workspace_, history, terms);
  }

  void put_off_unsettled(std::vector<Case>& cases) {
    const bool is_git_at_work = !git_.folder.empty() && stamp_of(fs::path(git_.folder) / "index.lock").mode != 0;
    std::erase_if(cases, [&](const Case& each) {
      // To replace a file that is open would lose what its writer has yet to write.
      return (is_git_at_work || is_open_for_writing(workspace_.path_of(each.rewrite.name))) &&
             steps_.erase(each.rewrite.name) > 0;
    });
  }

  /// Gives the files that it wrote, each with the session that had changed it.
  Result<std::map<std::string, std::string>> put_back(std::vector<Case> cases) {
    std::map<std::string, std::string> owners;
    std::vector<workspace::FileWrite> writes;
    std::erase_if(cases, [&](const Case& each) {
      const fs::path path = workspace_.path_of(each.rewrite.name);
      const Stamp stamp = stamp_of(path);
      if ((stamp.mode != 0 && !stamp.is_file()) || is_below_a_file(path)) {
        say(fmt::format("Stet cannot put this back, since something else now has its place:\n{}",
                        listed_breaches({each})),
            "Tell the user.", "");
        return true;
      }
      const std::vector<Step*>& steps = steps_[each.rewrite.name];
      writes.push_back({path, each.rewrite.after, each.judgement.repaired});
      if (const unsigned mode = steps.front()->before.mode; is_regular_mode(mode))
        writes.back().mode = FileMode{mode & 07777U};
      owners[each.rewrite.name] = desk_.ledger.likeliest_maker(*steps.back())->session;
      return false;
    });
    if (writes.empty()) return owners;
    const std::string what = fmt::format(
        "locked text in {}", cases.size() == 1 ? cases.front().rewrite.name : counted(cases.size(), "file"));
    const auto id = landing::put_back(desk_.services, what, std::move(writes));
    if (id) {
      std::vector<std::string> with_more;
      for (const Case& each : cases) {
        if (each.judgement.takes_more) with_more.push_back(each.rewrite.name);
      }
      std::string more = with_more.empty()
                             ? ""
                             : fmt::format("Other changes in {} could not stand without that, and may have gone too.\n",
                                           shortened(join(with_more, ", "), 300));
      if (git_.head != turn_.git.head) more += "If this call made a commit, that may still have the change.\n";
      more += stash_advice(cases);
      say(fmt::format("Stet put back locked text that a call had changed:\n{}{}", listed_breaches(cases), more),
          "The rest of your work stands. Read the file again before you edit it. Do not make this change another way: "
          "ask the user, who alone can lift a lock.",
          fmt::format("What you type while a call runs looks like the agent's. `stet undo {}` brings the change back.",
                      *id));
      return owners;
    }
    if (id.error().kind == ErrorKind::Stale && when_ == Repair::WhenSettled) {
      for (const Case& each : cases) steps_.erase(each.rewrite.name);
    } else {
      say(fmt::format("Stet could not put back locked text, as {}:\n{}", id.error().message, listed_breaches(cases)),
          "Take your change there back, and tell the user.", id.error().hint);
    }
    return std::map<std::string, std::string>();
  }

  /// The locks cannot wait in a stash, since nothing would hold until it came back. But git will not pop over them.
  [[nodiscard]] std::string stash_advice(const std::vector<Case>& cases) const {
    const auto is_stashed = [&](const Case& each) {
      if (each.rewrite.after || git_.folder.empty()) return false;
      const auto untracked = desk_.versions.repository()->read_at("refs/stash^3", {each.rewrite.name});
      return untracked && untracked->front() == each.rewrite.before;
    };
    if (std::ranges::none_of(cases | std::views::take(kMostLines), is_stashed)) return "";
    return "The latest stash has these untracked files too, so `git stash pop` will fail with \"already exists\" for "
           "them "
           "and keep the stash. That loses nothing. Check that all else is back before `git stash drop`.\n";
  }

  /// Each agent that may have done it is told.
  void say(const std::string& facts, std::string_view to_agent, std::string_view to_user) {
    for (Turn& turn : desk_.ledger.turns) {
      const auto may_have = [&](const Call& call) {
        return std::ranges::any_of(
            steps_, [&](const auto& file) { return call.is_open && call.may_cover(*file.second.back()); });
      };
      if (&turn == &turn_ || std::ranges::any_of(turn.calls, may_have))
        turn.untold += fmt::format("{}{}\n", facts, to_agent);
    }
    for_user_ += fmt::format("{}{}\n", facts, to_user);
  }

  Desk& desk_;
  const workspace::Workspace& workspace_;
  Turn& turn_;
  const GitState& git_;
  Repair when_;
  StepsByFile steps_;  ///< Those that it will claim.
  std::string for_user_;
};

}  // namespace

Result<std::string> repair(Desk& desk, Turn& turn, const GitState& git, Repair when) {
  return Repairer(desk, turn, git, when).run();
}

History history_of(Desk& desk, const Turn& turn) {
  if (turn.git.folder.empty()) return {};
  History history{desk.versions.repository(), turn.git.head, turn.git.head, {}, turn.git.folder};
  const std::string tips = desk.versions.content_of({turn.tips, kRegularMode}).value_or("").value_or("");
  for (const std::string_view tip : split(tips, '\n')) {
    if (!tip.empty()) history.tips.emplace_back(tip);
  }
  return history.repository != nullptr ? history : History();
}

std::string listed_breaches(const std::vector<Case>& cases) {
  std::vector<std::string> lines;
  for (const Case& each : cases) {
    for (const landing::Breach& breach : each.judgement.breaches) {
      const std::string& name = each.rewrite.name;
      lines.push_back(fmt::format("- {}{}\n", breach.reason.starts_with(name + ' ') ? "" : name + ": ",
                                  shortened(breach.reason, 400)));
    }
  }
  if (const std::size_t count = lines.size(); count > kMostLines) {
    lines.resize(kMostLines);
    lines.push_back(fmt::format("- and {} more\n", count - kMostLines));
  }
  return join(lines, "");
}

}  // namespace stet::watch
