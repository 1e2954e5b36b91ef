#include "infra/workspace/landmarks.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>

#include "core/base/codec.h"
#include "core/base/hash.h"
#include "infra/store/stored_json.h"
#include "infra/system/file_status.h"
#include "infra/system/folder_entries.h"
#include "infra/system/folder_identity.h"

namespace stet::workspace {
namespace {

constexpr std::size_t kMostLandmarks = 12;

struct Landmark {
  std::string name;
  std::int64_t size = 0;  ///< 0 for a folder, whose size depends on the file system.
  std::int64_t changed_ns = 0;
  bool operator==(const Landmark&) const = default;
};
BOOST_DESCRIBE_STRUCT(Landmark, (), (name, size, changed_ns))

std::optional<Landmark> landmark_at(const fs::path& root, const std::string& name) {
  const auto status = own_status_of(root / name);
  if (!status) return std::nullopt;
  return Landmark{name, is_regular_mode(status->mode) ? status->size : 0, status->modified_ns};
}

std::vector<Landmark> landmarks_found(const fs::path& file, const fs::path& folder) {
  const auto stored = store::parse_stored_json(read_bytes(file).value_or(""));
  auto found = stored ? from_json_leniently<std::vector<Landmark>>(*stored) : std::vector<Landmark>();
  std::erase_if(found, [&](const Landmark& landmark) { return landmark_at(folder, landmark.name) != landmark; });
  return found;
}

}  // namespace

Landmarks::Landmarks(const fs::path& state_folder, std::string_view project_key)
    : file_(state_folder / ("landmarks-" + hash_hex(project_key))) {}

void Landmarks::note(const fs::path& root, std::span<const fs::path> paths) const {
  const auto identity = identity_of(root);
  if (!identity) return;
  std::vector<Landmark> landmarks;
  for (const fs::path& path : paths) {
    if (landmarks.size() == kMostLandmarks) break;
    if (!is_within(path, root)) continue;
    const auto landmark = landmark_at(root, path.lexically_relative(root));
    if (landmark && landmark->changed_ns >= identity->born_ns) landmarks.push_back(*landmark);
  }
  std::ranges::move(landmarks_found(file_, root), std::back_inserter(landmarks));
  landmarks.resize(std::min(landmarks.size(), kMostLandmarks));
  discard_file(file_);
  std::ignore = write_temporary(file_, store::write_stored_json(to_json(landmarks)), FileMode{.bits = 0600}, Sync::No);
}

std::int64_t Landmarks::latest_in(const fs::path& folder) const {
  std::int64_t latest = 0;
  for (const Landmark& landmark : landmarks_found(file_, folder)) latest = std::max(latest, landmark.changed_ns);
  return latest;
}

}  // namespace stet::workspace
