#include "infra/workspace/listing.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "core/text/lines.h"
#include "infra/system/files.h"
#include "infra/system/process.h"
#include "infra/system/work_tree.h"

namespace stet::workspace {
namespace {

std::string_view base_name(std::string_view name) { return name.substr(name.rfind('/') + 1); }

bool lies_within(std::string_view name, std::string_view folder) {
  return folder.empty() || name == folder || (name.starts_with(folder) && name[folder.size()] == '/');
}

struct IgnoreRule {
  std::string folder;  ///< Of its .gitignore, with a final slash unless it is the root.
  std::string pattern;
  bool negated = false;
  bool folders_only = false;

  /// A rule judges one entry, not what lies below it, which a glob would also match.
  [[nodiscard]] bool matches(std::string_view name, bool is_folder) const {
    if (folders_only && !is_folder) return false;
    if (!pattern.contains('/')) return glob_matches(pattern, base_name(name));
    name.remove_prefix(folder.size());
    const auto depth = std::ranges::count(pattern, '/') - (pattern.starts_with('/') ? 1 : 0);
    return (pattern.contains("**") || depth == std::ranges::count(name, '/')) && glob_matches(pattern, name);
  }
};

/// Lists a tree as git would, for where git is absent or has no repository.
class IgnoringWalk {
 public:
  IgnoringWalk(const Workspace& workspace, std::string_view wanted, std::vector<UnignoredFile>& files)
      : workspace_(workspace), wanted_(wanted), files_(files) {}

  /// `folder` is empty or ends in a slash. Paths are bounded in length, and so the recursion is too.
  void visit(const std::string& folder) {
    const std::size_t outer_rules = rules_.size();
    read_rules(folder, ".git/info/exclude");
    read_rules(folder, ".gitignore");
    std::error_code error;
    for (fs::directory_iterator entry(workspace_.path_of(folder), error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string name = folder + entry->path().filename().string();
      std::error_code unreadable;
      if (!lies_within(name, wanted_) && !lies_within(wanted_, name)) continue;
      const bool is_link = entry->is_symlink(unreadable);
      const bool is_folder = !is_link && entry->is_directory(unreadable);
      if (base_name(name) == ".git" || base_name(name) == "node_modules" || is_ignored(name, is_folder)) continue;
      if (is_folder) {
        visit(name + "/");
      } else if (is_link || entry->is_regular_file(unreadable)) {
        files_.push_back({name});
      }
    }
    rules_.resize(outer_rules);
  }

  /// Whether the rules leave out the wanted file, or a folder above it.
  [[nodiscard]] bool ignores_wanted() {
    for (std::size_t begin = 0;;) {
      read_rules(std::string(wanted_.substr(0, begin)), ".git/info/exclude");
      read_rules(std::string(wanted_.substr(0, begin)), ".gitignore");
      const std::size_t slash = wanted_.find('/', begin);
      if (slash == std::string_view::npos) return is_ignored(wanted_, false);
      if (is_ignored(wanted_.substr(0, slash), true)) return true;
      begin = slash + 1;
    }
  }

 private:
  void read_rules(const std::string& folder, const std::string& file) {
    const fs::path path = workspace_.path_of(folder + file);
    std::error_code error;
    if (!fs::is_regular_file(fs::symlink_status(path, error))) return;
    const std::string text = read_text(path, limits::kMiB).value_or("");
    for (std::string_view line : split_lines(text)) {
      line = without_ending(line);
      if (!line.ends_with("\\ ")) line = trim_end(line);
      if (line.empty() || line.starts_with('#')) continue;
      IgnoreRule rule{.folder = folder, .negated = line.starts_with('!'), .folders_only = line.ends_with('/')};
      if (rule.negated) line.remove_prefix(1);
      if (rule.folders_only) line.remove_suffix(1);
      rule.pattern = replace_all(replace_all(line, "{", "[{]"), "}", "?");  // Braces are no choice here.
      rules_.push_back(std::move(rule));
    }
  }

  [[nodiscard]] bool is_ignored(std::string_view name, bool is_folder) const {
    const auto last = std::find_if(rules_.rbegin(), rules_.rend(),
                                   [&](const IgnoreRule& rule) { return rule.matches(name, is_folder); });
    return last != rules_.rend() && !last->negated;
  }

  const Workspace& workspace_;
  std::string_view wanted_;
  std::vector<UnignoredFile>& files_;
  std::vector<IgnoreRule> rules_;
};

/// Nothing if git cannot say, as inside a submodule.
std::optional<bool> ignored_by_git(const Workspace& workspace, const std::string& name) {
  const auto asked = run_process({.arguments = {"git", "-C", workspace.root(), "-c", "core.fsmonitor=false",
                                                "check-ignore", "-q", "--", "./" + name},
                                  .variables = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}});
  if (!asked || asked->exit_code > 1) return std::nullopt;
  return asked->exit_code == 0;
}

/// A folder inside a repository keeps its rules, unless they ignore that very folder, which the user then chose.
bool follows_git(const Workspace& workspace) {
  const fs::path top = Workspace::root_around(workspace.root());
  return is_work_tree_top(top) && (top == workspace.root() || !ignored_by_git(workspace, "").value_or(true));
}

/// Git also knows the user's global excludes, and which ignored files are tracked all the same.
std::optional<std::vector<UnignoredFile>> listed_by_git(const Workspace& workspace, Nested nested,
                                                        std::span<const std::string> within) {
  if (!follows_git(workspace)) return std::nullopt;
  ProcessCall call{
      .arguments = {"git", "-C", workspace.root(), "-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files",
                    "-z", "-t", "--stage", "--others", "--exclude-standard", "--exclude=node_modules/", "--"},
      .variables = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}};
  for (const std::string& wanted : within) {
    // Git says nothing of a path inside a submodule or a nested repository, so it is asked about that as a whole.
    fs::path asked = wanted;
    for (fs::path above = asked.parent_path(); !above.empty(); above = above.parent_path()) {
      if (is_work_tree_top(workspace.path_of(above.native()))) asked = above;
    }
    call.arguments.push_back(asked);
  }
  const auto listed = run_process(call);
  if (!listed || listed->exit_code != 0) return std::nullopt;
  std::vector<UnignoredFile> files;
  // "? NAME" for an untracked file, and else "H MODE BLOB STAGE\tNAME".
  for (const std::string_view line : split(listed->output, '\0')) {
    if (line.empty()) continue;
    const bool is_tracked = !line.starts_with('?');
    const std::string_view name = line.substr(is_tracked ? line.find('\t') + 1 : 2);
    if (name.ends_with('/') || (is_tracked && line.substr(2).starts_with("160000"))) {
      if (!is_tracked && nested == Nested::Submodules) continue;
      const std::string top = std::string(name) + (name.ends_with('/') ? "" : "/");
      if (within.empty()) IgnoringWalk(workspace, "", files).visit(top);
      for (const std::string& wanted : within) IgnoringWalk(workspace, wanted, files).visit(top);
    } else {
      files.push_back({std::string(name), std::string(is_tracked ? line.substr(9, line.find(' ', 9) - 9) : "")});
    }
  }
  return files;
}

}  // namespace

bool may_hold_secrets(std::string_view name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({".env", ".envrc", ".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass",
                                       ".htpasswd", ".git-credentials", ".dockercfg", ".dev.vars", "credentials",
                                       "secrets", "kubeconfig", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"});
  constexpr auto kEndings =
      std::to_array<std::string_view>({".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".kdbx", ".ppk",
                                       ".tfvars", ".tfstate", ".secret", ".secrets"});
  constexpr auto kDataEndings =
      std::to_array<std::string_view>({".json", ".yaml", ".yml", ".toml", ".ini", ".txt", ".properties"});
  const std::string base = to_lower(base_name(name));
  const auto ends_so = [&](std::string_view ending) { return base.ends_with(ending); };
  const bool named_so = base.starts_with("secret.") || base.contains("secrets.") || base.contains("credentials.") ||
                        base.starts_with("client_secret");
  return base.starts_with(".env.") || base.starts_with(".env-") || std::ranges::find(kNames, base) != kNames.end() ||
         std::ranges::any_of(kEndings, ends_so) || (named_so && std::ranges::any_of(kDataEndings, ends_so)) ||
         ("/" + std::string(name)).contains("/.ssh/");
}

bool is_never_listed(std::string_view name) {
  return may_hold_secrets(name) || name.starts_with("node_modules/") || name.contains("/node_modules/");
}

std::vector<UnignoredFile> list_unignored(const Workspace& workspace, Nested nested,
                                          std::span<const std::string> within) {
  if (auto listed = listed_by_git(workspace, nested, within)) return *std::move(listed);
  std::vector<UnignoredFile> files;
  if (within.empty()) IgnoringWalk(workspace, "", files).visit("");
  for (const std::string& wanted : within) IgnoringWalk(workspace, wanted, files).visit("");
  return files;
}

bool would_list(const Workspace& workspace, const std::string& name) {
  if (is_never_listed(name)) return false;
  if (const auto ignored = follows_git(workspace) ? ignored_by_git(workspace, name) : std::nullopt) return !*ignored;
  std::vector<UnignoredFile> unused;
  return !IgnoringWalk(workspace, name, unused).ignores_wanted();
}

Result<std::vector<std::string>> list_files(const Workspace& workspace, std::string_view folder) {
  if (folder == ".") folder = {};
  if (folder.ends_with('/')) folder.remove_suffix(1);
  std::error_code error;
  if (fs::directory_iterator(workspace.path_of(folder), error); error) {
    return system_failure("list", workspace.path_of(folder), error.value());
  }
  std::vector<std::string> names;
  for (UnignoredFile& file : list_unignored(
           workspace, Nested::All, folder.empty() ? std::vector<std::string>() : std::vector{std::string(folder)})) {
    if (fs::is_regular_file(fs::symlink_status(workspace.path_of(file.name), error)))
      names.push_back(std::move(file.name));
  }

  // Confining a name costs a system call for each folder in it, so one file speaks for its neighbours, unless it
  // could be Stet's own config or database.
  std::map<std::string, bool, std::less<>> allowed;
  std::erase_if(names, [&](const std::string& name) {
    if (is_never_listed(name)) return true;
    const bool on_its_own = name.contains(".db") || name.ends_with(".yaml") || name.ends_with(".yml");
    const auto [verdict, is_new] = allowed.try_emplace(on_its_own ? name : name.substr(0, name.rfind('/') + 1));
    if (is_new) verdict->second = workspace.confine(name).value_or("") == name;
    return !verdict->second;
  });
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace stet::workspace
