#include "jobs/edit/plan/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "infra/workspace/listing.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {

Result<> add_argument(const Services& services, const std::string& name, Request& request) {
  std::error_code ignored;
  const auto status = std::filesystem::status(services.workspace.path_of(name), ignored);
  const bool is_folder = std::filesystem::is_directory(status);
  if (is_folder || (!std::filesystem::exists(status) && name.find_first_of("*?[{") != std::string::npos)) {
    const bool is_root = name.empty() || name == ".";
    const std::string glob = is_root ? "**" : "/" + (is_folder ? replace_all(name, "[", "[[]") : name);
    const auto names = STET_TRY(workspace::list_files(services.workspace));
    if (std::ranges::any_of(names, [&](const std::string& file) { return glob_matches(glob, file); })) {
      request.within.push_back(glob);
      return {};
    }
    // Brackets may be part of a new file's name, as in app/[id]/page.tsx.
    if (is_folder || name.contains('*')) {
      return fail(ErrorKind::Usage, fmt::format("{} holds no file of this workspace", name),
                  "A folder or a glob leaves out ignored files. Name such a file itself.");
    }
  }
  if (std::ranges::count(request.files, name, &Snapshot::name) == 0) {
    request.files.push_back(STET_TRY(services.workspace.snapshot(name)));
  }
  return {};
}

}  // namespace stet::edit
