// The fence: which parts of a change the marks allow. Everything is in the coordinates of the base.
#pragma once
#include <span>
#include <string_view>
#include <vector>

#include "core/fence/mark.h"
#include "core/outline/outlined_text.h"
#include "core/text/change_set.h"
#include "core/text/snapshot.h"

namespace stet::fence {

enum class Verdict {
  Allowed,
  Outside,  ///< No mark opens it.
  Kept,     ///< A KEEP mark covers it.
};

struct JudgedSplice {
  Splice splice;  ///< Whole lines.
  Verdict verdict = Verdict::Allowed;
};

/// The marks of the user and typed ones open an outer fence, and a model's marks can only narrow it. With no opening
/// mark, everything is open; with any, in whichever file, the rest is closed. KEEP beats every other mark.
class Fence {
 public:
  /// `marks` are those of all files. The Snapshot must outlive the Fence.
  Fence(const Snapshot& file, std::span<const Mark> marks);

  /// Cuts a change of whole lines wherever the verdict differs from one line to the next, and at each of `cuts`.
  /// The splices come out sorted, and any choice of them can be applied together.
  [[nodiscard]] std::vector<JudgedSplice> judge(const ChangeSet& lines, std::span<const Span> cuts = {}) const;
  /// For creating, deleting or renaming the file.
  [[nodiscard]] Verdict judge_whole_file() const;

  /// Whether any mark, in whichever file, opens text, and so closes the rest.
  [[nodiscard]] bool is_drawn() const { return outer_.active || inner_.active; }
  /// Whether the block is neither open nor holds anything open. KEEP marks do not count here.
  [[nodiscard]] bool closes(const outline::Block& block) const;

 private:
  struct Layer {
    bool active = false;
    std::vector<Span> open;  ///< Sorted, with those that touch joined.
    std::vector<Span> insertable;
    bool allows_imports = false;
  };
  struct Judging;

  const Snapshot& file_;
  outline::OutlinedText outlined_;
  Layer outer_;
  Layer inner_;
  std::vector<Span> kept_;
};

/// A line or a block without its line end, and without a comma before that.
[[nodiscard]] std::string_view without_separator(std::string_view text);

}  // namespace stet::fence
