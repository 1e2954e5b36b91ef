// What a model is shown of a draft that is too long to send: its headings, and sentences chosen for the passage in
// hand. They are the author's own, so they cost no call, cannot be wrong, and can be quoted.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jobs/gadfly/critic/catalogue.h"
#include "jobs/gadfly/ranges.h"

namespace stet::gadfly {

/// Views the text. Lists of blocks are in the order of the text.
class Digest {
 public:
  /// Of the `included` blocks.
  Digest(std::string_view text, const Blocks& blocks, const std::vector<std::size_t>& included,
         const Catalogue& catalogue);

  [[nodiscard]] const std::string& outline() const { return outline_; }
  /// The sentences elsewhere that have most of the passage's rarer words: where its terms are defined, and its claims
  /// made again or denied.
  [[nodiscard]] std::string related(const std::vector<std::size_t>& passage, std::size_t most_bytes) const;
  /// Those in `windows`, then the related ones, then the story so far: how the earlier paragraphs open.
  [[nodiscard]] std::string running(const std::vector<std::size_t>& passage, const std::vector<Span>& windows,
                                    std::size_t most_bytes) const;

 private:
  struct Entry {
    std::size_t block = 0;
    Span span;
    std::vector<std::string> stems;
  };
  using Choice = std::vector<std::size_t>;  ///< Of `sentences_`.

  [[nodiscard]] Choice most_related(const std::vector<std::size_t>& passage) const;
  /// Adds as many of `wanted` as fit in `room`, and gives the room that is left.
  std::size_t take(const Choice& wanted, std::size_t room, Choice& chosen) const;
  [[nodiscard]] std::string written(Choice chosen) const;

  std::string_view text_;
  std::string outline_;
  std::vector<Entry> sentences_;
  std::unordered_map<std::string, Choice> uses_;  ///< By stem.
};

}  // namespace stet::gadfly
