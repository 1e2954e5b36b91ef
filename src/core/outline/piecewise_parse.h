// A parse of a long text that holds the tree of only one piece at a time.
//
// A piece is a run of statements or members, between the beginnings and the ends of all that holds them. Large bodies
// in it are left empty, and read in pieces of their own. The last item of a piece may be cut short, so the next piece
// starts with it again, and each border between items is one that the parser has found:
//
//   (function () { a(); b(); c(); })();   as   (function () {})();
//                                              (function () { a(); b(); })();
//                                              (function () { b(); c(); })();
//
// It can only show that a text is clean. A caller that gets false drops what it has gathered, and parses the whole.
#pragma once
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/language.h"
#include "core/outline/large_bodies.h"
#include "core/outline/syntax_tree.h"

namespace stet::outline {

class PiecewiseParse {
 public:
  /// A node lives only as long as the call.
  using Visit = std::function<void(TSNode)>;
  static constexpr std::size_t kPieceSize = std::size_t{32} * 1024;

  /// Whether the text is long enough to gain from it, and its grammar allows it.
  [[nodiscard]] static bool suits(const Language& language, std::string_view text);
  /// Views the text.
  PiecewiseParse(const Language& language, std::string_view text, std::size_t piece_size = kPieceSize);
  PiecewiseParse(const PiecewiseParse&) = delete;
  PiecewiseParse& operator=(const PiecewiseParse&) = delete;

  /// Visits the root's named children. Then `rest` gets those of each large body that no visit has asked for.
  /// Gives whether all of the text is clean.
  [[nodiscard]] bool run(const Visit& visit, Visit rest = [](TSNode /*node*/) {});
  /// For a node that is being visited, or one inside it.
  void each_child(TSNode node, const Visit& visit);

 private:
  /// A body that is being read.
  struct Level {
    std::size_t body = 0;
    std::string_view type;
    Span item;  ///< The child that is being visited.
  };

  void read_body(std::size_t body, std::string_view type, const Visit& visit);
  /// Gives where the next piece begins, or nothing if this one does not parse as it should.
  std::optional<std::size_t> read_piece(Span piece, const Visit& visit);
  [[nodiscard]] std::vector<Span> ranges_around(Span piece) const;
  [[nodiscard]] std::vector<std::size_t> outermost_bodies_in(Span span) const;
  [[nodiscard]] TSNode node_of(std::size_t body, TSNode root) const;

  const Language& language_;
  std::string converted_;
  std::string_view text_;
  std::size_t piece_size_;
  std::vector<LargeBody> bodies_;
  std::vector<bool> is_read_;
  std::vector<Level> levels_;
  Visit rest_;
  bool has_failed_ = false;
};

}  // namespace stet::outline
