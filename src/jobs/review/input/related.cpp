#include "jobs/review/input/related.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "core/base/glob.h"
#include "core/base/regex.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/workspace/listing.h"

namespace stet::review {
namespace {

constexpr std::size_t kSearchWords = 12;
constexpr std::size_t kSearchHits = 5;
/// CI starts without an index each time, and building one for more files than this would take many seconds.
constexpr std::size_t kMostIndexedFiles = 1000;
constexpr std::size_t kMostNearbyFiles = 200;
constexpr std::size_t kMostNearbyFileBytes = 128 * 1024;
/// Enough of a file to hold its imports.
constexpr std::size_t kOpeningBytes = 1500;

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

std::string_view extension_of(std::string_view path) { return path.substr(path.rfind('.') + 1); }

void add_names(std::string_view text, std::unordered_set<std::string_view>& names) {
  const auto in_name = [](char c) { return is_alnum(c) || c == '_' || c == '-'; };
  for (auto begin = text.begin(); begin != text.end();) {
    const auto end = std::find_if_not(begin, text.end(), in_name);
    if (end != begin) names.emplace(begin, end);
    begin = std::find_if(end, text.end(), in_name);
  }
}

/// Files in the change's languages: first those that it names, as by an import, then those in its folders.
std::vector<std::string_view> nearby_files(const Change& change, const std::vector<std::string>& files,
                                           const std::vector<std::string>& words) {
  std::unordered_set<std::string_view> names(words.begin(), words.end());
  std::unordered_set<std::string_view> folders;
  std::unordered_set<std::string_view> extensions;
  for (const ChangedFile& file : change.files) {
    if (file.withheld || !file.after) continue;
    add_names(std::string_view(*file.after).substr(0, kOpeningBytes), names);
    folders.insert(folder_of(file.diff.path));
    extensions.insert(extension_of(file.diff.path));
  }
  std::vector<std::string_view> named;
  std::vector<std::string_view> beside;
  for (const std::string& path : files) {
    const std::string_view name = std::string_view(path).substr(folder_of(path).size());
    const bool is_named = names.contains(name.substr(0, name.find('.')));
    auto& list = is_named ? named : beside;
    if (list.size() < kMostNearbyFiles && (is_named || folders.contains(folder_of(path))) &&
        extensions.contains(extension_of(path)) && !std::ranges::binary_search(change.touched, path) &&
        !any_glob_matches(change.config.ignore, path)) {
      list.emplace_back(path);
    }
  }
  named.insert(named.end(), beside.begin(), beside.end());
  named.resize(std::min(named.size(), kMostNearbyFiles));
  return named;
}

Result<std::vector<context::Hit>> search_nearby(const Services& services, const std::vector<std::string_view>& paths,
                                                const std::vector<std::string>& words, const context::Query& query,
                                                const Run& run) {
  const auto matches_in = [&](std::string_view text) {
    return std::ranges::count_if(words, [&](const std::string& word) { return text.contains(word); });
  };
  std::multimap<std::ptrdiff_t, Snapshot, std::greater<>> best;
  for (const std::string_view path : paths) {
    const auto name = services.workspace.confine(path);
    if (name != path || workspace::may_hold_secrets(path)) continue;
    auto file = services.workspace.snapshot(*name);
    if (!file || file->text.size() > kMostNearbyFileBytes) continue;
    if (const auto count = matches_in(file->text); count > 0) best.emplace(count, *std::move(file));
    if (best.size() > kSearchHits) best.erase(std::prev(best.end()));
  }
  std::vector<context::Chunk> chunks;
  for (const auto& [count, file] : best) {
    for (context::Chunk& chunk : context::chunks_of(outline::language_of(file.name, file.text), file.name, file.text)) {
      if (matches_in(chunk.text) > 0) chunks.push_back(std::move(chunk));
    }
  }
  if (chunks.empty()) return {};
  return context::rank(chunks, query, nullptr, run);
}

}  // namespace

std::vector<std::string> key_words_of(const Change& change) {
  std::string changed;
  for (const ChangedFile& file : change.files) {
    for (const Hunk& hunk : file.diff.hunks) {
      for (const HunkLine& line : hunk.lines) {
        if (!file.withheld && line.kind != HunkLine::Kind::Context && changed.size() < 100'000) changed += line.text;
      }
    }
  }
  changed = redact(changed);
  static const Regex name(R"(\b(?:\p{L}\w{3,40}+(?=\()|\p{L}\p{Ll}++(?:_|\p{Lu})\w{2,40}+\b))");
  std::map<std::string_view, std::size_t> counts;
  for (const RegexMatch& match : name.search_all(changed)) ++counts[match[0]];
  std::vector<std::pair<std::string_view, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.second; });
  std::vector<std::string> words(std::min(ranked.size(), kSearchWords));
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = ranked[i].first;
  return words;
}

std::vector<context::Hit> related_code(const Services& services, const Change& change,
                                       const std::vector<std::string>& files, const std::vector<std::string>& words,
                                       const Run& run) {
  if (words.empty()) return {};
  const context::Query query{
      .text = join(words, " "), .most = kSearchHits, .ranking = context::Ranking::Keywords, .without = change.touched};
  auto hits = files.size() <= kMostIndexedFiles || !change.config.knowledge.empty()
                  ? context::search({change.config, services.workspace, services.store, services.models}, query, run)
                  : search_nearby(services, nearby_files(change, files, words), words, query, run);
  if (!hits && run.check()) run.warn("The review goes on without search hits: " + hits.error().message);
  return std::move(hits).value_or(std::vector<context::Hit>{});
}

}  // namespace stet::review
