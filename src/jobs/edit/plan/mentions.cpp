#include "jobs/edit/plan/mentions.h"

#include <algorithm>
#include <filesystem>
#include <string>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/language.h"
#include "core/text/span.h"
#include "infra/workspace/listing.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {
namespace {

/// How many folders and names, from the end, the two paths share.
std::size_t shared_tail(std::string_view a, std::string_view b) {
  const auto left = split(a, '/');
  const auto right = split(b, '/');
  return std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first - left.rbegin();
}

/// The one file that `path` means. It may lack the first folders, or come from another machine and have others.
std::optional<std::string> file_meant(const Services& services, const std::string& path,
                                      const std::vector<std::string>& names) {
  for (const std::string& name : {services.workspace.name_of_typed(path), path}) {
    if (std::ranges::binary_search(names, name)) return name;
  }
  const std::string_view base = std::string_view(path).substr(path.rfind('/') + 1);
  std::optional<std::string> best;
  std::size_t longest = 0;
  for (const std::string& name : names) {
    if (!name.ends_with(base)) continue;
    const std::size_t shared = shared_tail(name, path);
    // A library's utils.py in a traceback is not the project's, but a path through site-packages/click/ may be.
    const bool fits = shared == split(path, '/').size() ||
                      (path.starts_with('/') && (shared > 1 || shared == split(name, '/').size()));
    if (!fits || shared < longest) continue;
    best = shared > longest ? std::optional(name) : std::nullopt;
    longest = shared;
  }
  return best;
}

bool has_folder(const Services& services, const std::string& name) {
  std::error_code ignored;
  return std::filesystem::is_directory(services.workspace.path_of(name).parent_path(), ignored);
}

/// Whether a name that no file has is one to create, and not "Node.js", `response.json()` or a frame of a traceback.
bool reads_as_new_file(const Request& request, Span word) {
  static const Regex leading(R"re((?i)\b(?:create|write|add|new|file|module|called|named|in|into|to) [`'"]?$)re");
  static const Regex trailing(R"re(^(?:\(|:\d|", line))re");
  const std::string_view message = request.message;
  const std::string_view path = word.in(message);
  if (!path.contains('.') || outline::language_named(path.substr(path.rfind('.') + 1)) == nullptr) return false;
  if (trailing.search(message.substr(word.end))) return false;
  if (path.starts_with('@') || path.contains('/')) return true;
  return leading.search(message.substr(0, word.begin)) && (!request.files.empty() || !presumes_text(message));
}

}  // namespace

std::optional<Snapshot> new_file(const Services& services, std::string_view path) {
  const auto name = services.workspace.confine(path);
  if (!name || !workspace::would_list(services.workspace, *name)) return std::nullopt;
  auto file = services.workspace.snapshot(*name);
  return file && !file->exists ? std::optional(*std::move(file)) : std::nullopt;
}

Result<std::vector<Snapshot>> mentioned_files(const Services& services, const context::Tree& tree,
                                              const Request& request) {
  // A URL, a quoted name with spaces, or a run of the characters of paths.
  static const Regex words(R"re(https?://\S+|(?<=["`])[\pL\pN_./-]+(?: [\pL\pN_./-]+){1,4}\.\w+(?=["`])|)re"
                           R"re([\pL\pN_@./\\+-](?:[\pL\pN\pM_@./\\+\[\]-]*[\pL\pN\pM_])?)re");
  std::vector<Snapshot> files;
  std::optional<std::vector<std::string>> names;
  for (const auto& match : words.search_all(request.message)) {
    const std::string_view word = match[0];
    if (word.size() < 2 || word.contains("://") || word.find_first_of("@./") == std::string_view::npos) continue;
    const std::string path = replace_all(word.substr(word.starts_with('@') ? 1 : 0), "\\", "/");
    if (!names) names = STET_TRY(tree.names());
    if (const auto name = file_meant(services, path, *names)) {
      // One that cannot be read as text, such as an image, is only spoken of.
      if (auto file = services.workspace.read(*name)) files.push_back(*std::move(file));
    } else if (reads_as_new_file(request, span_of(word, request.message))) {
      // It lies in the current folder, unless its own folder is found only from the root.
      const std::string typed = services.workspace.name_of_typed(path);
      const bool is_from_root =
          typed.starts_with('/') || (path.contains('/') && has_folder(services, path) && !has_folder(services, typed));
      if (auto file = new_file(services, is_from_root ? path : typed)) files.push_back(*std::move(file));
    }
  }
  return files;
}

}  // namespace stet::edit
