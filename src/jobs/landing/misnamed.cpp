#include "jobs/landing/misnamed.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "core/patch/paths.h"
#include "core/text/fold.h"
#include "infra/workspace/listing.h"
#include "infra/workspace/lookalikes.h"
#include "infra/workspace/workspace.h"

namespace stet::landing {

namespace {

namespace fs = std::filesystem;

/// What the reply leaves under a name that is not on disk. Empty if nothing.
std::string_view name_made_by(const patch::ResolvedFile& file) {
  if (file.deleted || file.edits.empty()) return {};
  return !file.new_name.empty() ? std::string_view(file.new_name)
         : file.base.exists     ? std::string_view()
                                : file.base.name;
}

std::string clash_on_disk(const fs::path& root, const patch::Resolution& resolution, std::string_view name) {
  const std::string twin = workspace::as_spelled_on_disk(root, name, workspace::Lookalike::Case).string();
  const auto removes_it = [&](const patch::ResolvedFile& other) {
    return other.base.name == twin && (other.deleted || !other.new_name.empty());
  };
  if (twin != name && std::ranges::none_of(resolution.files, removes_it)) {
    return fmt::format("the path differs from {} only in case", twin);
  }
  // A diff's prefix, or the root's own name, would start a second tree beside the real one.
  const std::string_view top = name.substr(0, name.find('/'));
  if (top == name || (top != "a" && top != "b" && top != root.filename().native())) return {};
  const std::string_view rest = name.substr(top.size() + 1);
  std::error_code ignored;
  const bool is_astray = !fs::exists(root / top, ignored) && fs::exists(root / rest.substr(0, rest.find('/')), ignored);
  return is_astray ? fmt::format("there is no folder {}; is {} meant?", top, rest) : "";
}

std::string clash_in_reply(std::span<const std::string> folded, std::string_view name) {
  const std::string own = fold_case(name);
  const auto clashes = [&](const std::string& other) {
    return other == own || own.starts_with(other + "/") || other.starts_with(own + "/");
  };
  const auto other = std::ranges::find_if(folded, clashes);
  return other == folded.end() ? "" : fmt::format("the path clashes with {}, which the reply makes too", *other);
}

}  // namespace

void refuse_clashing_names(const Services& services, patch::Resolution& resolution) {
  std::vector<std::string> folded;
  for (const patch::ResolvedFile& file : resolution.files) {
    const std::string_view name = name_made_by(file);
    if (name.empty()) continue;
    std::string clash = clash_on_disk(services.workspace.root(), resolution, name);
    if (clash.empty()) clash = clash_in_reply(folded, name);
    folded.push_back(fold_case(name));
    if (clash.empty()) continue;
    resolution.refusals.push_back(
        {file.edits.front(), std::string(name), patch::RefusalCode::BadPath, std::move(clash),
         "Give each path from the root, and spell the names that exist as they are on disk."});
  }
}

void suggest_files(const Services& services, patch::Resolution& resolution, const patch::Reader& read) {
  std::optional<std::vector<std::string>> names;
  for (patch::Refusal& refusal : resolution.refusals) {
    if (refusal.code != patch::RefusalCode::MissingFile && refusal.code != patch::RefusalCode::BadPath) continue;
    if (!names) names = workspace::list_files(services.workspace).value_or(std::vector<std::string>());
    const std::string_view meant = patch::nearest_by_tail(refusal.file, *names);
    if (!meant.empty() && meant != refusal.file && read(meant)) refusal.message += fmt::format("; is {} meant?", meant);
  }
}

}  // namespace stet::landing
