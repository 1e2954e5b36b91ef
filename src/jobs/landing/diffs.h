// Proposals as unified diffs that `git apply` reads.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "core/text/hunks.h"
#include "jobs/landing/proposal.h"

namespace stet::landing {

[[nodiscard]] std::string diff_of(const Proposal& proposal, const Accepted& accepted);
[[nodiscard]] std::string diff_of(const FileChange& file);

/// For each change, the path of the named block that it begins in; empty if there is none.
[[nodiscard]] std::vector<std::string> sections_of(const Proposal& proposal);

/// Shows the changes of a Proposal one at a time, each for the cost of its own lines. The Proposal must outlive it.
class ChangeViews {
 public:
  explicit ChangeViews(const Proposal& proposal);
  [[nodiscard]] LineRange lines(std::size_t index) const;
  [[nodiscard]] std::vector<Hunk> hunks(std::size_t index, std::size_t context = 3) const;
  [[nodiscard]] std::string diff(std::size_t index) const;

 private:
  const Proposal& proposal_;
  std::vector<LineIndex> indexes_;
};

}  // namespace stet::landing
