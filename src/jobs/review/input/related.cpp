#include "jobs/review/input/related.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "infra/context/words.h"

namespace stet::review {

std::vector<context::Document> search_hits(const context::Tree& tree, const Change& change, std::size_t project_files,
                                           const std::vector<std::string>& words, std::vector<std::string> without,
                                           const Run& run) {
  constexpr std::size_t kSearchHits = 3;
  // CI starts without an index each time, and building one for more files than this would take many seconds.
  constexpr std::size_t kMostIndexedFiles = 1000;
  if (words.empty() || (project_files > kMostIndexedFiles && change.config.knowledge.empty())) return {};
  const auto hits = tree.search({.text = join(words, " "),
                                 .most = kSearchHits,
                                 .ranking = context::Ranking::Keywords,
                                 .without = std::move(without)},
                                run);
  if (!hits && run.check()) run.warn("The review goes on without search hits: " + hits.error().message);
  std::vector<context::Document> found;
  for (const auto& [chunk, score] : hits.value_or(std::vector<context::Hit>())) {
    // Search also matches a part of a name, which says little outside reference material.
    const auto has_name = [&](const std::string& word) { return context::has_word(chunk.text, word); };
    if (change.config.knowledge.empty() && std::ranges::none_of(words, has_name)) continue;
    found.push_back({context::Role::SearchHits,
                     fmt::format("{}:{}-{}", chunk.file, chunk.lines.first, chunk.lines.last), chunk.text});
  }
  return found;
}

}  // namespace stet::review
