#include <algorithm>
#include <array>

#include "frontends/mcp/tool.h"
#include "frontends/shared/gadfly_json.h"
#include "frontends/shared/outline_json.h"
#include "frontends/shared/review_json.h"
#include "infra/context/search.h"
#include "infra/workspace/workspace.h"
#include "jobs/gadfly/gadfly.h"
#include "jobs/review/review.h"

namespace stet::mcp {
namespace {

Result<Output> run_search(const Call& call) {
  constexpr std::size_t kMostHits = 50;
  const context::Query query{
      .text = call.text("query"),
      .most = std::clamp<std::size_t>(integer_field(call.arguments, "limit").value_or(5), 1, kMostHits),
      .within = strings_field(call.arguments, "in")};
  const auto& [config, workspace, store, models] = call.services;
  return Output{
      .data = frontend::hits_json(STET_TRY(context::search({config, workspace, store, models}, query, call.run)))};
}

Result<Output> run_gadfly(const Call& call) {
  constexpr std::size_t kMostAnnotations = 500;
  STET_TRY(gadfly::check_readable(call.text("path")));
  const Snapshot note = STET_TRY(call.services.workspace.read(call.text("path")));
  gadfly::GadflyReview found = STET_TRY(gadfly::analyze(call.services, note, {}, call.run));
  for (std::string& notice : found.notices) call.run.notice(std::move(notice));
  if (found.model_error) call.run.warn("only the built-in critic answered: " + found.model_error->message);
  if (found.annotations.size() > kMostAnnotations) {
    call.run.notice("these are the first of " + std::to_string(found.annotations.size()) + " annotations");
    found.annotations.resize(kMostAnnotations);
  }
  return Output{.data = {{"annotations", frontend::annotations_json(note, found.annotations)}}};
}

Result<Output> run_review(const Call& call) {
  using Target = review::Request::Target;
  review::Request request{
      .base = call.text("base"), .diff = call.text("diff"), .instructions = call.text("instructions")};
  const bool staged = bool_field(call.arguments, "staged").value_or(false);
  if (std::ranges::count(std::array{staged, !request.base.empty(), !request.diff.empty()}, true) > 1) {
    return fail(ErrorKind::Usage, "more than one of staged, base and diff was given", "Give one, or none.");
  }
  if (staged) request.target = Target::Staged;
  if (!request.base.empty()) request.target = Target::Branch;
  if (!request.diff.empty()) request.target = Target::Diff;
  return Output{.data = frontend::review_json(STET_TRY(review::review_changes(call.services, request, call.run)))};
}

}  // namespace

std::vector<Tool> consulting_tools() {
  using enum Parameter::Type;
  return {
      {"search",
       Tool::Kind::Consults,
       "Find the passages of the workspace that best answer a query in plain words.",
       {{.name = "query", .required = true}, {"limit", Count}, {"in", Strings, "File globs"}},
       run_search},
      {"gadfly",
       Tool::Kind::Consults,
       "Critique a prose file: flags weak passages with a question each, and never rewrites.",
       {{.name = "path", .required = true}},
       run_gadfly},
      {"review",
       Tool::Kind::Consults,
       "Review code changes with the user's reviewer models; by default, all uncommitted work.",
       {{"staged", Boolean},
        {"base", String, "Review HEAD against this branch"},
        {"diff", String, "A unified diff"},
        {"instructions"}},
       run_review},
  };
}

}  // namespace stet::mcp
