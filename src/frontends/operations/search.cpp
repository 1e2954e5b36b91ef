#include "frontends/operations/search.h"

#include <cmath>

#include "frontends/operations/operations.h"
#include "infra/context/answers.h"

namespace stet::operations {
namespace {

Outcome<Hits> search_workspace(const context::SearchRequest& request, const Call& call) {
  const auto& [config, workspace, store, models] = call.services;
  return hits_of(STET_TRY(context::search({config, workspace, store, models}, request.as_query(), call.start())));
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
