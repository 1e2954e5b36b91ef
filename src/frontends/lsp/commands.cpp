#include "frontends/lsp/commands.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/strings.h"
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
  const auto latest = call.buffers.find(buffer.uri);
  if (!latest || latest->version != buffer.version || latest->note != buffer.note) return buffer_moved_on();
  const json::object params{{"label", label},
                            {"edit", workspace_edit(buffer, outcome.changes, call.buffers.settings.client)}};
  const frontend::rpc::Reply reply = call.buffers.connection.request("workspace/applyEdit", params, call.run.stop);
  if (reply && bool_field(*reply, "applied") == true) return {};
  return fail(ErrorKind::Refused, "the editor did not apply the change",
              reply ? string_field(*reply, "failureReason").value_or("") : reply.error().message);
}

/// Sends the changes inside the fence to the editor, for the buffer as it is now.
Result<> send_to_editor(const Call& call, landing::Proposal proposal, std::string_view label) {
  if (proposal.refused()) {
    return fail(ErrorKind::Refused, proposal.refusals.front().message,
                patch::way_out(proposal.refusals.front(), patch::Audience::Requester));
  }
  if (const landing::Accepted held = proposal.held_back(); !held.empty()) {
    call.buffers.tell(MessageType::Warning,
                      "held back " + counted(held.size(), "change") + ": " + proposal.changes[*held.begin()].reason);
  }
  landing::Accepted accepted = proposal.allowed();
  if (accepted.empty()) return fail(ErrorKind::Refused, "there is nothing to change");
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
  const auto landed =
      STET_TRY(landing::land(call.buffers.services, std::move(proposal), std::move(accepted), open_buffer));
  if (landed.needs_approval) return buffer_moved_on();
  return {};
}

Result<> dismiss_annotation(const Call& call) {
  gadfly::Dismissal dismissal;
  dismissal.note = call.document.note.name;
  dismissal.id = STET_TRY(call.text("id"));
  dismissal.rule_id = STET_TRY(call.text("ruleId"));
  dismissal.quote = STET_TRY(call.text("quote"));
  STET_TRY(gadfly::dismiss(call.buffers.services, dismissal));
  call.buffers.refresh_all();
  return {};
}

Result<> mute_rule(const Call& call) {
  STET_TRY(gadfly::mute(call.buffers.services, STET_TRY(call.text("ruleId"))));
  call.buffers.refresh_all();
  return {};
}

template <review::Verdict Given>
Result<> judge_finding(const Call& call) {
  const std::string why = string_field(call.argument, "why").value_or("");
  STET_TRY(review::give_feedback(call.buffers.services, STET_TRY(call.text("id")), Given, why));
  call.buffers.refresh_all();
  return {};
}

Result<> apply_fix(const Call& call) {
  const Services& services = call.buffers.services;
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
  edit::Outcome outcome = STET_TRY(edit::plan_and_generate(call.buffers.services, std::move(request), call.run));
  for (const std::string& gap : outcome.unfinished) call.buffers.tell(MessageType::Warning, "not finished: " + gap);
  const bool has_nothing = outcome.proposal && !outcome.proposal->refused() && outcome.proposal->changes.empty();
  if (has_nothing && outcome.answer.empty()) outcome.answer = "There is nothing to change.";
  if (outcome.proposal && !has_nothing)
    return send_to_editor(call, *std::move(outcome.proposal), "Carry out directive");
  call.buffers.tell(MessageType::Info, outcome.plan.actionable() ? outcome.answer : join(outcome.plan.questions, " "));
  return {};
}

struct EditorCommand {
  std::string_view name;
  Result<> (*run)(const Call&);
};
constexpr std::array<EditorCommand, 6> kEditorCommands = {{{kDismiss, dismiss_annotation},
                                                           {kMute, mute_rule},
                                                           {kAccept, judge_finding<review::Verdict::Accepted>},
                                                           {kReject, judge_finding<review::Verdict::Rejected>},
                                                           {kApplyFix, apply_fix},
                                                           {kCarryOut, carry_out_directive}}};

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
    const Result<> done = command->run({buffers, document, argument, buffers.run_until(std::move(stop))});
    if (done) return json::value();
    const ErrorKind kind = done.error().kind;
    const std::string message = one_line_of(done.error());
    if (kind == ErrorKind::Cancelled) return rpc::failure(rpc::kCancelled, message);
    if (kind == ErrorKind::Usage) return rpc::failure(rpc::kInvalidParams, message);
    if (kind != ErrorKind::Stale) return rpc::failure(kRequestFailed, message);
    // Editors keep quiet about this code.
    buffers.tell(MessageType::Warning, message);
    return rpc::failure(kContentModified, message);
  });
}

}  // namespace stet::lsp
