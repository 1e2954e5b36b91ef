// Finds what has changed on disk since the last look, and keeps the bytes that it finds.
//
// A quick look costs one stat for each folder and each locked file, and starts no process unless a folder has a new
// name in it. So each file that comes or goes is seen at once. An edit of any other file waits for a full look.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "infra/workspace/listing.h"
#include "jobs/watch/file_table.h"
#include "jobs/watch/lock_texts.h"
#include "jobs/watch/versions.h"

namespace stet::watch {

class Survey {
 public:
  Survey(const workspace::Workspace& workspace, const fs::path& state_folder, FileTable& table, Versions& versions,
         std::int64_t& last_look_ns)
      : workspace_(workspace),
        own_folder_(workspace.name_of_typed(state_folder.native()) + '/'),
        table_(table),
        versions_(versions),
        last_look_ns_(last_look_ns) {}

  struct Scope {
    bool is_full = false;
    std::vector<std::string> named;
    std::vector<std::string> settings;
    bool may_unlock = false;  ///< No call is open, so a lock that has gone was not removed by one.
  };
  /// The first look of all only fills the table.
  [[nodiscard]] Result<std::vector<Step>> look(const Scope& scope);
  [[nodiscard]] bool has_changed_table() const { return has_changed_table_; }
  [[nodiscard]] LockTexts lock_texts() const;

 private:
  struct Finding {
    Stamp stamp;
    std::string blob;                     ///< What git's index has for it.
    bool is_news = true;                  ///< Else it was there before, and only comes into view.
    bool is_timely = true;                ///< It has happened since the last look, whatever its change time says.
    std::optional<std::int64_t> when_ns;  ///< In place of its change time.
    std::string id;
    bool has_comment = false;
  };

  void compare_stamps(std::span<const std::string_view> names);
  void read_folder(const std::string& name, Stamp stamp);
  void take_listing(const std::vector<workspace::UnignoredFile>& listing, bool is_full);
  void add_listed(const workspace::UnignoredFile& file);
  bool add_folder(std::string_view name);
  void mark_unlisted();
  void pin(const std::string& name);
  void look_again(const std::string& name, bool is_news);
  [[nodiscard]] std::vector<std::string> names_to_read();
  [[nodiscard]] std::set<std::string> held_by_git(std::vector<std::string> names);
  [[nodiscard]] Result<> keep_findings(bool are_locked);
  void note_step(const std::string& name, const Finding& finding, const Entry& old, const Entry& now);
  [[nodiscard]] Result<> update_locks(bool may_unlock);

  const workspace::Workspace& workspace_;
  std::string own_folder_;
  FileTable& table_;
  Versions& versions_;
  std::int64_t& last_look_ns_;
  bool has_changed_table_ = false;

  // Of the look that is under way.
  std::int64_t since_ns_ = 0;
  bool is_first_ = false;
  bool have_locks_changed_ = false;
  std::map<std::string, Finding> findings_;
  std::set<std::string> unknown_;          ///< Names in changed folders that the table lacks.
  std::vector<std::string> once_ignored_;  ///< Folders, each with a final slash.
  std::vector<std::string> added_;
  std::vector<Step> steps_;
};

}  // namespace stet::watch
