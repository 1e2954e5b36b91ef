#include "frontends/cli/conversation.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "frontends/cli/diff_view.h"
#include "frontends/cli/edit_steps.h"
#include "frontends/cli/line_editor.h"
#include "infra/workspace/workspace.h"

namespace stet::cli {
namespace {

class Conversation {
 public:
  Conversation(const frontend::Invocation& invocation, edit::Request setting)
      : invocation_(invocation), services_(invocation.services), setting_(std::move(setting)) {}

  Result<frontend::Exit> run() {
    LineEditor editor(edit::typed_lines(services_));
    STET_TRY(add_file(""));
    hint("Type a request or a question. /help lists the commands, and Ctrl-D leaves.");
    while (!is_over_) {
      invocation_.console.clear_status();
      const auto line = editor.read(pending_ ? "proposal> " : "stet> ");
      if (!line) invocation_.console.note("");
      const Result<> done = line ? take(*line) : quit("");
      STET_TRY(invocation_.run.check());
      if (!done) invocation_.console.error(done.error());
    }
    return frontend::Exit::Done;
  }

 private:
  struct Command {
    std::string_view name;
    std::string_view help;
    Result<> (Conversation::*run)(std::string_view argument);
  };
  static const std::array<Command, 7> kCommands;

  void hint(std::string_view text) const { invocation_.console.note(text, frontend::Style::Dim); }

  Result<> take(const std::string& line) {
    if (line.empty()) return pending_ ? settle_pending(Approval::Ask) : Result<>();
    edit::remember_typed_line(services_, line);
    const std::string_view word = std::string_view(line).substr(0, line.find_first_of(" \n"));
    // A request may begin with a path.
    if (!word.starts_with('/') || !std::ranges::all_of(word.substr(1), is_alnum)) return ask(line);
    const auto* command = std::ranges::find(kCommands, word, &Command::name);
    if (command == kCommands.end()) {
      return fail(ErrorKind::Usage, fmt::format("there is no command {}", word), "/help lists them.");
    }
    return (this->*command->run)(trim(std::string_view(line).substr(word.size())));
  }

  Result<> ask(const std::string& message) {
    edit::Request request = setting_;
    request.message = message;
    for (Snapshot& file : request.files) file = STET_TRY(services_.workspace.read_again(file));
    if (pending_) STET_TRY(edit::follow_up_on(*pending_->proposal, request));
    auto outcome = outcome_of(invocation_, request);
    if (!outcome) {
      setting_.history = edit::remember_failure(services_, request, outcome.error()).turns;
      return std::unexpected(outcome.error());
    }
    if (!*outcome) return {};
    setting_.history = edit::remember_exchange(services_, **outcome, edit::Fate::Drafted).turns;
    const auto& proposal = (*outcome)->proposal;
    const bool has_changes = proposal && !proposal->refused() && !proposal->changes.empty();
    if (has_changes) return offer(**std::move(outcome));
    STET_TRY(settle_outcome(invocation_, **outcome, Approval::DryRun));
    return keep_pending();
  }

  Result<> offer(edit::Outcome outcome) {
    if (!outcome.answer.empty()) invocation_.console.note(std::exchange(outcome.answer, {}));
    if (pending_) {
      const landing::Proposal& earlier = *pending_->proposal;
      auto stacked = STET_TRY(landing::stack(services_, earlier, earlier.allowed(), *outcome.proposal));
      if (stacked.refused()) return fail(ErrorKind::Refused, stacked.refusals.front().message, "The proposal stands.");
      outcome.proposal = std::move(stacked);
      outcome.plan.request.message = pending_->plan.request.message + "\n" + outcome.plan.request.message;
    }
    for (const std::string& notice : std::exchange(outcome.proposal->notices, {})) invocation_.run.notice(notice);
    for (const std::string& gap : std::exchange(outcome.unfinished, {})) invocation_.run.warn("not finished: " + gap);
    pending_ = std::move(outcome);
    const Approval approval = approval_for(invocation_);
    if (approval == Approval::Allowed || pending_->proposal->changes.empty()) return settle_pending(approval);
    STET_TRY(show_pending(""));
    hint("Enter goes through the changes, /write takes them all and /drop none. Or ask, or say what to alter.");
    // An Enter that was typed after a one-key answer must not start on changes that nobody has seen.
    invocation_.console.drop_typeahead();
    return keep_pending();
  }

  /// So that `stet apply --last` has it, however the conversation ends.
  Result<> keep_pending() const {
    if (!pending_) return {};
    return landing::keep_for_later(services_, *pending_->proposal, {}, summary_of(pending_->plan.request));
  }

  Result<> need_pending() const {
    if (pending_) return {};
    return fail(ErrorKind::Usage, "no proposal is waiting", "Type a request first.");
  }

  Result<> settle_pending(Approval approval) {
    STET_TRY(need_pending());
    if (invocation_.arguments.has("--dry-run")) {
      return fail(ErrorKind::Usage, "--dry-run writes nothing", "Leave, and run `stet apply --last`.");
    }
    const landing::Landed landed = STET_TRY(settle_outcome(invocation_, *pending_, approval)).landed;
    if (landed.change_id.empty() && !landed.proposal.changes.empty()) {
      hint("The proposal is still here: say what to alter, or /drop it.");
      return {};
    }
    tell_model(landed.accepted.size() < landed.proposal.changes.size() ? "I took only a part of that."
                                                                       : "I took that.");
    if (!landed.change_id.empty()) written_.push_back(landed.change_id);
    pending_.reset();
    return {};
  }

  void tell_model(std::string text) { setting_.history.push_back({true, std::move(text)}); }

  Result<> write_pending(std::string_view /*argument*/) { return settle_pending(Approval::Shown); }

  Result<> show_pending(std::string_view /*argument*/) {
    STET_TRY(need_pending());
    print_proposal(invocation_.console, *pending_->proposal, pending_->proposal->allowed());
    return {};
  }

  Result<> drop_pending(std::string_view /*argument*/) {
    STET_TRY(need_pending());
    pending_.reset();
    tell_model("I dropped that proposal, so none of it is in the files.");
    hint("Dropped. Nothing was written.");
    return landing::keep_for_later(services_, {}, {}, "");
  }

  Result<> undo(std::string_view /*argument*/) {
    if (pending_) return fail(ErrorKind::Usage, "a proposal is waiting", "/drop it or /write it first.");
    if (written_.empty()) {
      return fail(ErrorKind::Usage, "this conversation has no write left to undo", "`stet undo` reaches earlier ones.");
    }
    const auto [entry, diff, warnings] = STET_TRY(landing::undo(services_, written_.back()));
    written_.pop_back();
    print_diff(invocation_.console, diff);
    invocation_.console.note(fmt::format("Undid {}: {}", entry.id, entry.summary));
    for (const std::string& warning : warnings) invocation_.run.warn(warning);
    tell_model("I undid this: " + entry.summary);
    return {};
  }

  Result<> add_file(std::string_view path) {
    if (!path.empty()) STET_TRY(edit::add_argument(services_, services_.workspace.name_of_typed(path), setting_));
    std::vector<std::string> names;
    names.reserve(setting_.within.size() + setting_.files.size());
    for (const std::string& glob : setting_.within) names.push_back(glob.substr(glob.starts_with('/') ? 1 : 0));
    for (const Snapshot& file : setting_.files) names.push_back(file.name + (file.exists ? "" : " (new)"));
    invocation_.console.note(names.empty() ? "No file is named, so each request finds its own."
                                           : "Editing " + join(names, ", "));
    return {};
  }

  Result<> help(std::string_view /*argument*/) {
    for (const Command& command : kCommands) {
      invocation_.console.note(fmt::format("  {:<8}{}", command.name, command.help));
    }
    return {};
  }

  Result<> quit(std::string_view /*argument*/) {
    if (pending_) invocation_.console.note("The proposal was not written. `stet apply --last` writes it.");
    is_over_ = true;
    return {};
  }

  const frontend::Invocation& invocation_;
  const Services& services_;
  edit::Request setting_;
  std::optional<edit::Outcome> pending_;  ///< Its Proposal has every follow-up since the last write.
  std::vector<std::string> written_;      ///< Ids of changes, oldest first.
  bool is_over_ = false;
};

constexpr std::array<Conversation::Command, 7> Conversation::kCommands = {{
    {"/write", "Write all of the proposal that is inside the fence", &Conversation::write_pending},
    {"/diff", "Show the proposal again", &Conversation::show_pending},
    {"/drop", "Forget the proposal", &Conversation::drop_pending},
    {"/undo", "Take back the last write of this conversation", &Conversation::undo},
    {"/add", "Open the file that is named after it, and list those that are open", &Conversation::add_file},
    {"/help", "Show this", &Conversation::help},
    {"/quit", "Leave", &Conversation::quit},
}};

}  // namespace

Result<frontend::Exit> converse(const frontend::Invocation& invocation, edit::Request setting) {
  return Conversation(invocation, std::move(setting)).run();
}

}  // namespace stet::cli
