#include "frontends/lsp/buffers.h"

#include <exception>
#include <utility>

#include "core/outline/language.h"
#include "infra/config/config.h"
#include "infra/workspace/workspace.h"
#include "jobs/edit/edit.h"
#include "jobs/gadfly/gadfly.h"
#include "jobs/review/review.h"

namespace stet::lsp {
namespace {

constexpr std::chrono::milliseconds kTypingPause{400};

bool is_prose_document(const std::string& name, const std::string& language) {
  // Editors call any file that they do not know plain text, so that id counts only for a buffer without a file.
  const bool plain = (language == "plaintext" || language == "text") && !name.substr(name.rfind('/') + 1).contains('.');
  return plain || language == "markdown" || (gadfly::is_prose_file(name) && language != "cmake");
}

/// Text without a file has only the editor's word for its language, and jobs tell that from a name.
std::string extension_for(const std::string& language) {
  const auto* known = language.empty() ? nullptr : outline::language_named(language);
  if (known == nullptr || known->is_prose()) return "";
  return std::filesystem::path(edit::name_for_language(language)).extension().native();
}

bool is_all_read(const Unread& unread) { return unread && unread->empty(); }

}  // namespace

std::string one_line_of(const Error& error) { return error.message + (error.hint.empty() ? "" : ". " + error.hint); }

void tell(frontend::rpc::Connection& connection, MessageType type, const std::string& text) {
  connection.notify("window/showMessage",
                    json::object{{"type", std::to_underlying(type)}, {"message", "stet: " + text}});
}

Buffers::Buffers(const Projects& projects, frontend::rpc::Connection& given_connection, Settings given_settings)
    : connection(given_connection),
      settings(given_settings),
      projects_(projects),
      slow_([this](const std::string& uri) { read_guarded(&Buffers::read_with_model, uri); }),
      quick_([this](const std::string& uri) { read_guarded(&Buffers::read_quickly, uri); }) {}

Buffers::~Buffers() {
  const std::lock_guard lock(mutex_);
  for (auto& [uri, document] : documents_) document.invalidate_work();
  documents_.clear();
}

void Buffers::open(const json::value& params) {
  const json::value& item = field(params, "textDocument");
  const auto uri = string_field(item, "uri");
  auto text = string_field(item, "text");
  if (!uri || !text) return;
  Document document;
  document.uri = *uri;
  const auto path = path_of_uri(*uri);
  const Services& services = projects_.around(path);
  const std::string language = string_field(item, "languageId").value_or("");
  document.note = {path ? services.workspace.name_of_typed(*path) : *uri + extension_for(language), *std::move(text)};
  document.version = integer_field(item, "version").value_or(0);
  document.services = &services;
  document.is_critiqued = settings.gadfly && is_prose_document(document.note.name, language);
  const gadfly::Critic critic = gadfly::critic_of(services);
  document.is_critiqued_by_model =
      document.is_critiqued && critic.uses_model &&
      (critic.hosted ? settings.gadfly_may_use_hosted_model : settings.gadfly_may_use_local_model);
  const std::lock_guard lock(mutex_);
  documents_[*uri].invalidate_work();
  documents_[*uri] = std::move(document);
  quick_.schedule(*uri);
}

void Buffers::change(const json::value& params) {
  const json::value& identifier = field(params, "textDocument");
  const std::string uri = string_field(identifier, "uri").value_or("");
  const std::lock_guard lock(mutex_);
  const auto found = documents_.find(uri);
  if (found == documents_.end()) return;
  Document& document = found->second;
  document.invalidate_work();
  bool understood = field(params, "contentChanges").is_array();
  for (const json::value& content_change : array_field(params, "contentChanges")) {
    understood = understood && document.change(content_change, settings.client.encoding);
  }
  if (!understood) {
    tell(connection, MessageType::Error, "a change to " + document.note.name + " was malformed. Open the file again.");
    return close(uri);
  }
  document.begin_version(integer_field(identifier, "version").value_or(document.version + 1));
  quick_.schedule(uri, kTypingPause);
}

void Buffers::close(const std::string& uri) {
  const std::lock_guard lock(mutex_);
  const auto found = documents_.find(uri);
  if (found == documents_.end()) return;
  connection.notify("textDocument/publishDiagnostics", json::object{{"uri", uri}, {"diagnostics", json::array()}});
  found->second.invalidate_work();
  documents_.erase(found);
}

void Buffers::close_all() {
  const std::lock_guard lock(mutex_);
  if (!documents_.empty())
    tell(connection, MessageType::Error, "a message from the editor was lost. Open your files again.");
  while (!documents_.empty()) close(documents_.begin()->first);
}

std::optional<Document> Buffers::find(const std::string& uri) {
  const std::lock_guard lock(mutex_);
  const auto found = documents_.find(uri);
  return found == documents_.end() ? std::nullopt : std::optional(found->second);
}

void Buffers::refresh_all() {
  const std::lock_guard lock(mutex_);
  for (auto& [uri, document] : documents_) {
    document.invalidate_work();
    document.unread_by_builtin.reset();
    quick_.schedule(uri);
  }
}

void Buffers::look_again() {
  const std::lock_guard lock(mutex_);
  for (const auto& [uri, document] : documents_) quick_.schedule(uri);
}

Run Buffers::run_until(const Document& document, std::stop_token stop) {
  Run run;
  run.stop = std::move(stop);
  run.budget = std::make_shared<Budget>(document.services->config.max_cost);
  run.sink = [this](const Event& event) {
    if (event.kind == Event::Kind::Warning) tell_once(MessageType::Warning, event.text);
  };
  return run;
}

void Buffers::tell_once(MessageType type, const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (told_.insert(text).second) tell(connection, type, text);
}

void Buffers::read_guarded(void (Buffers::*read)(const std::string&), const std::string& uri) {
  try {
    (this->*read)(uri);
  } catch (const std::exception& bug) {
    tell_once(MessageType::Error, std::string("internal error: ") + bug.what());
  }
}

void Buffers::read_quickly(const std::string& uri) {
  const auto seen = find(uri);
  if (!seen) return;
  // With nothing to read, these would only be a copy, and the model's may be newer by the time it is published.
  auto annotations =
      seen->is_critiqued && !is_all_read(seen->unread_by_builtin) ? annotate(*seen, false) : std::nullopt;
  const Result<review::Review> review = review::past_review(*seen->services);
  auto findings = review ? place_findings(*review, seen->note, seen->findings) : std::vector<PlacedFinding>();
  const json::object locks = settings.shows_locks ? locks_to_show(*seen) : json::object();
  const bool fresh = publish(*seen, [&](Document& document) {
    if (annotations) document.annotations = *std::move(annotations);
    document.findings = std::move(findings);
    document.unread_by_builtin.emplace();
    if (!document.is_critiqued_by_model) document.unread_by_model.emplace();
    if (settings.shows_locks) connection.notify("stet/locks", locks);
  });
  if (fresh && seen->is_critiqued_by_model) slow_.schedule(uri);
}

json::object Buffers::locks_to_show(const Document& document) {
  const auto locks = locked_spans(document);
  if (locks) return locks_of(document, *locks, settings.client);
  // Nothing is written under a lock file that cannot be read.
  const LockedSpan all{fence::LockKind::Keep, {0, document.note.text.size()}, one_line_of(locks.error())};
  tell_once(MessageType::Warning, all.why);
  return locks_of(document, {all}, settings.client);
}

void Buffers::read_with_model(const std::string& uri) {
  const auto seen = find(uri);
  // While the built-in critic has something to read, the writer is typing, and this will be scheduled again.
  if (!seen || is_all_read(seen->unread_by_model) || !is_all_read(seen->unread_by_builtin)) return;
  auto annotations = annotate(*seen, true);
  if (!annotations) return;
  publish(*seen, [&](Document& document) {
    document.annotations = *std::move(annotations);
    document.unread_by_model.emplace();
  });
}

std::optional<std::vector<gadfly::Annotation>> Buffers::annotate(const Document& document, bool with_model) {
  gadfly::Request request;
  request.changed = with_model ? document.unread_by_model : document.unread_by_builtin;
  request.known = document.annotations;
  request.builtin_only = !with_model;
  auto review =
      gadfly::analyze(*document.services, document.note, request, run_until(document, document.freshness.get_token()));
  if (!review) {
    if (review.error().kind != ErrorKind::Cancelled) tell_once(MessageType::Error, one_line_of(review.error()));
    return std::nullopt;
  }
  if (review->model_error) tell_once(MessageType::Warning, one_line_of(*review->model_error));
  for (const std::string& notice : review->notices) tell_once(MessageType::Info, document.note.name + ": " + notice);
  return std::move(review->annotations);
}

bool Buffers::publish(const Document& seen, const std::function<void(Document&)>& update) {
  const std::lock_guard lock(mutex_);
  if (seen.freshness.stop_requested()) return false;
  Document& document = documents_.at(seen.uri);
  update(document);
  connection.notify("textDocument/publishDiagnostics", diagnostics_of(document, settings.client));
  return true;
}

}  // namespace stet::lsp
