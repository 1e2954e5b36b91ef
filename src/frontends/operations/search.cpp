#include "frontends/operations/search.h"

#include <algorithm>
#include <cmath>

#include "frontends/operations/operations.h"

namespace stet::operations {
namespace {

struct SearchRequest {
  std::string query;
  std::size_t limit = 5;
  std::vector<std::string> in;
  static constexpr auto kFields = std::to_array<FieldNote>({required("query"), {"in", "File globs"}});
};
BOOST_DESCRIBE_STRUCT(SearchRequest, (), (query, limit, in))

Outcome<Hits> search_workspace(const SearchRequest& request, const Call& call) {
  constexpr std::size_t kMostHits = 50;
  const context::Query query{
      .text = request.query, .most = std::clamp<std::size_t>(request.limit, 1, kMostHits), .within = request.in};
  const auto& [config, workspace, store, models] = call.services;
  return hits_of(STET_TRY(context::search({config, workspace, store, models}, query, call.start())));
}

}  // namespace

const Operation kSearch = declare<search_workspace>(
    "search", Effect::Consults, "Find the passages of the workspace that best answer a query in plain words.");

Hits hits_of(const std::vector<context::Hit>& hits) {
  return {list_of(hits, [](const context::Hit& hit) {
    return Hit{.file = hit.chunk.file,
               .start_line = hit.chunk.lines.first,
               .end_line = hit.chunk.lines.last,
               .score = std::round(hit.score * 1e4) / 1e4,
               .title = hit.chunk.title,
               .text = hit.chunk.text};
  })};
}

}  // namespace stet::operations
