// Edits as JSON, so that those of a stored Proposal can be placed again once its text has moved.
#pragma once
#include <optional>
#include <tuple>
#include <utility>
#include <variant>

#include "core/base/shape.h"
#include "core/patch/edit.h"

namespace stet::patch {

BOOST_DESCRIBE_ENUM(EditLine::Role, Context, Removed, Added)
BOOST_DESCRIBE_ENUM(FinalNewline, Keep, Add, Remove)
BOOST_DESCRIBE_ENUM(SketchEdit::Claim, None, Described, Declared)
BOOST_DESCRIBE_ENUM(SectionTool::Action, Update, Replace, Append, Delete, Add, Rename, Move)
BOOST_DESCRIBE_STRUCT(EditLine, (), (role, text))
BOOST_DESCRIBE_STRUCT(PlaceHints, (), (start_line, landmarks, at_end, every_fit))
BOOST_DESCRIBE_STRUCT(HunkEdit, (), (lines, hints, final_newline, from_tool, may_be_cut))
BOOST_DESCRIBE_STRUCT(PairEdit, (), (old_text, new_text, substring, hints, expected_count))
BOOST_DESCRIBE_STRUCT(SketchEdit, (), (text, claim, is_called_new, is_appended, said_removed))
BOOST_DESCRIBE_STRUCT(CreateEdit, (), (text, final_newline))
BOOST_DESCRIBE_STRUCT(DeleteEdit, (), (quoted))
BOOST_DESCRIBE_STRUCT(RenameEdit, (), (new_name))
BOOST_DESCRIBE_STRUCT(SectionTool, (), (action, header, find_text, text, insert_after))
BOOST_DESCRIBE_STRUCT(Edit, (), (file, action, may_be_recap))

/// One of these is set.
struct TaggedAction {
  std::optional<HunkEdit> hunk;
  std::optional<PairEdit> pair;
  std::optional<SketchEdit> sketch;
  std::optional<CreateEdit> creation;
  std::optional<DeleteEdit> deletion;
  std::optional<RenameEdit> renaming;
  std::optional<SectionTool> section;

  auto all() { return std::tie(hunk, pair, sketch, creation, deletion, renaming, section); }
};
BOOST_DESCRIBE_STRUCT(TaggedAction, (), (hunk, pair, sketch, creation, deletion, renaming, section))

}  // namespace stet::patch

template <>
struct stet::StandIn<stet::patch::Edit::Action> {
  using Type = patch::TaggedAction;

  static Type of(const patch::Edit::Action& action) {
    Type tagged;
    std::visit([&]<class Kind>(const Kind& one) { std::get<std::optional<Kind>&>(tagged.all()) = one; }, action);
    return tagged;
  }

  static patch::Edit::Action back(Type tagged) {
    patch::Edit::Action action;
    const auto take = [&](auto& one) {
      if (one) action = std::move(*one);
    };
    std::apply([&](auto&... each) { (take(each), ...); }, tagged.all());
    return action;
  }
};
