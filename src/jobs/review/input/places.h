// What the search for a change's users and for what it calls have in common.
#pragma once
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "infra/context/name_reader.h"
#include "jobs/review/input/change.h"

namespace stet::review {

using Paths = std::vector<std::string>;

/// A line that has a name.
struct Place {
  int doubt = 0;  ///< That it means the definition in question. See doubt.h.
  context::Reference reference;
  const context::NameReader* file = nullptr;
};
/// Likeliest first.
using Places = std::vector<Place>;

/// The files of a Tree that have been outlined so far.
class ParsedFiles {
 public:
  ParsedFiles(context::Tree tree, bool uses_grammars) : tree_(std::move(tree)), uses_grammars_(uses_grammars) {}

  /// Outlines each file of these lists once, side by side.
  [[nodiscard]] Result<> add(const std::vector<Paths>& lists);
  /// Null for one that was not added, or is no text.
  [[nodiscard]] context::NameReader* find(const std::string& path) const;
  [[nodiscard]] const context::Ancestry& ancestry() const { return ancestry_; }
  [[nodiscard]] const context::Tree& tree() const { return tree_; }

 private:
  context::Tree tree_;
  bool uses_grammars_;
  std::map<std::string, std::unique_ptr<context::NameReader>> readers_;
  context::Ancestry ancestry_;
};

/// Sorted, and each once.
[[nodiscard]] Paths paths_in(const std::vector<Paths>& lists);

/// The `most` least doubtful, and among equals those whose path is most like `near`.
[[nodiscard]] Paths likeliest(const Paths& paths, std::string_view near, std::size_t most,
                              const std::function<int(const std::string&)>& doubt_of);

[[nodiscard]] bool is_in_diff(const Change& change, const context::Reference& line);

}  // namespace stet::review
