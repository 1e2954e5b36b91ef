// The gate's first rule: a closed block stands. It compares the outlines before and after, and never sees the reply.
//
// The fence of ranges lets all of these through, since none touches a byte of `check`:
//
//   def check(u):      def check(u):         @cached            """               def check(u):
//       audit(u)           audit(u)          def check(u):      def check(u):         audit(u)
//                          u.admin = True        audit(u)           audit(u)      def check(u):
//                                                               """                   pass
//
// In the result the block must be where the change put it, with the same kind, bytes and parents, and no new namesake.
// follower.h has the second rule, and outline/syntax.h the third.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fence/file_locks.h"
#include "core/outline/definitions.h"
#include "core/text/change_set.h"
#include "core/text/snapshot.h"

namespace stet::fence {

/// Everything that it is given must outlive it.
class Gate {
 public:
  /// `marks` are those of all files, with `locks.marks`. The text is parsed only if something in it is closed.
  Gate(const Snapshot& file, const outline::OutlinedText& outlined, std::span<const Mark> marks,
       const FileLocks& locks);

  /// Nothing is closed, so every change passes.
  [[nodiscard]] bool is_idle() const { return !definitions_; }
  /// Why `change` must be held back; nothing if it passes.
  [[nodiscard]] std::optional<std::string> breach_by(const ChangeSet& change) const;

 private:
  struct Closed {
    const outline::Block* block = nullptr;
    const Mark* lock = nullptr;  ///< Null if it is only outside the fence.
  };
  struct Comparison;

  [[nodiscard]] bool guards_only_sections() const;
  [[nodiscard]] std::optional<std::string> breach_beside_outline(const ChangeSet& change,
                                                                 std::string_view changed) const;

  const outline::OutlinedText& before_;
  const FileLocks& locks_;
  std::vector<Closed> closed_;
  std::optional<outline::Definitions> definitions_;
};

}  // namespace stet::fence
