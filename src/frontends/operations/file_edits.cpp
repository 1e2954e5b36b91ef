// An agent's edits to files. All go the one way: propose, then commit.
#include <fmt/format.h>

#include <array>
#include <map>
#include <set>
#include <utility>

#include "core/base/strings.h"
#include "core/reply/section_calls.h"
#include "core/text/lines.h"
#include "frontends/operations/history.h"
#include "frontends/operations/operations.h"
#include "frontends/operations/proposals.h"
#include "infra/workspace/workspace.h"

namespace stet::operations {
namespace {

using Revisions = std::map<std::string, std::string>;

struct WriteOptions {
  bool dry_run = false;
  bool check = true;
  static constexpr auto kFields =
      std::to_array<FieldNote>({{"dry_run", "Preview only"}, {"check", "false skips the syntax check"}});
};
BOOST_DESCRIBE_STRUCT(WriteOptions, (), (dry_run, check))

struct OneFileWrite : FilePath, WriteOptions {
  std::string revision;
  static constexpr auto kFields =
      notes_after<FilePath, WriteOptions>({{"revision", "From read; refuses if the file changed since"}});

  [[nodiscard]] Revisions revisions() const { return revision.empty() ? Revisions() : Revisions{{path, revision}}; }
};
BOOST_DESCRIBE_STRUCT(OneFileWrite, (FilePath, WriteOptions), (revision))

struct Written : ProposalSummary {
  std::optional<Revisions> revisions;
  std::string content;  ///< The filesystem server's clients find the diff under this name.
  static constexpr auto kFields = std::to_array({omitted_if_empty("revisions")});

  [[nodiscard]] std::string as_text() const { return content; }
};
BOOST_DESCRIBE_STRUCT(Written, (ProposalSummary), (revisions, content))

/// The files that have a revision, if they are all still at it.
Result<std::vector<Snapshot>> files_as_read(const Services& services, const Revisions& revisions) {
  std::vector<Snapshot> files;
  for (const auto& [path, revision] : revisions) {
    files.push_back(STET_TRY(services.workspace.read(path)));
    if (files.back().revision() == revision) continue;
    return fail(ErrorKind::Stale,
                fmt::format("{} has changed since revision {}, so nothing was written", path, revision),
                "Read it again, and edit what it says now.");
  }
  return files;
}

/// Its advice names an argument that the tools have, in place of a flag.
patch::Refusal for_agent(patch::Refusal refusal) {
  constexpr auto kArguments = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"--no-check", "check: false"}, {"--file", "`path`"}, {"set replace_all", "set replaceAll"}});
  for (const auto& [flag, argument] : kArguments) refusal.hint = replace_all(refusal.hint, flag, argument);
  if (!refusal.readings.empty())
    refusal.hint += " Or send the same reply with the right reading's number in `readings`.";
  return refusal;
}

Result<> check_landable(const landing::Proposal& proposal) {
  if (proposal.refused()) return fail(ErrorKind::Refused, patch::explain(list_of(proposal.refusals, for_agent)));
  const landing::Accepted held = proposal.held_back();
  if (held.empty()) return {};
  std::set<std::string> reasons;
  for (const std::size_t index : held) reasons.insert(proposal.changes[index].reason);
  return fail(ErrorKind::NeedsUser,
              fmt::format("Nothing was written, because these changes are held back ({}):\n{}", join(reasons, "; "),
                          fenced_diff(landing::diff_of(proposal, held))),
              "Send the edit again without them, or ask the user to allow them.");
}

Written written_of(const landing::Landed& landed, bool dry_run) {
  const ProposalReport report = report_of(landed.proposal, landed.accepted, landed.change_id);
  Written written{report};
  written.content = report.diff.empty() ? "The edits change nothing.\n" : fenced_diff(report.diff);
  for (const std::string& notice : report.notices) written.content += notice + '\n';
  if (dry_run) written.content += "Dry run: nothing was written.\n";
  if (landed.change_id.empty()) return written;
  written.content += fmt::format("Written. changeId: {}\n", landed.change_id);
  Revisions& revisions = written.revisions.emplace();
  for (const landing::FileOutcome& file : landing::outcomes_of(landed.proposal, landed.accepted)) {
    if (!file.after.exists) continue;
    const std::string revision = revision_after(*file.before, file.changes);
    revisions[file.after.name] = revision;
    written.content += fmt::format("{} is at revision {}\n", file.after.name, revision);
  }
  return written;
}

/// `intent` has the edits, and its `default_file` as the agent spelled it.
Outcome<Written> land_for_agent(const Operation& operation, landing::Intent intent, const WriteOptions& options,
                                const Revisions& revisions, const Call& call) {
  const Services& services = call.services;
  if (!intent.default_file.empty()) intent.default_file = STET_TRY(services.workspace.confine(intent.default_file));
  for (patch::Edit& edit : intent.edits) edit.file = intent.default_file;
  intent.keep_anywhere = call.agent->keep;
  intent.locked = call.agent->keep;
  intent.check = options.check;
  const patch::Reader read = landing::workspace_reader(services, STET_TRY(files_as_read(services, revisions)));
  landing::Proposal proposal = STET_TRY(landing::propose(services, std::move(intent), read));
  STET_TRY(check_landable(proposal));
  landing::Accepted accepted = proposal.allowed();
  if (options.dry_run) return written_of({{}, std::move(proposal), std::move(accepted)}, true);
  STET_TRY(call.start().check());
  const std::string summary =
      proposal.explanation.empty() ? fmt::format("{} by MCP", operation.name) : proposal.explanation;
  const auto reconsider = [&](const landing::Proposal& now) -> Result<std::optional<landing::Accepted>> {
    STET_TRY(files_as_read(services, revisions));
    STET_TRY(check_landable(now));
    return now.allowed();
  };
  const auto landed =
      STET_TRY(landing::commit(services, std::move(proposal), std::move(accepted), summary, reconsider));
  STET_TRY(check_landable(landed.proposal));
  call.agent->changes.insert(landed.change_id);
  return written_of(landed, false);
}

struct Replacement {
  std::string old_text;
  std::string new_text;
  Loose<bool> replace_all;
  static constexpr auto kFields = std::to_array({required("old_text"), required("new_text")});
};
BOOST_DESCRIBE_STRUCT(Replacement, (), (old_text, new_text, replace_all))

struct EditFileRequest : OneFileWrite {
  std::vector<Replacement> edits;
  static constexpr auto kFields = notes_after<OneFileWrite>({required("edits")});
};
BOOST_DESCRIBE_STRUCT(EditFileRequest, (OneFileWrite), (edits))

patch::Edit pair_edit_of(const Replacement& replacement) {
  return {.action = patch::PairEdit{.old_text = with_endings(replacement.old_text, "\n"),
                                    .new_text = with_endings(replacement.new_text, "\n"),
                                    .substring = true,
                                    .hints = {.every_fit = replacement.replace_all.value}}};
}

Outcome<Written> edit_file(const EditFileRequest& request, const Call& call) {
  if (request.edits.empty()) return call.wrong("edits", "an array of one or more objects");
  landing::Intent intent{.edits = list_of(request.edits, pair_edit_of), .default_file = request.path};
  return land_for_agent(kEditFile, std::move(intent), request, request.revisions(), call);
}

struct ApplyToFilesRequest : Fenced, WriteOptions {
  std::string reply;
  std::string path;
  Revisions revisions;
  std::vector<std::size_t> readings;
  static constexpr auto kFields = notes_after<Fenced, WriteOptions>({
      required("reply"),
      {"path", "For edits that name no file"},
      {"revisions", "Path to revision, from read"},
      {"readings", "Chosen from a refusal"},
  });
};
BOOST_DESCRIBE_STRUCT(ApplyToFilesRequest, (Fenced, WriteOptions), (reply, path, revisions, readings))

Outcome<Written> apply_to_files(const ApplyToFilesRequest& request, const Call& call) {
  landing::Intent intent{.reply = request.reply,
                         .default_file = request.path,
                         .only = request.only,
                         .keep = request.keep,
                         .readings = request.readings};
  return land_for_agent(kApplyToFiles, std::move(intent), request, request.revisions, call);
}

enum class SectionAction {
  UpdateSection,
  ReplaceSection,
  AppendSection,
  AddSection,
  DeleteSection,
  RenameSection,
  MoveSection,
};
BOOST_DESCRIBE_ENUM(SectionAction, UpdateSection, ReplaceSection, AppendSection, AddSection, DeleteSection,
                    RenameSection, MoveSection)

struct EditSectionRequest : OneFileWrite {
  SectionAction action = SectionAction::UpdateSection;
  std::string section_header;
  std::optional<std::string> content;
  std::string find_text;
  std::optional<std::string> replace_text;
  std::optional<std::string> new_header;
  std::string insert_after;
  static constexpr auto kFields = notes_after<OneFileWrite>({
      required("action"),
      in_snake_case(required("section_header", "'## Title' or 'Parent > Child'")),
      in_snake_case({"find_text"}),
      in_snake_case({"replace_text"}),
      in_snake_case({"new_header"}),
      in_snake_case({"insert_after"}),
  });
};
BOOST_DESCRIBE_STRUCT(EditSectionRequest, (OneFileWrite),
                      (action, section_header, content, find_text, replace_text, new_header, insert_after))

Result<patch::SectionTool> section_tool_of(const EditSectionRequest& request) {
  json::object call{{"action", name_of(request.action)},
                    {"section_header", request.section_header},
                    {"find_text", request.find_text},
                    {"insert_after", request.insert_after}};
  call["content"] = json_or_null(request.content);
  call["replace_text"] = json_or_null(request.replace_text);
  call["new_header"] = json_or_null(request.new_header);
  auto tool = reply::read_section_tool(call);
  if (tool) return std::move(*tool);
  tool.error().index = 1;
  tool.error().file = request.path;
  // This tool has one name for a section's text.
  for (std::string* words : {&tool.error().message, &tool.error().hint})
    *words = replace_all(*words, "new_content", "content");
  return fail(ErrorKind::Refused, patch::explain({tool.error()}));
}

Outcome<Written> edit_section(const EditSectionRequest& request, const Call& call) {
  landing::Intent intent{.default_file = request.path};
  intent.edits.emplace_back().action = STET_TRY(section_tool_of(request));
  return land_for_agent(kEditSection, std::move(intent), request, request.revisions(), call);
}

}  // namespace

const Operation kEditFile = declare<edit_file>(
    "edit_file", Effect::Writes,
    "Replace text in a file and get a diff. Each oldText must fit one place; drift in indentation, line ends or "
    "typography is forgiven. Edits apply in order, all or none. A refusal shows the real lines.");
const Operation kApplyToFiles = declare<apply_to_files>(
    "apply", Effect::Writes,
    "Edit, create, delete or rename several files, all or none. reply may hold SEARCH/REPLACE blocks, a unified "
    "diff, *** Begin Patch, or a file name above a code fence with '... existing code ...' comments.");
const Operation kEditSection = declare<edit_section>(
    "edit_section", Effect::Writes,
    "Edit a document's section by its heading, without quoting it. update takes find_text and replace_text; "
    "replace, append and add take content; rename takes new_header; add and move take insert_after.");

}  // namespace stet::operations
