#include "frontends/lsp/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/strings.h"
#include "infra/model/models.h"
#include "jobs/edit/edit.h"
#include "jobs/gadfly/gadfly.h"
#include "jobs/landing/landing.h"
#include "jobs/review/review.h"

namespace stet::lsp {
namespace {

constexpr int kContentModified = -32801;
constexpr int kRequestFailed = -32803;

struct Call {
  Buffers& buffers;
  const Document& document;
  const json::value& argument;
  const Run& run;
  std::optional<Span> selection;  ///< All that may change, in `document`.

  [[nodiscard]] const Services& services() const { return *document.services; }
  void tell(MessageType type, const std::string& message) const { lsp::tell(buffers.connection, type, message); }

  [[nodiscard]] Result<std::string> text(std::string_view key) const {
    if (auto value = string_field(argument, key); value && !value->empty()) return *std::move(value);
    return fail(ErrorKind::Usage, "the command's argument needs `" + std::string(key) + "`");
  }
};

std::unexpected<Error> buffer_moved_on() {
  return fail(ErrorKind::Stale, "the buffer has changed meanwhile, so nothing was applied",
              "Ask for the action again.");
}

Result<> apply_in_editor(const Call& call, const Document& buffer, const std::vector<landing::FileOutcome>& outcomes,
                         std::string_view label) {
  if (outcomes.empty()) return fail(ErrorKind::Refused, "there is nothing to change");
  const landing::FileOutcome& outcome = outcomes.front();
  if (outcomes.size() > 1 || outcome.before->text != buffer.note.text || !outcome.after.exists ||
      outcome.after.name != buffer.note.name) {
    return fail(ErrorKind::Refused, "the change reaches beyond this buffer's text", "Make it with `stet edit`.");
  }
  if (call.selection) {
    // Landing compares two texts, and so cannot tell which of two twins was deleted. The keystrokes can.
    const auto selection = buffer.place_of(*call.selection, call.document);
    if (!selection || !edit::stays_in_selection(outcome.changes, buffer.note.text, *selection))
      return buffer_moved_on();
  }
  const auto latest = call.buffers.find(buffer.uri);
  if (!latest || latest->version != buffer.version || latest->note != buffer.note) return buffer_moved_on();
  const json::object params{{"label", label},
                            {"edit", workspace_edit(buffer, outcome.changes, call.buffers.settings.client)}};
  const frontend::rpc::Reply reply = call.buffers.connection.request("workspace/applyEdit", params, call.run.stop);
  if (reply && bool_field(*reply, "applied") == true) return {};
  return fail(ErrorKind::Refused, "the editor did not apply the change",
              reply ? string_field(*reply, "failureReason").value_or("") : reply.error().message);
}

/// "held back 2 changes: it is outside the selection (line 7); Queue is locked by .stetlocks:1 (line 12)"
std::string held_back_in(const landing::Proposal& proposal) {
  constexpr std::size_t kMostReasons = 3;
  const landing::Accepted held = proposal.held_back();
  std::vector<std::string> reasons;
  for (const std::size_t index : held) {
    if (reasons.size() == kMostReasons) {
      reasons.emplace_back("and more");
      break;
    }
    const landing::Change& change = proposal.changes[index];
    const LineIndex lines(proposal.bases[change.file].text);
    reasons.push_back(change.splices.empty() ? change.reason
                                             : fmt::format("{} (line {})", change.reason,
                                                           lines.line_of(change.splices.splices().front().span.begin)));
  }
  return fmt::format("held back {}: {}", counted(held.size(), "change"), join(reasons, "; "));
}

std::unexpected<Error> refusal_in(const landing::Proposal& proposal, const std::string& lead = "") {
  const patch::Refusal& refusal = proposal.refusals.front();
  if (refusal.code == patch::RefusalCode::Stale) return buffer_moved_on();
  return fail(ErrorKind::Refused, lead + refusal.message, patch::way_out(refusal, patch::Audience::Requester));
}

std::unexpected<Error> all_held_back(const landing::Proposal& proposal) {
  return fail(ErrorKind::Refused, "nothing was changed. Stet " + held_back_in(proposal));
}

/// Sends the changes inside the fence to the editor, for the buffer as it is now.
Result<> send_to_editor(const Call& call, landing::Proposal proposal, std::string_view label) {
  if (proposal.refused()) return refusal_in(proposal);
  const std::size_t held = proposal.held_back().size();
  if (held > 0) call.tell(MessageType::Warning, held_back_in(proposal));
  landing::Accepted accepted = proposal.allowed();
  if (accepted.empty())
    return fail(ErrorKind::Refused, held > 0 ? "nothing was changed" : "there is nothing to change");
  const auto open_buffer = [&](const landing::Proposal& made) -> Result<landing::Destination> {
    const auto buffer = call.buffers.find(call.document.uri);
    if (!buffer) return buffer_moved_on();
    landing::Destination editor{made.bases};
    std::ranges::replace(editor.current, call.document.note, buffer->note);
    editor.write = [&, buffer](const landing::Proposal& now, const landing::Accepted& chosen) -> Result<std::string> {
      STET_TRY(apply_in_editor(call, *buffer, landing::outcomes_of(now, chosen), label));
      return "";
    };
    return editor;
  };
  const auto landed = STET_TRY(landing::land(call.services(), std::move(proposal), std::move(accepted), open_buffer));
  if (!landed.needs_approval) return {};
  if (landed.proposal.refused()) return refusal_in(landed.proposal, "nothing was changed: ");
  return landed.proposal.held_back().size() > held ? all_held_back(landed.proposal) : buffer_moved_on();
}

/// The changes, or else the model's answer or its questions.
Result<> deliver(const Call& call, edit::Outcome outcome, std::string_view label) {
  for (const std::string& gap : outcome.unfinished) call.tell(MessageType::Warning, "not finished: " + gap);
  const bool has_nothing = outcome.proposal && !outcome.proposal->refused() && outcome.proposal->changes.empty();
  if (has_nothing && outcome.answer.empty()) outcome.answer = "There is nothing to change.";
  if (outcome.proposal && !has_nothing) return send_to_editor(call, *std::move(outcome.proposal), label);
  call.tell(MessageType::Info, outcome.plan.actionable() ? outcome.answer : join(outcome.plan.questions, " "));
  return {};
}

Result<> dismiss_annotation(const Call& call) {
  gadfly::Dismissal dismissal;
  dismissal.note = call.document.note.name;
  dismissal.id = STET_TRY(call.text("id"));
  dismissal.rule_id = STET_TRY(call.text("ruleId"));
  dismissal.quote = STET_TRY(call.text("quote"));
  STET_TRY(gadfly::dismiss(call.services(), dismissal));
  call.buffers.refresh_all();
  return {};
}

Result<> mute_rule(const Call& call) {
  STET_TRY(gadfly::mute(call.services(), STET_TRY(call.text("ruleId"))));
  call.buffers.refresh_all();
  return {};
}

template <review::Verdict Given>
Result<> judge_finding(const Call& call) {
  const std::string why = string_field(call.argument, "why").value_or("");
  STET_TRY(review::give_feedback(call.services(), STET_TRY(call.text("id")), Given, why));
  call.buffers.refresh_all();
  return {};
}

Result<> apply_fix(const Call& call) {
  const Services& services = call.services();
  const review::Finding finding = STET_TRY(review::past_finding(services, STET_TRY(call.text("id"))));
  if (finding.file != call.document.note.name) return fail(ErrorKind::Usage, "that finding is about " + finding.file);
  return send_to_editor(call, STET_TRY(review::propose_fix(services, finding, call.document.note)), "Apply review fix");
}

Result<> carry_out_directive(const Call& call) {
  const auto line = integer_field(call.argument, "line");
  if (!line || *line < 0) return fail(ErrorKind::Usage, "the command's argument needs `line`");
  // In any other version, that line may hold another directive.
  if (integer_field(call.argument, "version") != call.document.version) return buffer_moved_on();
  edit::Request request;
  request.files = {call.document.note};
  request.on_disk = true;
  request.directive_line = static_cast<std::size_t>(*line) + 1;
  return deliver(call, STET_TRY(edit::plan_and_generate(call.services(), std::move(request), call.run)),
                 "Carry out directive");
}

Result<Span> selection_in(const Call& call) {
  // In any other version, that range may hold other text.
  if (integer_field(call.argument, "version") != call.document.version) return buffer_moved_on();
  const Positions positions(call.document.note.text, call.buffers.settings.client.encoding);
  const auto selection = positions.span_of(field(call.argument, "range"));
  if (selection && !selection->empty()) return *selection;
  return fail(ErrorKind::Usage, "nothing is selected", "Select the text that may change, and ask again.");
}

/// So that no model is paid for a change that cannot land.
Result<> check_not_locked(const Call& call, Span selection) {
  for (const LockedSpan& lock : STET_TRY(locked_spans(call.document))) {
    if (lock.kind == fence::LockKind::Keep && lock.span.contains(selection))
      return fail(ErrorKind::Refused, lock.why, "Unlock it first, or change it yourself.");
  }
  return {};
}

Result<> edit_selection(const Call& call) {
  const Span selection = STET_TRY(selection_in(call));
  edit::Request request{.message = std::string(trim(STET_TRY(call.text("request")))), .files = {call.document.note}};
  if (request.message.empty()) return fail(ErrorKind::Usage, "the command's argument needs `request`");
  if (edit::classify(request.message, false) != edit::RequestType::Question)
    STET_TRY(check_not_locked(call, selection));
  request.on_disk = request.files_are_final = true;
  // No line has this number, so a directive that was left in the text does not take the request over.
  request.directive_line = 0;
  edit::open_selection(request, selection);
  edit::Outcome outcome = STET_TRY(edit::plan_and_generate(call.services(), std::move(request), call.run));
  if (const auto& proposal = outcome.proposal; proposal && !proposal->refused() && !proposal->changes.empty()) {
    if (proposal->allowed().empty()) return all_held_back(*proposal);
    for (const std::string& notice : proposal->notices) call.tell(MessageType::Warning, notice);
  }
  Call confined = call;
  confined.selection = selection;
  return deliver(confined, std::move(outcome), "Edit the selection");
}

struct EditorCommand {
  std::string_view name;
  Result<> (*run)(const Call&);
};
constexpr std::array<EditorCommand, 7> kEditorCommands = {{{kDismiss, dismiss_annotation},
                                                           {kMute, mute_rule},
                                                           {kAccept, judge_finding<review::Verdict::Accepted>},
                                                           {kReject, judge_finding<review::Verdict::Rejected>},
                                                           {kApplyFix, apply_fix},
                                                           {kCarryOut, carry_out_directive},
                                                           {kEditSelection, edit_selection}}};

}  // namespace

json::array command_names() {
  return json_array(kEditorCommands, [](const EditorCommand& command) { return command.name; });
}

frontend::rpc::Answer execute_command(Buffers& buffers, const json::value& params) {
  namespace rpc = frontend::rpc;
  const std::string name = string_field(params, "command").value_or("");
  const auto* command = std::ranges::find(kEditorCommands, name, &EditorCommand::name);
  if (command == kEditorCommands.end()) return rpc::failure(rpc::kInvalidParams, "there is no command '" + name + "'");
  const json::array& arguments = array_field(params, "arguments");
  const json::value argument = arguments.empty() ? json::value() : arguments.front();
  auto found = buffers.find(string_field(argument, "uri").value_or(""));
  if (!found) return rpc::failure(rpc::kInvalidParams, "the command's argument needs the `uri` of an open document");

  return rpc::Task([&buffers, command, argument, document = *std::move(found)](std::stop_token stop) -> rpc::Reply {
    const Result<> done = command->run({buffers, document, argument, buffers.run_until(document, std::move(stop))});
    if (done) return json::value();
    const ErrorKind kind = done.error().kind;
    std::string message = one_line_of(done.error());
    if (kind == ErrorKind::Config && document.services->models.main() == nullptr)
      message += " Once a model is set, restart Stet in the editor.";
    if (kind == ErrorKind::Cancelled) return rpc::failure(rpc::kCancelled, message);
    if (kind == ErrorKind::Usage) return rpc::failure(rpc::kInvalidParams, message);
    if (kind != ErrorKind::Stale) return rpc::failure(kRequestFailed, message);
    // Editors keep quiet about this code.
    tell(buffers.connection, MessageType::Warning, message);
    return rpc::failure(kContentModified, message);
  });
}

}  // namespace stet::lsp
