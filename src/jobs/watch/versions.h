// The bytes that files once had. They are git's own objects where git has exactly those bytes, and else copies.
#pragma once
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "infra/git/repository.h"
#include "infra/workspace/file_write.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/landing.h"
#include "jobs/watch/ledger.h"

namespace stet::watch {

class Versions {
 public:
  Versions(fs::path folder, const workspace::Workspace& workspace);

  /// Null without git.
  [[nodiscard]] const git::Repository* repository() const { return repository_ ? &*repository_ : nullptr; }
  [[nodiscard]] static bool is_copy(std::string_view id) { return id.size() == kCopyDigits; }
  /// Gives its id.
  [[nodiscard]] Result<std::string> keep_copy(std::string_view bytes);
  void remove_copies_but(const std::set<std::string_view>& ids) const;

  /// Reads at once what these steps need from git.
  void fetch(std::span<const Step* const> steps);
  /// The error reads well after the file's name.
  [[nodiscard]] Result<workspace::Content> content_of(const Version& version);
  /// What a file that is `now` would hold had these steps of it never been made.
  [[nodiscard]] Result<landing::Reversed> without(std::span<const Step* const> steps, workspace::Content now);

 private:
  static constexpr std::size_t kCopyDigits = 32;  ///< Fewer than an id of git's has.

  fs::path folder_;
  const workspace::Workspace& workspace_;
  Result<git::Repository> repository_;
  std::map<std::string, std::optional<std::string>> fetched_;
};

}  // namespace stet::watch
