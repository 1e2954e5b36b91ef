// The faults that no paragraph shows alone: a term spelt two ways, an abbreviation used before it is defined, and a
// reference to what is not there.
#pragma once
#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/outline/prose.h"
#include "core/text/snapshot.h"
#include "jobs/gadfly/critic/catalogue.h"
#include "jobs/gadfly/critic/references.h"
#include "jobs/gadfly/critic/tokens.h"

namespace stet::gadfly {

/// Views the catalogue and the note.
class WholeDraft {
 public:
  WholeDraft(const Catalogue& catalogue, const Snapshot& note)
      : catalogue_(catalogue), text_(note.text), references_(note) {}

  /// Each block, in order.
  void add(const outline::ProseBlock& block, const std::vector<Sentence>& sentences);
  /// Appends to `faults`, if the rule's check is one of these.
  void find_faults(const Rule& rule, std::vector<Fault>& faults) const;

 private:
  struct Abbreviation {
    std::string_view first_use;
    std::size_t uses = 0;
    bool is_excused = false;  ///< That use is explained, or needs no explaining.
    std::optional<Span> definition;
  };

  void add_abbreviation(Sentence sentence, std::size_t at);
  void find_spellings(const Rule& rule, std::vector<Fault>& faults) const;

  const Catalogue& catalogue_;
  std::string_view text_;
  std::unordered_map<std::string_view, std::size_t> uses_;   ///< Each key views the first use of its word.
  std::unordered_map<std::string_view, std::size_t> names_;  ///< The same, for words with a capital of their own.
  std::map<std::string_view, Abbreviation> abbreviations_;
  References references_;
};

}  // namespace stet::gadfly
