#include "jobs/edit/generate/background.h"

#include <set>

#include "core/base/embedded.h"
#include "core/outline/language.h"
#include "infra/config/config.h"
#include "infra/context/search.h"
#include "infra/workspace/workspace.h"
#include "jobs/edit/prompting.h"

namespace stet::edit {
namespace {

constexpr std::size_t kMostHits = 3;
constexpr std::size_t kMostKnowledge = 2;
constexpr auto kSearchTime = std::chrono::seconds(10);

/// The parts of data/knowledge/LANGUAGE/ that match the request.
std::vector<context::Hit> knowledge_hits(const Request& request, const Run& run) {
  if (request.files.empty()) return {};
  const auto& file = request.files.front();
  const std::string language(outline::language_of(file.name, file.text).name);
  std::vector<context::Chunk> chunks;
  for (const auto name : embedded_names("data/knowledge/" + language + "/")) {
    auto more = context::chunks_of(outline::language_of(name), language + " reference", *embedded_file(name));
    chunks.insert(chunks.end(), more.begin(), more.end());
  }
  if (chunks.empty()) return {};
  auto hits = context::rank(chunks, {.text = query_of(request), .most = kMostKnowledge}, nullptr, run);
  return hits && !hits->empty() ? *hits : std::vector<context::Hit>{{chunks.front()}};
}

std::vector<context::Hit> workspace_hits(const Services& services, const Request& request, const Run& run) {
  context::Query query{.text = query_of(request), .most = kMostHits};
  for (const auto& file : request.files) query.without.push_back(file.name);
  for (const auto& file : request.context) query.without.push_back(file.name);
  auto hits = tree_of(services, request).search(query, run.within(kSearchTime));
  if (hits) return *hits;
  if (run.check()) run.notice("the edit runs without search hits: " + hits.error().message);
  return {};
}

}  // namespace

std::vector<Snapshot> agent_rules(const Services& services, const Request& request) {
  std::set<std::string> folders = {""};
  for (const auto& file : request.files) {
    for (auto slash = file.name.find('/'); slash != std::string::npos; slash = file.name.find('/', slash + 1)) {
      folders.insert(file.name.substr(0, slash + 1));
    }
  }
  std::vector<Snapshot> rules;
  for (const auto& folder : folders) {
    auto found = services.workspace.read(folder + "AGENTS.md");
    if (!found) found = services.workspace.read(folder + "CLAUDE.md");
    if (found && !request.has(found->name)) rules.push_back(std::move(*found));
  }
  return rules;
}

std::vector<Excerpt> related_excerpts(const Services& services, const Request& request, const Run& run) {
  auto hits = knowledge_hits(request, run);
  if (request.on_disk && services.config.context.search && !request.message.empty()) {
    for (auto& hit : workspace_hits(services, request, run)) hits.push_back(std::move(hit));
  }
  std::vector<Excerpt> excerpts;
  excerpts.reserve(hits.size());
  for (auto& [chunk, score] : hits) {
    excerpts.push_back({std::move(chunk.file), chunk.lines.first, chunk.lines.last, std::move(chunk.text)});
  }
  return excerpts;
}

}  // namespace stet::edit
