// The open documents, and the work that keeps their diagnostics fresh off the thread that reads messages.
#pragma once
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "frontends/lsp/debouncer.h"
#include "frontends/lsp/projects.h"
#include "frontends/lsp/views.h"
#include "frontends/shared/rpc.h"
#include "infra/system/run.h"

namespace stet::lsp {

enum class MessageType { Error = 1, Warning, Info };
void tell(frontend::rpc::Connection& connection, MessageType type, const std::string& text);

/// Safe to share between threads. No lock is held while a job runs.
class Buffers {
 public:
  struct Settings {
    Client client;
    bool gadfly = true;
    bool gadfly_may_use_local_model = true;
    bool gadfly_may_use_hosted_model = false;
    bool shows_locks = false;
  };
  Buffers(const Projects& projects, frontend::rpc::Connection& connection, Settings settings);
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;
  ~Buffers();

  // Each takes the parameters of its notification.
  void open(const json::value& params);
  void change(const json::value& params);
  void close(const std::string& uri);
  /// For when a message was lost, so that no copy of a buffer can be trusted until it is opened again.
  void close_all();

  /// A copy, as it is now.
  [[nodiscard]] std::optional<Document> find(const std::string& uri);
  /// Reads the documents again, after something other than their text has changed.
  void refresh_all();
  /// Looks only for new locks and findings, so Gadfly's work goes on.
  void look_again();

  /// A Run for one job, with a budget of its own, whose warnings reach the editor.
  [[nodiscard]] Run run_until(const Document& document, std::stop_token stop);

  frontend::rpc::Connection& connection;
  const Settings settings;

 private:
  /// A bug that one document meets must not take the server down.
  void read_guarded(void (Buffers::*read)(const std::string&), const std::string& uri);
  void read_quickly(const std::string& uri);
  [[nodiscard]] json::object locks_to_show(const Document& document);
  void read_with_model(const std::string& uri);
  [[nodiscard]] std::optional<std::vector<gadfly::Annotation>> annotate(const Document& document, bool with_model);
  /// Calls `update` and publishes, unless the document has changed since `seen` was copied.
  bool publish(const Document& seen, const std::function<void(Document&)>& update);
  void tell_once(MessageType type, const std::string& text);

  const Projects& projects_;
  std::recursive_mutex mutex_;
  std::map<std::string, Document> documents_;
  std::set<std::string> told_;
  // Last, so that their threads end first; the quick one schedules the slow one.
  Debouncer slow_;
  Debouncer quick_;
};

/// The message and the hint, as one line for an editor.
[[nodiscard]] std::string one_line_of(const Error& error);

}  // namespace stet::lsp
