// What a reply would change. Nothing is written until commit.h is given one.
#pragma once
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include "core/base/enums.h"
#include "core/fence/mark.h"
#include "core/patch/edit.h"
#include "core/patch/refusal.h"
#include "core/text/change_set.h"
#include "core/text/snapshot.h"

namespace stet::landing {

/// Replaces a span that the caller has already located, such as a suggestion's or a review fix's.
struct PlacedEdit {
  std::string file;
  Splice splice;
};

/// Everything that a Proposal is made from, besides the Snapshots.
struct Intent {
  std::string reply;                       ///< In any format of `stet apply`.
  std::vector<patch::Edit> edits;          ///< In place of a reply, from a caller that already knows them.
  std::string explanation;                 ///< Goes with `edits`.
  std::string default_file;                ///< The target of a reply's edits that name none.
  std::vector<PlacedEdit> placed;          ///< In place of both.
  std::vector<std::string> only;           ///< Blocks, as `--only` names them.
  std::vector<std::string> keep;           ///< Blocks, as `--keep` names them.
  std::vector<std::string> keep_anywhere;  ///< Blocks to keep in whichever files have them, twins included.
  std::vector<std::string> locked;         ///< Globs of files that may not change at all.
  std::vector<fence::Mark> marks;          ///< KEEP AS-IS comments in the files hold without being listed.
  std::vector<std::string> files;          ///< If any, a change to another file is held back.
  /// For `stet edit`: removes the comments of the Typed marks, carries out Typed deletions, and drops directive
  /// comments from new text. An empty reply is then allowed.
  bool carry_out_directives = false;
  bool check = true;                  ///< Syntax and document rules.
  std::vector<std::size_t> readings;  ///< Those chosen, of the ones that a refusal of this reply offered.
};
// Only what bounds the changes is stored. They are carried over to moved text as they are, and never made again.
BOOST_DESCRIBE_STRUCT(Intent, (), (default_file, keep_anywhere, locked, marks, files, carry_out_directives, check))

/// What the user accepts or rejects as one.
struct Change {
  enum class Kind { Text, Create, Delete, Rename };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, Text, Create, Delete, Rename)
  Kind kind = Kind::Text;
  std::size_t file = 0;  ///< Into Proposal::bases.
  ChangeSet splices;     ///< Whole lines of the base. A move has both of its ends here.
  std::string new_name;  ///< For Rename.
  bool held_back = false;
  std::string reason;   ///< Why it is held back.
  std::size_t tie = 0;  ///< Shared by the ends of a move between files, which are held back together. Else 0.
};
BOOST_DESCRIBE_STRUCT(Change, (), (kind, file, splices, new_name, held_back, reason, tie))

/// The reason of a change that no mark opens the way for.
inline constexpr std::string_view kOutsideTheFence = "outside the fence";

/// Indexes into Proposal::changes.
using Accepted = std::set<std::size_t>;

struct Proposal {
  Intent intent;  ///< With `only` and `keep` turned into marks.
  std::vector<Snapshot> bases;
  std::vector<Change> changes;
  std::vector<patch::Refusal> refusals;  ///< With any, nothing may be written.
  std::vector<std::string> notices;
  std::string explanation;
  std::size_t edit_count = 0;
  /// Of the locks that the allowed changes passed. It is not stored, so a stored Proposal is always judged again.
  std::optional<std::string> locks_revision;

  [[nodiscard]] bool refused() const { return !refusals.empty(); }
  /// The changes inside the fence.
  [[nodiscard]] Accepted allowed() const;
  /// The changes outside it, less those that the user has accepted anyway.
  [[nodiscard]] Accepted held_back(const Accepted& accepted = {}) const;
  [[nodiscard]] Accepted all() const;

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "edit_count", .key = "edits"}});
};
BOOST_DESCRIBE_STRUCT(Proposal, (), (intent, bases, changes, refusals, notices, explanation, edit_count))

/// The accepted changes of one file, joined.
struct FileChange {
  const Snapshot* before = nullptr;  ///< In the Proposal.
  std::string name;                  ///< Afterwards.
  bool exists = true;                ///< Afterwards.
  ChangeSet changes;
};
[[nodiscard]] std::vector<FileChange> file_changes(const Proposal& proposal, const Accepted& accepted);

/// One file once the accepted changes are made. Creation, deletion and renaming show in `exists` and `name`.
struct FileOutcome {
  const Snapshot* before = nullptr;  ///< In the Proposal.
  Snapshot after;                    ///< Its storage is still that of `before`.
  ChangeSet changes;
};

/// Only the files that change. A caller that keeps its text elsewhere than on disk takes the result from here.
[[nodiscard]] std::vector<FileOutcome> outcomes_of(const Proposal& proposal, const Accepted& accepted);

}  // namespace stet::landing
