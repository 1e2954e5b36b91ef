// What a reply asks for, not yet located. Every format is read into these. Their texts have LF line ends.
#pragma once
#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "core/patch/section_tools.h"

namespace stet::patch {

struct EditLine {
  enum class Role { Context, Removed, Added };
  Role role = Role::Context;
  std::string text;  ///< Without its ending.

  [[nodiscard]] bool is_context() const { return role == Role::Context; }
  [[nodiscard]] bool is_removed() const { return role == Role::Removed; }
  [[nodiscard]] bool is_added() const { return role == Role::Added; }
  bool operator==(const EditLine&) const = default;
};

enum class FinalNewline { Keep, Add, Remove };

/// What a reply says about the place of a quote, besides quoting it.
struct PlaceHints {
  std::size_t start_line = 0;          ///< In the file on disk; 0 if none is given.
  std::vector<std::string> landmarks;  ///< Lines that come before the place, outermost first.
  bool at_end = false;
  bool every_fit = false;
  bool starts_line = false;  ///< A line number stood before it, so it cannot start inside a line.
  bool operator==(const PlaceHints&) const = default;
};

/// One hunk of a diff.
struct HunkEdit {
  std::vector<EditLine> lines;
  PlaceHints hints;
  FinalNewline final_newline = FinalNewline::Keep;
  bool from_tool = false;   ///< Git wrote it, so a line number can stand in for context.
  bool may_be_cut = false;  ///< It ends the reply abruptly, which is only in order if it also ends the file.
  bool operator==(const HunkEdit&) const = default;
};

/// Old text and its replacement.
struct PairEdit {
  std::string old_text;
  std::string new_text;
  bool substring = false;  ///< They may start and stop inside a line. Otherwise every line has its ending.
  PlaceHints hints;
  std::size_t expected_count = 0;  ///< How many fits the reply counts on; 0 if it does not say.
  bool may_append = false;  ///< With no old text, it may mean the end of a file that exists, as it does to aider.
  bool operator==(const PairEdit&) const = default;
};

/// Where the prose says that new text goes.
struct SaidPlace {
  enum class Relation { None, After, Before, Inside, AtTop, AfterImports, AtEnd };
  Relation relation = Relation::None;
  std::string name;  ///< Of a definition, or some text of a line. With None, all names that the prose quotes.
  bool operator==(const SaidPlace&) const = default;
};

/// New text alone: a whole file, a fragment, or pieces between elision comments. Creates a file that is missing.
struct SketchEdit {
  enum class Claim {
    None,
    Described,  ///< The prose calls it the whole file.
    Declared,   ///< The format says that it is.
  };
  /// What else the prose may mean by it.
  enum class Caveat { None, MayBeExample, MayBeLinesToRemove };
  std::string text;
  Claim claim = Claim::None;
  bool is_called_new = false;       ///< The prose says to create the file.
  bool is_said_to_replace = false;  ///< The prose says that something is replaced or removed.
  SaidPlace place;
  Caveat caveat = Caveat::None;
  bool operator==(const SketchEdit&) const = default;
};

struct CreateEdit {
  std::string text;
  bool final_newline = true;
  bool operator==(const CreateEdit&) const = default;
};

struct DeleteEdit {
  std::string quoted;  ///< What the reply believes the file to hold, if it says.
  bool operator==(const DeleteEdit&) const = default;
};

struct RenameEdit {
  std::string new_name;
  bool operator==(const RenameEdit&) const = default;
};

struct Edit {
  using Action = std::variant<HunkEdit, PairEdit, SketchEdit, CreateEdit, DeleteEdit, RenameEdit, SectionTool>;
  std::string file;  ///< As the reply spelled it; empty if it named none.
  Action action;
  bool may_be_recap = false;  ///< Only prose makes it an edit, and it may just show what an earlier one does.
  bool follows_last = false;  ///< Its format puts this hunk further down the file than the one before it.
  bool operator==(const Edit&) const = default;
};

}  // namespace stet::patch
