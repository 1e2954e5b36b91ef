// The names that a change defines anew, removes or calls. Pure.
#pragma once
#include <string>
#include <vector>

#include "jobs/review/input/change.h"

namespace stet::review {

/// A definition, as other code names it.
struct Symbol {
  std::string word;   ///< "get".
  std::string owner;  ///< "Cache". Empty at the top level.
  std::string file;
};

struct ChangedSymbol : Symbol {
  /// Gravest first.
  enum class Harm {
    Gone,    ///< Removed or renamed.
    Moved,   ///< A file that is gone, which only imports name.
    Head,    ///< Its parameters, its decorators, or all of a constant or a type.
    Inside,  ///< Only its body.
  };
  Harm harm = Harm::Inside;
  LineRange lines;           ///< After the change, if it is still there.
  bool is_special = false;   ///< A constructor or the like. Only overrides name it, and callers name its type.
  bool is_imported = false;  ///< The file only imported it, and so may those that import it from there.

  [[nodiscard]] bool is_grave() const { return harm < Harm::Inside; }
};

/// A function, a type or a constant that a new line names.
struct CalledName {
  std::string word;
  const ChangedFile* file = nullptr;
  std::string line;
};

/// Views the Change.
struct ChangedNames {
  std::vector<ChangedSymbol> changed;  ///< Gravest first. New definitions are not among them: the diff has their uses.
  std::vector<CalledName> called;      ///< Each word once.
  std::vector<std::string> key_words;  ///< The few that say most of what the change is about.
};

[[nodiscard]] ChangedNames names_in(const Change& change);

}  // namespace stet::review
