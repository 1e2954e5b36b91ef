#include "jobs/review/input/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/strings.h"
#include "infra/system/environment.h"
#include "infra/system/fan_out.h"
#include "infra/workspace/listing.h"
#include "jobs/review/input/prune.h"
#include "jobs/review/input/related.h"
#include "jobs/review/input/tree.h"

namespace stet::review {
namespace {

using context::Document;
using context::Role;

/// Sorted.
Result<std::vector<std::string>> project_files(const Services& services, const Change& change) {
  if (change.github && !change.repository) return std::vector<std::string>{"README.md", "docs/ARCHITECTURE.md"};
  auto files = STET_TRY(change.repository ? change.repository->files() : workspace::list_files(services.workspace));
  // The base still has a document that the change deletes.
  std::ranges::inplace_merge(files, files.insert(files.end(), change.touched.begin(), change.touched.end()));
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

std::vector<Document> wanted_documents(const Request& request, const Change& change,
                                       const std::vector<std::string>& files) {
  config::Context settings = change.config.context;
  settings.auto_detect_relevant_docs &= request.auto_context;
  settings.auto_detect_related_tests &= request.auto_context;
  // Those that are switched off are named too, so that no search hit brings them back.
  settings.architecture.enabled = settings.readme.enabled = true;
  auto documents = context::documents_for(change.paths(), files, settings);
  // Asking git for the rules of every folder is slow. But the checkout says nothing of a pull request's base.
  if (!change.github) {
    std::erase_if(documents, [&](const Document& document) {
      return document.role == Role::Rules && document.path.contains('/') &&
             !std::ranges::binary_search(files, document.path);
    });
  }
  return documents;
}

/// Tests come from after the change, and all else from before it.
Result<> read_documents(const Services& services, const Request& request, const Change& change,
                        std::vector<Document>& documents) {
  const config::Context& settings = change.config.context;
  std::erase_if(documents, [&](const Document& document) {
    return (document.role == Role::Architecture && !(request.architecture && settings.architecture.enabled)) ||
           (document.role == Role::Readme && !settings.readme.enabled) || workspace::may_hold_secrets(document.path);
  });
  for (const bool tests : {false, true}) {
    std::vector<Document*> some;
    std::vector<std::string> paths;
    for (Document& document : documents) {
      if ((document.role == Role::RelatedTests) != tests) continue;
      some.push_back(&document);
      paths.push_back(document.path);
    }
    auto texts = STET_TRY(tests ? read_after(services, change, paths) : read_before(services, change, paths));
    for (std::size_t i = 0; i < some.size(); ++i) some[i]->text = std::move(texts[i]).value_or("");
  }
  std::erase_if(documents, [](const Document& document) { return is_blank(document.text); });
  return {};
}

Result<> gather_context(const Services& services, const Request& request, Plan& plan, const Run& run) {
  const Change& change = plan.change;
  auto pieces = in_background([&] { return pieces_of(change, plan.mask); });
  const auto files = STET_TRY(project_files(services, change));
  const auto words = key_words_of(change);
  const bool searches = request.auto_context && change.config.context.search && is_of_this_workspace(change);
  auto hits = in_background(
      [&] { return searches ? related_code(services, change, files, words, run) : std::vector<context::Hit>{}; });
  plan.documents = wanted_documents(request, change, files);
  std::set<std::string> named;
  for (const Document& document : plan.documents) named.insert(document.path);
  STET_TRY(read_documents(services, request, change, plan.documents));
  for (const Snapshot& file : request.context_files) {
    named.insert(file.name);
    plan.documents.push_back({Role::CustomFiles, file.name, file.text});
  }
  for (const auto& [chunk, score] : hits.get()) {
    if (named.contains(chunk.file)) continue;
    plan.documents.push_back(
        {Role::SearchHits, fmt::format("{}:{}-{}", chunk.file, chunk.lines.first, chunk.lines.last), chunk.text});
  }
  plan.pieces = pieces.get();
  for (Document& document : plan.documents) document.text = plan.mask.mask(document.text);
  prune_documents(services, plan, join(words, " ") + ' ' + join(plan.change_types, " "), run);
  return run.check();
}

}  // namespace

Result<Plan> plan_review(const Services& services, const Request& request, const Run& run) {
  const std::int64_t started = now_ms();
  if (request.samples < 1 || request.samples > kMostSamples) {
    return fail(ErrorKind::Usage, fmt::format("the number of samples must be from 1 to {}", kMostSamples));
  }
  run.progress("context", "gathering context");
  auto memory = in_background([&] { return read_memory(services, request); });
  Plan plan{.change = STET_TRY(read_change(services, request, run))};
  plan.memory = STET_TRY(apply_memory(services, request, memory.get(), plan.change));
  plan.verify = request.verify;
  plan.samples = request.samples;
  plan.change_types = context::change_types_of(plan.change.paths());
  plan.description = plan.mask.mask(plan.change.description);
  plan.instructions = plan.mask.mask(trim(plan.change.config.review.instructions + "\n\n" + request.instructions));
  if (!plan.change.paths().empty()) STET_TRY(gather_context(services, request, plan, run));
  plan.measures = {.context_files = plan.documents.size(),
                   .context_ms = now_ms() - started,
                   .had_instructions = !plan.instructions.empty()};
  return plan;
}

Result<Review> review_changes(const Services& services, const Request& request, const Run& run) {
  return run_review(services, STET_TRY(plan_review(services, request, run)), run);
}

}  // namespace stet::review
