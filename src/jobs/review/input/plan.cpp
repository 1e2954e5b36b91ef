#include "jobs/review/input/plan.h"

#include <algorithm>

#include "core/base/strings.h"
#include "infra/system/environment.h"
#include "infra/system/fan_out.h"
#include "infra/workspace/listing.h"
#include "jobs/review/input/prune.h"
#include "jobs/review/input/related.h"
#include "jobs/review/input/symbols.h"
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
  settings.architecture.enabled = settings.readme.enabled = true;  // take_unwanted() needs their names.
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

/// Removes those that are switched off, and gives their paths, so that no other part brings them back.
std::vector<std::string> take_unwanted(const Request& request, const Change& change, std::vector<Document>& documents) {
  const config::Context& settings = change.config.context;
  std::vector<std::string> paths;
  std::erase_if(documents, [&](const Document& document) {
    const bool is_off =
        (document.role == Role::Architecture && !(request.architecture && settings.architecture.enabled)) ||
        (document.role == Role::Readme && !settings.readme.enabled) || workspace::may_hold_secrets(document.path);
    if (is_off) paths.push_back(document.path);
    return is_off;
  });
  return paths;
}

/// Tests come from after the change, and all else from before it.
Result<> read_documents(const Services& services, const Change& change, std::vector<Document>& documents) {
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

/// Without a passage's lines.
std::string_view file_of(const Document& document) {
  return std::string_view(document.path).substr(0, document.path.rfind(':'));
}

/// Leaves out a passage that the context already has.
void add_passages(std::vector<Document> passages, Plan& plan) {
  for (Document& passage : passages) {
    passage.text = plan.mask.mask(passage.text);
    const auto has_it = [&](const Document& other) {
      return file_of(other) == file_of(passage) && other.text.contains(trim(passage.text));
    };
    if (std::ranges::none_of(plan.documents, has_it)) plan.documents.push_back(std::move(passage));
  }
}

Result<> gather_context(const Services& services, const Request& request, Plan& plan, const Run& run) {
  const Change& change = plan.change;
  const context::Tree tree = tree_after(services, change);
  const bool looks_around = request.auto_context && change.config.context.search && is_of_this_workspace(change);
  auto pieces = in_background([&] { return pieces_of(change, plan.mask); });
  [[maybe_unused]] const auto ahead = in_background([&] {
    if (looks_around) tree.list_ahead();
  });
  auto listed = in_background([&] { return project_files(services, change); });
  const ChangedNames names = names_in(change);
  const auto files = STET_TRY(listed.get());
  plan.documents = wanted_documents(request, change, files);
  std::vector<std::string> named = change.touched;
  for (const Document& document : plan.documents) named.push_back(document.path);
  std::vector<std::string> unsent = take_unwanted(request, change, plan.documents);
  for (const Skipped& skipped : change.skipped) unsent.push_back(skipped.file);
  std::ranges::sort(unsent);
  auto by_symbol =
      in_background([&] { return looks_around ? symbol_context(tree, change, names, unsent, run) : Passages(); });
  STET_TRY(read_documents(services, change, plan.documents));
  for (const Snapshot& file : request.context_files) {
    named.push_back(file.name);
    plan.documents.push_back({Role::CustomFiles, file.name, file.text});
  }
  plan.pieces = pieces.get();
  for (Document& document : plan.documents) document.text = plan.mask.mask(document.text);
  prune_documents(services, plan, names.key_words, run);

  Passages passages = by_symbol.get();
  if (!passages && run.check()) run.warn("The review goes on without related code: " + passages.error().message);
  if (passages) add_passages(*std::move(passages), plan);
  for (const Document& document : plan.documents) named.emplace_back(file_of(document));
  if (looks_around) add_passages(search_hits(tree, change, files.size(), names.key_words, std::move(named), run), plan);
  return run.check();
}

/// A pull request's text, then the messages of the commits.
Result<std::string> description_of(const Change& change) {
  constexpr std::size_t kMostMessages = 20;
  constexpr std::size_t kMessageBytes = 6000;  // For all of them.
  std::string text = change.description;
  if (change.new_tree.kind != Change::Tree::Kind::Git || change.head.empty()) return text;
  const auto messages = STET_TRY(change.repository->messages(change.base, change.head, kMostMessages));
  for (const std::string& message : messages) {
    text += "\n\nCommit: " + shortened(redact(message), kMessageBytes / messages.size());
  }
  return std::string(trim(text));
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
  auto description = in_background([&] { return description_of(plan.change); });
  plan.instructions = plan.mask.mask(trim(plan.change.config.review.instructions + "\n\n" + request.instructions));
  if (!plan.change.paths().empty()) STET_TRY(gather_context(services, request, plan, run));
  plan.description = plan.mask.mask(STET_TRY(description.get()));
  plan.measures = {.context_files = plan.documents.size(),
                   .context_ms = now_ms() - started,
                   .had_instructions = !plan.instructions.empty()};
  return plan;
}

Result<Review> review_changes(const Services& services, const Request& request, const Run& run) {
  return run_review(services, STET_TRY(plan_review(services, request, run)), run);
}

}  // namespace stet::review
