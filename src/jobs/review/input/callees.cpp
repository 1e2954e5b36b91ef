#include "jobs/review/input/callees.h"

#include <algorithm>
#include <utility>

#include "infra/context/gather.h"
#include "infra/context/words.h"
#include "jobs/review/input/doubt.h"

namespace stet::review {
namespace {

constexpr std::size_t kMostGlancedFiles = 24;
constexpr std::size_t kMostParsedFiles = 2;
constexpr std::size_t kMostPlacesOfOneName = 2;
/// A name that so few files have is hardly a library's.
constexpr std::size_t kFilesOfARareName = 4;

/// The caller's own file, then those that it names, as by an import, then those near it.
Paths within_reach(const CalledName& name, Paths paths) {
  const std::string& caller = name.file->diff.path;
  std::erase_if(paths, [&](const std::string& path) {
    return context::language_family(path) != context::language_family(caller) ||
           (context::is_test(path) && !context::is_test(caller));
  });
  return likeliest(paths, caller, kMostGlancedFiles, [&](const std::string& path) {
    if (path == caller) return 0;
    return context::has_word(*name.file->after, context::file_stem(path)) ? 1 : 2;
  });
}

/// Those of `paths` likeliest to define the word. `texts` are sorted.
Paths worth_parsing(std::string_view word, const Paths& paths, const std::vector<Snapshot>& texts) {
  std::vector<context::Glance> glances;
  for (const std::string& path : paths) {
    const auto file = std::ranges::lower_bound(texts, path, {}, &Snapshot::name);
    if (file != texts.end() && file->name == path) glances.push_back(context::glance_at(*file, word));
  }
  std::ranges::stable_sort(glances, {}, &context::Glance::rank);
  Paths best(std::min(glances.size(), kMostParsedFiles));
  for (std::size_t i = 0; i < best.size(); ++i) best[i] = glances[i].file;
  return best;
}

Places places_of_called(const CalledName& name, bool is_rare, const Paths& paths, const ParsedFiles& files,
                        const Change& change) {
  const std::string& caller = name.file->diff.path;
  Places definitions;
  Places uses;
  for (const std::string& path : paths) {
    context::NameReader* file = files.find(path);
    if (file == nullptr) continue;
    for (context::Reference& each : file->references_to(name.word)) {
      if (each.kind == context::Reference::Kind::Use && !is_in_diff(change, each)) uses.push_back({0, each, file});
      if (each.kind != context::Reference::Kind::Definition) continue;
      const Symbol symbol{name.word, std::string(context::owner_in(each.block)), path};
      const int doubt = doubt_of_file(symbol, caller, context::has_word(*name.file->after, qualifier_of(symbol))) +
                        doubt_of_line(symbol, caller, name.line);
      if (doubt > (is_rare || symbol.owner.empty() ? doubt::kStranger : 0)) continue;
      if (is_in_diff(change, each)) return {};
      definitions.push_back({doubt, std::move(each), file});
    }
  }
  Places& places = definitions.empty() && is_rare && name.word.starts_with('_') ? uses : definitions;
  std::ranges::stable_sort(places, {}, &Place::doubt);
  places.resize(std::min(places.size(), kMostPlacesOfOneName));
  return places;
}

}  // namespace

Result<std::vector<Places>> definitions_of(const std::vector<CalledName>& called,
                                           std::span<const Paths> files_with_name, ParsedFiles& files,
                                           const Change& change) {
  std::vector<Paths> paths(called.size());
  for (std::size_t i = 0; i < called.size(); ++i) paths[i] = within_reach(called[i], files_with_name[i]);
  const std::vector<Snapshot> texts = STET_TRY(files.tree().read_all(paths_in(paths)));
  for (std::size_t i = 0; i < called.size(); ++i) paths[i] = worth_parsing(called[i].word, paths[i], texts);
  STET_TRY(files.add(paths));
  std::vector<Places> places(called.size());
  for (std::size_t i = 0; i < called.size(); ++i) {
    places[i] = places_of_called(called[i], files_with_name[i].size() <= kFilesOfARareName, paths[i], files, change);
  }
  return places;
}

}  // namespace stet::review
