// Each of these spells its arguments as a reply, so all go the one way: propose, then commit.
#include <fmt/format.h>

#include <map>

#include "core/base/strings.h"
#include "core/base/template.h"
#include "frontends/mcp/tool.h"
#include "frontends/shared/proposal_json.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/landing.h"

namespace stet::mcp {
namespace {

std::string fenced_diff(std::string_view diff) { return fenced(shortened(diff, kMostTextBytes), "diff") + "\n\n"; }

/// The files that the call gives a revision for, if they are all still at it.
Result<std::vector<Snapshot>> files_as_read(const Call& call) {
  std::map<std::string, std::string> revisions;
  if (const json::object* several = field(call.arguments, "revisions").if_object()) {
    for (const auto& entry : *several) revisions[entry.key()] = entry.value().get_string();
  }
  if (!call.text("revision").empty()) revisions[call.text("path")] = call.text("revision");
  std::vector<Snapshot> files;
  for (const auto& [path, revision] : revisions) {
    files.push_back(STET_TRY(call.services.workspace.read(path)));
    if (files.back().revision() == revision) continue;
    return fail(ErrorKind::Stale,
                fmt::format("{} has changed since revision {}, so nothing was written", path, revision),
                "Read it again, and edit what it says now.");
  }
  return files;
}

Result<> check_landable(const landing::Proposal& proposal) {
  if (proposal.refused()) return fail(ErrorKind::Refused, patch::explain(proposal.refusals));
  const landing::Accepted held = proposal.held_back();
  if (held.empty()) return {};
  std::set<std::string> reasons;
  for (const std::size_t index : held) reasons.insert(proposal.changes[index].reason);
  return fail(ErrorKind::NeedsUser,
              fmt::format("Nothing was written, because these changes are held back ({}):\n{}", join(reasons, "; "),
                          fenced_diff(landing::diff_of(proposal, held))),
              "Send the edit again without them, or ask the user to allow them.");
}

Output report_landed(const landing::Landed& landed, bool dry_run) {
  Output output{.data = frontend::proposal_json(landed.proposal, landed.accepted, landed.change_id)};
  const std::string_view diff = output.data["diff"].get_string();
  output.text = diff.empty() ? "The edits change nothing.\n" : fenced_diff(diff);
  for (const std::string& notice : landed.proposal.notices) output.text += notice + '\n';
  if (dry_run) output.text += "Dry run: nothing was written.\n";
  if (!landed.change_id.empty()) {
    output.text += fmt::format("Written. changeId: {}\n", landed.change_id);
    json::object revisions;
    for (const landing::FileOutcome& file : landing::outcomes_of(landed.proposal, landed.accepted)) {
      if (!file.after.exists) continue;
      const std::string revision = file.after.revision();
      revisions[file.after.name] = revision;
      output.text += fmt::format("{} is at revision {}\n", file.after.name, revision);
    }
    output.data["revisions"] = std::move(revisions);
  }
  // The filesystem server's clients find the diff under this name.
  output.data["content"] = output.text;
  output.data.erase("diff");
  return output;
}

Result<Output> land_reply(const Call& call, std::string reply, std::string_view tool) {
  const std::string path = call.text("path");
  landing::Intent intent{.reply = std::move(reply),
                         .default_file = path.empty() ? "" : STET_TRY(call.services.workspace.confine(path)),
                         .only = strings_field(call.arguments, "only"),
                         .keep = strings_field(call.arguments, "keep"),
                         .keep_anywhere = call.rights.keep,
                         .locked = call.rights.keep,
                         .check = bool_field(call.arguments, "check").value_or(true)};
  const bool dry_run = bool_field(call.arguments, "dryRun").value_or(false);
  const patch::Reader read = landing::workspace_reader(call.services, STET_TRY(files_as_read(call)));
  landing::Proposal proposal = STET_TRY(landing::propose(call.services, std::move(intent), read));
  STET_TRY(check_landable(proposal));
  landing::Accepted accepted = proposal.allowed();
  if (dry_run) return report_landed({{}, std::move(proposal), std::move(accepted)}, true);
  STET_TRY(call.run.check());
  const std::string summary = proposal.explanation.empty() ? fmt::format("{} by MCP", tool) : proposal.explanation;
  const auto reconsider = [&](const landing::Proposal& now) -> Result<std::optional<landing::Accepted>> {
    STET_TRY(files_as_read(call));
    STET_TRY(check_landable(now));
    return now.allowed();
  };
  const auto landed =
      STET_TRY(landing::commit(call.services, std::move(proposal), std::move(accepted), summary, reconsider));
  STET_TRY(check_landable(landed.proposal));
  call.changes.insert(landed.change_id);
  return report_landed(landed, false);
}

Result<Output> run_edit_file(const Call& call) {
  const json::array pairs = json_array(array_field(call.arguments, "edits"), [](const json::value& edit) {
    json::object pair{{"oldText", field(edit, "oldText")}, {"newText", field(edit, "newText")}};
    if (bool_field(edit, "replaceAll").value_or(false)) pair["replaceAll"] = true;
    return pair;
  });
  return land_reply(call, write_json(pairs), "edit_file");
}

Result<Output> run_apply_reply(const Call& call) { return land_reply(call, call.text("reply"), "apply"); }

Result<Output> run_edit_section(const Call& call) {
  json::object tool = call.arguments.get_object();
  for (const char* own : {"path", "dryRun", "revision", "check"}) tool.erase(own);
  json::object reply;
  reply["doc_tools"].emplace_array().emplace_back(std::move(tool));
  return land_reply(call, write_json(reply), "edit_section");
}

Result<Output> run_undo(const Call& call) {
  const std::string id = call.text("changeId");
  // Another's change may lie inside what the user keeps.
  if (!call.rights.keep.empty() && !call.changes.contains(id)) {
    return fail(ErrorKind::Refused, "with --keep, this server undoes only the changes that it made",
                "Ask the user to run `stet undo`.");
  }
  const landing::Reverted reverted = STET_TRY(landing::undo(call.services, id));
  Output output{fenced_diff(reverted.diff) + fmt::format("Undid {}.\n", reverted.entry.id),
                frontend::reverted_json(reverted)};
  output.data["diff"] = shortened(reverted.diff, kMostTextBytes);
  return output;
}

}  // namespace

std::vector<Tool> writing_tools() {
  using enum Parameter::Type;
  const Parameter path{.name = "path", .required = true};
  const Parameter dry_run{"dryRun", Boolean, "Preview only"};
  const Parameter revision{"revision", String, "From read; refuses if the file changed since"};
  const Parameter check{"check", Boolean, "false skips the syntax check"};
  return {
      {"edit_file",
       Tool::Kind::Writes,
       "Replace text in a file and get a diff. Each oldText must fit one place; drift in indentation, line ends or "
       "typography is forgiven. Edits apply in order, all or none. A refusal shows the real lines.",
       {path, {.name = "edits", .type = Edits, .required = true}, dry_run, revision, check},
       run_edit_file},
      {"apply",
       Tool::Kind::Writes,
       "Edit, create, delete or rename several files, all or none. reply may hold SEARCH/REPLACE blocks, a unified "
       "diff, *** Begin Patch, or a file name above a code fence with '... existing code ...' comments.",
       {{.name = "reply", .required = true},
        {"path", String, "For edits that name no file"},
        {"only", Strings, "Blocks that may change"},
        {"keep", Strings, "Blocks that may not"},
        dry_run,
        {"revisions", StringMap, "Path to revision, from read"},
        check},
       run_apply_reply},
      {"edit_section",
       Tool::Kind::Writes,
       "Edit a Markdown section by its heading, without quoting it. update takes find_text and replace_text; "
       "replace, append and add take content; rename takes new_header; add and move take insert_after.",
       {path,
        {.name = "action",
         .required = true,
         .choices = {"update_section", "replace_section", "append_section", "add_section", "delete_section",
                     "rename_section", "move_section"}},
        {"section_header", String, "'## Title' or 'Parent > Child'", true},
        {"content"},
        {"find_text"},
        {"replace_text"},
        {"new_header"},
        {"insert_after"},
        dry_run,
        revision,
        check},
       run_edit_section},
      {"undo",
       Tool::Kind::Writes,
       "Take back one change of yours, keeping later edits.",
       {{"changeId", String, "From the edit's result", true}},
       run_undo},
  };
}

}  // namespace stet::mcp
