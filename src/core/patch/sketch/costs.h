// The one cost table of the alignment. A cost is roughly the logarithm of the odds against a step, with a new line at
// 0. So evidence for a place is a negative cost, and a difference of 3 is odds of 20 to 1.
#pragma once

namespace stet::patch::cost {

/// Stet writes only if each reading that gives other bytes costs this much more.
inline constexpr float kMargin = 3;

// Matching a row of the block with the same row of the file.
inline constexpr float kUniqueRow = -6;       ///< A row of some length that the file has once.
inline constexpr float kCommonRow = -2.5F;    ///< The least that a short or repeated row with a word is worth.
inline constexpr float kOwnCloser = -0.5F;    ///< The block's own `{` needs this `}` anyway, so it tells little.
inline constexpr float kInnerSign = -1;       ///< `*/` or `},` amid a piece: new rows need as many as old ones.
inline constexpr float kForeignCloser = -4;   ///< Nothing in its piece opens it, so it must be the file's.
inline constexpr float kSameDefinition = -6;  ///< On top, for the head of a definition with the same name.
inline constexpr float kNewDefinition = -7;   ///< The most for all rows of a new one, which may copy a neighbour.
inline constexpr float kCopiedShare = 0.15F;  ///< What is left for a row that matches outside its own function.
inline constexpr float kReindent = 2;         ///< For each run of rows whose depth changes.
inline constexpr float kLostIndent = 6;       ///< Only the block's first row is at the left edge.

// Revising: the row of the block is a new version of the file's.
inline constexpr float kUnlike = 7;          ///< They share nothing. It falls in step with what they share,
inline constexpr float kAlike = -8;          ///< to this if they share everything,
inline constexpr float kBestRevision = -5;   ///< but never beats a match.
inline constexpr float kDistinct = 0.15F;    ///< It counts in full only if no row nearby comes this close in likeness.
inline constexpr float kSameLabel = -4.5F;   ///< They set the same name or key.
inline constexpr float kKnownElsewhere = 3;  ///< On top, if the file has the row, or a likelier namesake, elsewhere.
inline constexpr float kOtherLabel = 3;      ///< On top, if they set, define or call different ones.

// New rows are often copied from their neighbours, and then they match and resemble those. The second opinion on a
// script that takes rows away therefore looks mainly at the ends of each piece.
inline constexpr float kInnerShare = 0.2F;  ///< What is left for a match further in, or for a revision.
inline constexpr float kAnyRevision = 1;    ///< On top.

// Deleting rows of the file that a piece lacks.
inline constexpr float kDeletion = 3;              ///< The first row,
inline constexpr float kLongerDeletion = 1.5F;     ///< and this times the logarithm of their number.
inline constexpr float kDeletedDefinition = 1.5F;  ///< For each.
inline constexpr float kRewrittenRow =
    0.02F;  ///< In place of all that, for each row of a function that is given whole.
inline constexpr float kDeletionAtSeam = 1.5F;  ///< Rows may as well be skipped there.
inline constexpr float kDeletionAtEdge = 4;     ///< No row of the file follows it in its piece.

// Skipping rows of the file, which stay. Under an elision, and beyond the block's ends, that is free.
inline constexpr float kUnmarkedSkip = 1;      ///< Between the members of a list of changed definitions.
inline constexpr float kEmptyElision = 2;      ///< It stands for nothing.
inline constexpr float kEmptyHint = 5;         ///< Then it was a comment.
inline constexpr float kFunctionGoesOn = 12;   ///< The block has a function from its head, and seems to end it.
inline constexpr float kBlockGoesOn = 2.5F;    ///< The same for a section, a key or an `if`: it may as well not.
inline constexpr float kSectionGoesOn = 1.5F;  ///< An elision follows, which may stand for just that.
inline constexpr float kNewMemberFirst = 8;    ///< A class is shown with nothing but new members, which go last.
inline constexpr float kLeavesBlock = 6;       ///< It passes the end of the block that the sketch is in,
inline constexpr float kLeavesClass = 25;      ///< which is a class or a key that is shown only to lead there.

// The place of a piece.
inline constexpr float kUnplaced = 9;           ///< None of its rows is the file's.
inline constexpr float kLikeliestPlace = 8.5F;  ///< Of places that are all in doubt, this one is offered.
inline constexpr float kUsualPlace = 2;         ///< But it goes where such things go, or where the prose says.
inline constexpr float kLooseEnd = 4;  ///< It starts or ends with a row that the file has, but is not matched there,
inline constexpr float kLooseUniqueEnd = 7;  ///< and that the file has once,
inline constexpr float kLooseFirmEnd = 40;   ///< next to another such row.
inline constexpr float kTorn = 12;           ///< Its edge does not fit the tree: it would adopt or orphan rows.
inline constexpr float kLostMargin = 1;      ///< The block is given at the left edge.
inline constexpr float kOtherMargin = 4;     ///< It is shifted in some other way, or shifts between pieces.

// Writing a comment that may be an elision.
inline constexpr float kWrittenHint = 1;
inline constexpr float kWrittenDots = 4;

}  // namespace stet::patch::cost
