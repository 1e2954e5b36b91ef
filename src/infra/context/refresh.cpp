#include "infra/context/refresh.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "core/base/glob.h"
#include "core/base/hash.h"
#include "core/base/strings.h"
#include "core/text/notebook/cell_text.h"
#include "infra/config/config.h"
#include "infra/context/searched.h"
#include "infra/system/declared_encoding.h"
#include "infra/system/environment.h"
#include "infra/system/file_status.h"
#include "infra/system/files.h"
#include "infra/workspace/listing.h"

namespace stet::context {
namespace {

constexpr std::size_t kFilesPerTransaction = 200;

/// A relative glob may come from a cloned stet.yaml, so among ignored files it reaches only documents and packages.
bool is_reference_material(const std::string& name) {
  const outline::Language& language = outline::language_of(name);
  return (language.is_prose() && !language.traits.is_plain_text) || ("/" + name).contains("/node_modules/");
}

void add_knowledge(const workspace::Workspace& workspace, std::string glob, std::set<std::string>& names,
                   const Run& run) {
  if (glob.starts_with("~/")) glob.replace(0, 1, environment_variable("HOME").value_or("~"));
  const bool leaves_root = glob.starts_with('/') || glob.starts_with("../");
  const std::size_t wild = glob.find_first_of("*?[{");
  const std::string fixed = wild == std::string::npos ? glob : glob.substr(0, glob.rfind('/', wild) + 1);
  const std::string pattern = wild == std::string::npos ? "**" : (fixed.empty() ? "" : "/") + glob.substr(fixed.size());
  const fs::path base = workspace.path_of(fixed);

  bool any = false;
  const auto add = [&](const fs::path& path) {
    const auto name =
        leaves_root ? Result<std::string>(workspace.name_of_typed(path.string())) : workspace.confine(path.string());
    if (!name || workspace::may_hold_secrets(*name)) return;
    if (leaves_root || is_reference_material(*name)) names.insert(*name);
    any = any || names.contains(*name);
  };
  std::error_code error;
  if (fs::is_regular_file(base, error)) add(base);
  const bool may_enter =
      leaves_root || fixed.empty() || fs::equivalent(base, workspace.root(), error) || workspace.confine(fixed);
  fs::recursive_directory_iterator entry;
  if (may_enter) entry = {base, fs::directory_options::skip_permission_denied, error};
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string base_name = entry->path().filename().string();
    if (base_name == ".git" || (base_name == "node_modules" && !pattern.contains(base_name))) {
      entry.disable_recursion_pending();
    }
    std::error_code unreadable;
    if (entry->is_symlink(unreadable) || !entry->is_regular_file(unreadable)) continue;
    if (glob_matches(pattern, entry->path().lexically_relative(base).string())) add(entry->path());
  }
  if (!any) run.warn(fmt::format("the `knowledge` entry {} matches no file that may be indexed", glob));
}

Result<std::set<std::string>> searched_files(const Corpus& corpus, const Run& run) {
  std::set<std::string> names;
  for (std::string& name : STET_TRY(workspace::list_files(corpus.workspace))) {
    names.insert(names.end(), std::move(name));
  }
  for (const std::string& glob : corpus.config.knowledge) add_knowledge(corpus.workspace, glob, names, run);
  std::erase_if(names, [&](const std::string& name) { return !is_searched(corpus.config, name); });
  return names;
}

/// Empty for a file so new that it could change again within the same tick of the file system's clock.
std::string stamp_of(const fs::path& path) {
  constexpr std::int64_t kTickMs = 2000;
  constexpr std::int64_t kSecond = 1'000'000'000;
  const auto status = status_of(path);
  if (!status) return {};
  const bool has_fine_clock = status->changed_ns % kSecond != 0;
  const std::int64_t changed_ms = status->changed_ns / 1'000'000;
  if (now_ms() - changed_ms < (has_fine_clock ? kTickMs / 100 : kTickMs)) return {};
  return fmt::format("{} {} {}.{} {}", status->size, status->inode, status->modified_ns / kSecond,
                     status->modified_ns % kSecond, changed_ms);
}

/// Changes with what is said of encodings, by which the same bytes give other text.
std::string stamp_of_declarations(const workspace::Workspace& workspace, const std::set<std::string>& names) {
  std::string said = workspace.named_encoding() ? workspace.named_encoding()->name : "";
  for (const std::string& name : names) {
    if (!name.ends_with(".gitattributes") && !name.ends_with(".editorconfig")) continue;
    const std::string text = read_bytes(workspace.path_of(name), limits::kMiB).value_or("");
    if (text.contains("working-tree-encoding") || text.contains("charset")) said += name + text;
  }
  return said.empty() ? "" : ' ' + hash_hex(said);
}

struct StaleFile {
  std::string name;
  IndexedFile state;                         ///< Its new stamp, and the hash that the index has for it.
  std::optional<std::vector<Chunk>> chunks;  ///< Nothing if its text is still the same.
};

/// One that is binary, too large or unreadable gets no chunks, and is not read again until it changes.
void read_again(const workspace::Workspace& workspace, StaleFile& file) {
  const fs::path path = workspace.path_of(file.name);
  std::string bytes = read_bytes(path, most_searched_bytes(file.name)).value_or("");
  std::string text = snapshot_of_copy(path, std::move(bytes), workspace.named_encoding()).value_or(Snapshot()).text;
  if (text.size() > kLargestSearched) text.clear();
  std::string hash = hash_hex(text);
  if (hash == file.state.hash) return;
  file.state.hash = std::move(hash);
  hide_secrets(text);
  file.chunks = chunks_of(outline::language_of(file.name, text), file.name, text);
}

Result<> store_batch(Index& index, std::span<StaleFile> batch) {
  return index.transaction([&]() -> Result<> {
    for (StaleFile& file : batch) {
      // Another process may have indexed other text meanwhile, so a stamp is only ever stored with its hash.
      STET_TRY(file.chunks ? index.put(file.name, file.state, *file.chunks) : index.restamp(file.name, file.state));
      file.chunks.reset();
    }
    return {};
  });
}

}  // namespace

Result<> refresh_index(Index& index, const Corpus& corpus, const Run& run) {
  auto gone = STET_TRY(index.files());
  std::vector<StaleFile> stale;
  const std::set<std::string> names = STET_TRY(searched_files(corpus, run));
  const std::string declarations = stamp_of_declarations(corpus.workspace, names);
  for (const std::string& name : names) {
    const auto known = gone.extract(name);
    std::string stamp = stamp_of(corpus.workspace.path_of(name));
    // An older index has a notebook's JSON.
    if (!stamp.empty()) stamp += notebook::is_notebook_name(name) ? " cells" : declarations;
    if (known && !stamp.empty() && known.mapped().stamp == stamp) continue;
    stale.push_back({name, {std::move(stamp), known ? known.mapped().hash : ""}});
  }
  if (gone.empty() && stale.empty() && STET_TRY(index.is_built())) return {};

  STET_TRY(index.transaction([&]() -> Result<> {
    for (const auto& [name, state] : gone) STET_TRY(index.remove(name));
    return {};
  }));
  for (std::size_t done = 0; done < stale.size();) {
    const auto batch = std::span(stale).subspan(done, std::min(kFilesPerTransaction, stale.size() - done));
    for (StaleFile& file : batch) {
      STET_TRY(run.check());
      run.progress("index", "Indexing", done++, stale.size());
      read_again(corpus.workspace, file);
    }
    STET_TRY(store_batch(index, batch));
  }
  return index.settle(stale.size() >= kFilesPerTransaction);
}

}  // namespace stet::context
