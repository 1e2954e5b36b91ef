#include "infra/workspace/lookalikes.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "core/base/strings.h"
#include "core/text/fold.h"
#include "infra/system/files.h"

namespace stet::workspace {
namespace {

bool looks_alike(std::string_view a, std::string_view b, Lookalike lookalike) {
  if (lookalike == Lookalike::Case) return fold_case(a) == fold_case(b);
  return !(std::ranges::all_of(a, is_ascii) && std::ranges::all_of(b, is_ascii)) && fold(a) == fold(b);
}

}  // namespace

fs::path as_spelled_on_disk(const fs::path& root, const fs::path& path, Lookalike lookalike) {
  std::error_code ignored;
  if (fs::exists(root / path, ignored)) return path;
  fs::path spelled;
  for (const fs::path& part : path) {
    std::vector<fs::path> twins;
    if (!fs::exists(fs::symlink_status(root / spelled / part, ignored))) {
      std::error_code error;
      for (fs::directory_iterator entry(root / spelled, error), end; !error && entry != end; entry.increment(error)) {
        fs::path name = entry->path().filename();
        if (looks_alike(name.native(), part.native(), lookalike)) twins.push_back(std::move(name));
      }
    }
    spelled /= twins.size() == 1 ? twins.front() : part;
  }
  return spelled;
}

}  // namespace stet::workspace
