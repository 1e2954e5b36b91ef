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
  IgnoringWalk(const Workspace& workspace, std::string_view wanted, std::vector<std::string>& names)
      : workspace_(workspace), wanted_(wanted), names_(names) {}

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
      if (entry->is_symlink(unreadable) || !(lies_within(name, wanted_) || lies_within(wanted_, name))) continue;
      const bool is_folder = entry->is_directory(unreadable);
      if (base_name(name) == ".git" || base_name(name) == "node_modules" || is_ignored(name, is_folder)) continue;
      if (is_folder) {
        visit(name + "/");
      } else if (entry->is_regular_file(unreadable)) {
        names_.push_back(name);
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
  std::vector<std::string>& names_;
  std::vector<IgnoreRule> rules_;
};

/// Nothing if git cannot say, as inside a submodule.
std::optional<bool> ignored_by_git(const Workspace& workspace, const std::string& name) {
  const auto asked =
      run_process({.arguments = {"git", "-c", "core.fsmonitor=false", "check-ignore", "-q", "--", "./" + name},
                   .folder = workspace.root(),
                   .variables = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}});
  if (!asked || asked->exit_code > 1) return std::nullopt;
  return asked->exit_code == 0;
}

/// A folder inside a repository keeps its rules, unless they ignore that very folder, which the user then chose.
bool follows_git(const Workspace& workspace) {
  const fs::path top = Workspace::root_around(workspace.root());
  std::error_code error;
  return fs::exists(top / ".git", error) && (top == workspace.root() || !ignored_by_git(workspace, "").value_or(true));
}

/// Git also knows the user's global excludes, and which ignored files are tracked all the same.
std::optional<std::vector<std::string>> listed_by_git(const Workspace& workspace, std::string_view folder) {
  if (!follows_git(workspace)) return std::nullopt;
  std::error_code error;
  const auto listed = run_process({.arguments = {"git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached",
                                                 "--others", "--exclude-standard", "--exclude=node_modules/"},
                                   .folder = workspace.root(),
                                   .variables = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}});
  if (!listed || listed->exit_code != 0) return std::nullopt;
  std::vector<std::string> names;
  for (std::string_view name : split(listed->output, '\0')) {
    if (name.ends_with('/')) name.remove_suffix(1);
    if (name.empty() || !(lies_within(name, folder) || lies_within(folder, name))) continue;
    const fs::file_status status = fs::symlink_status(workspace.path_of(name), error);
    if (fs::is_regular_file(status)) names.emplace_back(name);
    // A submodule or a nested repository.
    if (fs::is_directory(status)) IgnoringWalk(workspace, folder, names).visit(std::string(name) + "/");
  }
  return names;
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

bool would_list(const Workspace& workspace, const std::string& name) {
  if (is_never_listed(name)) return false;
  if (const auto ignored = follows_git(workspace) ? ignored_by_git(workspace, name) : std::nullopt) return !*ignored;
  std::vector<std::string> unused;
  return !IgnoringWalk(workspace, name, unused).ignores_wanted();
}

Result<std::vector<std::string>> list_files(const Workspace& workspace, std::string_view folder) {
  if (folder == ".") folder = {};
  if (folder.ends_with('/')) folder.remove_suffix(1);
  std::error_code error;
  if (fs::directory_iterator(workspace.path_of(folder), error); error) {
    return system_failure("list", workspace.path_of(folder), error.value());
  }
  auto names = listed_by_git(workspace, folder);
  if (!names) IgnoringWalk(workspace, folder, names.emplace()).visit("");

  // Confining a name costs a system call for each folder in it, so one file speaks for its neighbours, unless it
  // could be Stet's own config or database.
  std::map<std::string, bool, std::less<>> allowed;
  std::erase_if(*names, [&](const std::string& name) {
    if (is_never_listed(name)) return true;
    const bool on_its_own = name.contains(".db") || name.ends_with(".yaml") || name.ends_with(".yml");
    const auto [verdict, is_new] = allowed.try_emplace(on_its_own ? name : name.substr(0, name.rfind('/') + 1));
    if (is_new) verdict->second = workspace.confine(name).value_or("") == name;
    return !verdict->second;
  });
  std::ranges::sort(*names);
  names->erase(std::unique(names->begin(), names->end()), names->end());
  return *std::move(names);
}

}  // namespace stet::workspace
