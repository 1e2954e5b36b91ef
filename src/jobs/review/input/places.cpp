#include "jobs/review/input/places.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "infra/context/cores.h"

namespace stet::review {

Result<> ParsedFiles::add(const std::vector<Paths>& lists) {
  Paths paths = paths_in(lists);
  std::erase_if(paths, [&](const std::string& path) { return readers_.contains(path); });
  const auto parse = [&](const Snapshot& file) { return std::make_unique<context::NameReader>(file, uses_grammars_); };
  for (auto& reader : context::on_all_cores(STET_TRY(tree_.read_all(paths)), parse)) {
    ancestry_.add_types_of(*reader);
    readers_.emplace(reader->name(), std::move(reader));
  }
  return {};
}

context::NameReader* ParsedFiles::find(const std::string& path) const {
  const auto entry = readers_.find(path);
  return entry == readers_.end() ? nullptr : entry->second.get();
}

Paths paths_in(const std::vector<Paths>& lists) {
  std::set<std::string> all;
  for (const Paths& paths : lists) all.insert(paths.begin(), paths.end());
  return {all.begin(), all.end()};
}

Paths likeliest(const Paths& paths, std::string_view near, std::size_t most,
                const std::function<int(const std::string&)>& doubt_of) {
  std::vector<std::tuple<int, std::ptrdiff_t, std::string_view>> ranked;
  ranked.reserve(paths.size());
  for (const std::string& path : paths) {
    ranked.emplace_back(doubt_of(path), near.begin() - std::ranges::mismatch(near, path).in1, path);
  }
  std::ranges::sort(ranked);
  Paths best(std::min(most, ranked.size()));
  for (std::size_t i = 0; i < best.size(); ++i) best[i] = std::get<std::string_view>(ranked[i]);
  return best;
}

bool is_in_diff(const Change& change, const context::Reference& line) {
  const auto file =
      std::ranges::find_if(change.files, [&](const ChangedFile& each) { return each.diff.path == line.file; });
  return file != change.files.end() && std::ranges::any_of(file->diff.hunks, [&](const Hunk& hunk) {
           return line.line >= hunk.new_start && line.line < hunk.new_start + hunk.new_count;
         });
}

}  // namespace stet::review
