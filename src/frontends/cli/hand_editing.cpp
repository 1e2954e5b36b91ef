#include "frontends/cli/hand_editing.h"

#include <fmt/format.h>

#include "core/text/lines.h"
#include "infra/store/store.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"
#include "infra/system/process.h"

namespace stet::cli {
namespace {

Result<std::string> through_editor(const fs::path& path, std::string_view text) {
  const std::string editor = environment_variable("VISUAL").value_or(environment_variable("EDITOR").value_or("vi"));
  STET_TRY(replace_file(path, text, FileMode{.bits = 0600}, Sync::No));
  if (const int code = STET_TRY(run_on_terminal(editor, path)); code != 0) {
    return fail(ErrorKind::Usage, fmt::format("{} exited with {}, so the change is as it was", editor, code),
                "EDITOR names the editor to use.");
  }
  return read_text(path);
}

}  // namespace

bool can_edit_by_hand(const landing::Change& change) {
  return change.splices.splices().size() == 1 &&
         (change.kind == landing::Change::Kind::Text || change.kind == landing::Change::Kind::Create);
}

Result<> edit_by_hand(const Services& services, landing::Proposal& proposal, std::size_t index) {
  landing::Change& change = proposal.changes[index];
  const Snapshot& base = proposal.bases[change.file];
  const auto [span, proposed] = change.splices.splices().front();
  const std::string_view shown = proposed.empty() ? span.in(base.text) : proposed;
  // Under the file's own name, the editor knows the language.
  const fs::path folder = STET_TRY(services.store.folder()) / ("editing-" + random_hex(8));
  const auto saved = through_editor(folder / fs::path(base.name).filename(), shown);
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  if (!saved) return std::unexpected(saved.error());

  // Editors differ over the last line break, which joins these lines to the next.
  std::string text(without_ending(*saved));
  if (!saved->empty()) text += ending_of(shown);
  change.splices = ChangeSet(Splice{span, with_endings(text, ending_near(base.text, span.begin))});
  proposal.locks_revision.reset();
  return {};
}

}  // namespace stet::cli
