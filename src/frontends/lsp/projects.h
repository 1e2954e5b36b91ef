// The editor's folders, each with its own settings, locks and reviews.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontends/shared/project.h"

namespace stet::lsp {

/// Filled before any document is opened, and only read from then on.
class Projects {
 public:
  explicit Projects(const Services& started_in) : started_in_(started_in) {}

  [[nodiscard]] Result<> add(const std::string& folder, const Run& run);
  /// The innermost project that holds `path`. Else the first, or with none the one that Stet was started in.
  [[nodiscard]] const Services& around(const std::optional<std::string>& path) const;

 private:
  const Services& started_in_;
  std::vector<std::unique_ptr<frontend::Project>> opened_;
  std::vector<const Services*> all_;
};

}  // namespace stet::lsp
