// A document cut at its headings, so that a section tool costs the section that it names and not the whole text.
//
// A tool runs on an excerpt: that section and its neighbours in full, and the bare headings of all others that bear on
// what its names mean. The result is cut again and put back. Whatever an excerpt might get wrong is left to the caller,
// who runs that tool on the whole text.
#pragma once
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/outline/headers.h"
#include "core/outline/outline.h"
#include "core/patch/section_tools.h"
#include "core/text/change_set.h"

namespace stet::patch {

/// A heading that has been seen, and where it is now.
struct KnownHeading {
  std::string id;  ///< In the base, which is what the reply's author saw.
  outline::Header header;
  Span head;
};

/// A text as the tools so far have left it.
struct SectionedText {
  std::string_view text;
  const outline::Outline& outline;  ///< Of its sections.
  std::span<const KnownHeading> known;
};

class SectionChain {
  /// From one section's start to the next one's. The first is what stands above them all, and has level 0.
  struct Link {
    std::string text;
    outline::Header header;
    Span head;
    std::vector<KnownHeading> known;
    ChangeSet changes;  ///< From its share of the chain's first text, which had `old_size` bytes.
    std::size_t old_size = 0;
    std::uint64_t order = 0;
    std::vector<std::string> keys;
  };
  using Links = std::list<Link>;
  using Place = Links::const_iterator;
  struct InOrder {
    bool operator()(Place a, Place b) const { return a->order < b->order; }
  };
  using Places = std::set<Place, InOrder>;

 public:
  struct Excerpt {
    /// Neighbouring links in full. Only these may change.
    struct Stretch {
      Place first;
      Place end;
      Span span;
    };
    std::string text;
    std::vector<KnownHeading> known;
    std::vector<Stretch> stretches;
    std::vector<std::pair<Place, std::size_t>> headings;  ///< With the offset of each link.
  };

  /// The outline must outlive it, unchanged.
  explicit SectionChain(const SectionedText& whole);
  SectionChain(const SectionChain&) = delete;
  SectionChain& operator=(const SectionChain&) = delete;

  [[nodiscard]] std::optional<Excerpt> excerpt_for(const SectionTool& tool) const;
  /// Whether the excerpt, whose outline this is, has the headings that it had in its place.
  [[nodiscard]] bool reads_the_same(const Excerpt& excerpt, const outline::Outline& outline) const;
  /// `change` made `result` of the excerpt. If it gives false, the chain is as it was.
  [[nodiscard]] bool put_back(const Excerpt& excerpt, const ChangeSet& change, const SectionedText& result);

  /// From the first text to the present one.
  [[nodiscard]] ChangeSet changes() const { return changes_of(links_.begin(), links_.end()); }
  [[nodiscard]] std::vector<KnownHeading> known() const;
  /// Whether an outline of the whole present text has just the chain's headings, nested by their levels alone.
  [[nodiscard]] bool agrees_with(const outline::Outline& outline) const;

 private:
  [[nodiscard]] static std::optional<Links> cut(const SectionedText& text, Span span, bool is_first);
  [[nodiscard]] static ChangeSet changes_of(Place first, Place end);
  static void share_out(const ChangeSet& change, Links& links);
  void replace(Place first, Place end, Links fresh);
  [[nodiscard]] std::vector<std::string> keys_of(const Link& link) const;

  [[nodiscard]] const Places& filed_under(const std::string& key) const;
  [[nodiscard]] Place parent_of(Place link) const;
  [[nodiscard]] Place end_of_section(Place link) const;
  [[nodiscard]] Places follow(std::span<const std::string> steps, Places& passed) const;
  [[nodiscard]] Places sections_meant_by(const std::vector<std::string>& path, Places& passed) const;
  void add_twins(const std::string& header, Place next, Places& shown) const;
  [[nodiscard]] Excerpt excerpt_of(const Places& full, Places shown) const;
  [[nodiscard]] bool stands_alone(const Excerpt& excerpt, SectionTool::Action action) const;

  const outline::Outline& outline_;  ///< For its format and ranks, which never change.
  const outline::DocumentFormat& format_;
  Links links_;  ///< Empty if the text cannot be cut.
  std::map<std::size_t, Places> by_level_;
  std::unordered_map<std::string, Places> by_key_;
};

}  // namespace stet::patch
