#include "core/patch/section_chain.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/documents/format.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

constexpr std::string_view kSectionIdStart = "section:";

Span moved_by(Span span, std::size_t from, std::size_t to) { return {span.begin - from + to, span.end - from + to}; }

/// All titles that a request for `title` can fit are filed under its key.
std::string title_key(const outline::PlainTitle& plain, const std::string& title, bool with_number) {
  if (plain.words.empty()) return "sign " + title;
  return "words " + (with_number ? plain.number : "") + '\n' + plain.words;
}

std::string twin_key(std::size_t level, std::string_view title) { return fmt::format("{} {}", level, title); }

bool is_heading(const outline::Block& section, const outline::Header& header, Span head, std::size_t offset) {
  return section.span.begin == offset && section.head == moved_by(head, 0, offset) && section.level == header.level &&
         section.title == header.title;
}

}  // namespace

SectionChain::SectionChain(const SectionedText& whole) : outline_(whole.outline), format_(*whole.outline.format()) {
  // A notebook's headings mean nothing outside their cells.
  if (format_.needs_context == nullptr && !format_.has_own_headings()) return;
  auto links = cut(whole, {0, whole.text.size()}, true);
  if (!links) return;
  share_out({}, *links);
  replace(links_.begin(), links_.end(), *std::move(links));
  if (agrees_with(outline_)) return;
  by_level_.clear();
  by_key_.clear();
  links_.clear();
}

std::optional<SectionChain::Links> SectionChain::cut(const SectionedText& text, Span span, bool is_first) {
  Links links(is_first ? 1 : 0);
  std::vector<std::pair<std::size_t, Link*>> starts;
  if (is_first) starts.emplace_back(0, &links.back());
  for (const outline::Block& section : text.outline.blocks()) {
    const std::size_t begin = section.span.begin;
    if (begin < span.begin || begin >= span.end) continue;
    links.push_back({.header = {section.level, section.title}, .head = moved_by(section.head, begin, 0)});
    starts.emplace_back(begin, &links.back());
  }
  if (starts.empty() || starts.front().first != span.begin) return std::nullopt;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    starts[i].second->text =
        Span{starts[i].first, i + 1 < starts.size() ? starts[i + 1].first : span.end}.in(text.text);
  }
  for (const KnownHeading& known : text.known) {
    if (known.head.begin < span.begin || (known.head.begin >= span.end && span.end < text.text.size())) continue;
    const auto [begin, link] =
        *std::prev(std::ranges::partition_point(starts, [&](auto start) { return start.first <= known.head.begin; }));
    if (known.head.end > begin + link->text.size()) return std::nullopt;
    link->known.push_back({known.id, known.header, moved_by(known.head, begin, 0)});
  }
  return links;
}

ChangeSet SectionChain::changes_of(Place first, Place end) {
  ChangeSet all;
  for (std::size_t offset = 0; first != end; offset += first->old_size, ++first) {
    for (const auto& [span, text] : first->changes.splices()) all.append({moved_by(span, 0, offset), text});
  }
  return all;
}

/// `change` gave the text of `links`. Of a splice whose text goes to several, the first link removes the old bytes.
void SectionChain::share_out(const ChangeSet& change, Links& links) {
  std::size_t next = 0;
  std::size_t old_at = 0;
  std::size_t at = 0;
  for (Link& link : links) {
    const std::size_t old_begin = old_at;
    const std::size_t end = at + link.text.size();
    for (; next < change.splices().size(); ++next) {
      const auto& [span, text] = change.splices()[next];
      const Span written = change.span_after(next);
      if (std::max(written.begin, at) >= end && &link != &links.back()) break;
      const Span own{std::max(written.begin, at), std::min(written.end, end)};
      link.changes.append({moved_by({std::max(span.begin, old_at), span.end}, old_begin, 0),
                           std::string(moved_by(own, written.begin, 0).in(text))});
      old_at = span.end;
      at = own.end;
      if (written.end > end) break;
    }
    old_at += end - std::exchange(at, end);
    link.old_size = old_at - old_begin;
  }
}

void SectionChain::replace(Place first, Place end, Links fresh) {
  for (auto link = first; link != end; ++link) {
    by_level_[link->header.level].erase(link);
    for (const std::string& key : link->keys) by_key_[key].erase(link);
  }
  constexpr std::uint64_t kLast = std::numeric_limits<std::uint64_t>::max();
  const auto spread = [](Links& links, std::uint64_t above, std::uint64_t below) {
    const std::uint64_t step = (below - above) / (links.size() + 1);
    for (Link& link : links) link.order = above += step;
    return step > 0;
  };
  const bool has_room =
      spread(fresh, first == links_.begin() ? 0 : std::prev(first)->order, end == links_.end() ? kLast : end->order);
  for (Link& link : fresh) link.keys = keys_of(link);
  auto link = fresh.cbegin();
  links_.splice(links_.erase(first, end), fresh);
  if (!has_room) spread(links_, 0, kLast);
  for (; link != end; ++link) {
    by_level_[link->header.level].insert(link);
    for (const std::string& key : link->keys) by_key_[key].insert(link);
  }
}

std::vector<std::string> SectionChain::keys_of(const Link& link) const {
  std::vector<std::string> keys;
  const auto add_title = [&](const std::string& title) {
    const outline::PlainTitle plain = outline::plain_title(title, outline_);
    keys.push_back(title_key(plain, title, false));
    if (!plain.number.empty()) keys.push_back(title_key(plain, title, true));
  };
  if (link.header.level == 0) return keys;
  keys.push_back(twin_key(link.header.level, link.header.title));
  add_title(link.header.title);
  for (const KnownHeading& known : link.known) {
    if (!known.id.empty()) keys.push_back(known.id);
    if (known.header.title != link.header.title) add_title(known.header.title);
  }
  return keys;
}

const SectionChain::Places& SectionChain::filed_under(const std::string& key) const {
  static const Places kNone;
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? kNone : found->second;
}

SectionChain::Place SectionChain::parent_of(Place link) const {
  auto parent = links_.begin();
  for (const auto& [level, places] : by_level_) {
    if (level >= link->header.level) break;
    const auto next = places.lower_bound(link);
    if (next != places.begin()) parent = std::max(parent, *std::prev(next), InOrder());
  }
  return parent;
}

SectionChain::Place SectionChain::end_of_section(Place link) const {
  auto end = links_.end();
  for (const auto& [level, places] : by_level_) {
    if (level > link->header.level) break;
    const auto next = places.upper_bound(link);
    if (next != places.end() && (end == links_.end() || InOrder()(*next, end))) end = *next;
  }
  return end;
}

/// All that the last step may fit. Those that the earlier ones may fit go to `passed`.
SectionChain::Places SectionChain::follow(std::span<const std::string> steps, Places& passed) const {
  Places found;
  for (const std::string& step : steps) {
    const std::string title = outline::read_header(step, outline_).title;
    const Places& namesakes = filed_under(title_key(outline::plain_title(title, outline_), title, !step.contains('>')));
    const Places parents = std::exchange(found, &step == steps.data() ? namesakes : Places());
    for (const auto parent : parents) {
      const auto end = end_of_section(parent);
      found.insert(namesakes.upper_bound(parent), end == links_.end() ? namesakes.end() : namesakes.lower_bound(end));
      passed.insert(parent);
    }
  }
  return found;
}

/// At least those that match_sections() gives. Empty for an id that is not the base's, as twins are numbered anew.
SectionChain::Places SectionChain::sections_meant_by(const std::vector<std::string>& path, Places& passed) const {
  const std::string first(trim(path.front()));
  if (path.size() == 1 && first.starts_with(kSectionIdStart)) return filed_under(first);
  if (std::ranges::any_of(path, [](const std::string& step) { return step.contains(kSectionIdStart); })) return {};
  Places found = follow(path, passed);
  if (path.size() == 1 && first.contains('>')) found.merge(follow(outline::steps_of(path.front()), passed));
  return found;
}

/// If a new section above `next` has a sibling with its header, then the nearest namesake of its level is one.
void SectionChain::add_twins(const std::string& header, Place next, Places& shown) const {
  const std::string title = outline::read_header(header, outline_).title;
  for (const auto& [level, places] : by_level_) {
    const Places& twins = filed_under(twin_key(level, title));
    const auto below = next == links_.end() ? twins.end() : twins.lower_bound(next);
    if (below != twins.end()) shown.insert(*below);
    if (below != twins.begin()) shown.insert(*std::prev(below));
  }
}

std::optional<SectionChain::Excerpt> SectionChain::excerpt_for(const SectionTool& tool) const {
  using enum SectionTool::Action;
  if (links_.size() < 2 || tool.header.empty()) return std::nullopt;
  std::vector<std::vector<std::string>> paths;
  if (tool.action != Add) paths.push_back(tool.header);
  if (tool.action == Add || tool.action == Move) paths.push_back(tool.insert_after);
  if (tool.action == Add && tool.insert_after.empty()) paths.back().assign(tool.header.begin(), tool.header.end() - 1);

  Places full;
  Places shown;
  for (const std::vector<std::string>& path : paths) {
    const Places sections = path.empty() ? Places{std::prev(links_.end())} : sections_meant_by(path, shown);
    if (sections.empty()) return std::nullopt;
    for (const auto section : sections) {
      const auto end = end_of_section(section);
      for (auto link = std::prev(section); link != end; ++link) full.insert(link);
      if (end != links_.end()) full.insert(end);
      if (tool.action == Add) add_twins(tool.header.back(), end, shown);
    }
  }
  Excerpt excerpt = excerpt_of(full, std::move(shown));
  if (!stands_alone(excerpt, tool.action)) return std::nullopt;
  return excerpt;
}

SectionChain::Excerpt SectionChain::excerpt_of(const Places& full, Places shown) const {
  // The first of each level sets the ranks, and with the last link they show whether the document has one title.
  for (const auto& [level, places] : by_level_) {
    if (!places.empty()) shown.insert(*places.begin());
  }
  shown.insert(std::prev(links_.end()));
  shown.insert(full.begin(), full.end());
  for (auto link = shown.rbegin(); link != shown.rend(); ++link) shown.insert(parent_of(*link));

  Excerpt excerpt;
  for (const auto link : shown) {
    const bool is_first = link == links_.begin();
    const bool may_change = full.contains(link);
    // A preamble and `\end{document}` decide how the rest is read.
    const bool is_whole = may_change || is_first || (format_.has_own_headings() && std::next(link) == links_.end());
    const std::size_t size = is_whole ? link->text.size() : line_around(link->text, link->head.end - 1).end;
    const bool goes_on = may_change && !excerpt.stretches.empty() && excerpt.stretches.back().end == link;
    if (!is_first && !goes_on) excerpt.text += "\n\n";
    const std::size_t offset = excerpt.text.size();
    excerpt.text.append(link->text, 0, size);
    if (!is_first) excerpt.headings.emplace_back(link, offset);
    for (const KnownHeading& known : link->known) {
      if (!is_whole && known.head.begin >= size) continue;
      const Span head{known.head.begin, std::min(known.head.end, size)};
      excerpt.known.push_back({known.id, known.header, moved_by(head, 0, offset)});
    }
    if (!may_change) continue;
    if (!goes_on) excerpt.stretches.push_back({.first = link, .span = {offset, offset}});
    excerpt.stretches.back().end = std::next(link);
    excerpt.stretches.back().span.end = excerpt.text.size();
  }
  return excerpt;
}

bool SectionChain::stands_alone(const Excerpt& excerpt, SectionTool::Action action) const {
  using enum SectionTool::Action;
  if (format_.needs_context == nullptr) {
    return format_.soundness == nullptr || format_.soundness(excerpt.text).faults.empty();
  }
  const bool takes_text_out = action == Replace || action == Delete || action == Move;
  return std::ranges::none_of(excerpt.stretches, [&](const Excerpt::Stretch& stretch) {
    return format_.needs_context(stretch.span.in(excerpt.text), takes_text_out);
  });
}

bool SectionChain::reads_the_same(const Excerpt& excerpt, const outline::Outline& outline) const {
  return outline.ranks() == outline_.ranks() &&
         std::ranges::equal(outline.blocks(), excerpt.headings, [](const outline::Block& section, const auto& heading) {
           return is_heading(section, heading.first->header, heading.first->head, heading.second);
         });
}

bool SectionChain::put_back(const Excerpt& excerpt, const ChangeSet& change, const SectionedText& result) {
  if (result.outline.ranks() != outline_.ranks()) return false;
  std::vector<Links> replacements;
  std::size_t splices = 0;
  auto headings = std::ssize(excerpt.headings);
  for (const auto& [first, end, span] : excerpt.stretches) {
    const bool is_first = first == links_.begin();
    ChangeSet own;
    for (const Splice& splice : change.splices()) {
      const bool is_inside =
          (is_first || splice.span.begin > span.begin) && (end == links_.end() || splice.span.end < span.end);
      if (is_inside) own.append({moved_by(splice.span, span.begin, 0), splice.text});
    }
    auto links = cut(result, {change.map(span.begin, Side::Before), change.map(span.end, Side::After)}, is_first);
    if (!links) return false;
    share_out(changes_of(first, end).compose(own), *links);
    splices += own.splices().size();
    headings += std::ssize(*links) - std::distance(first, end);
    replacements.push_back(*std::move(links));
  }
  if (splices != change.splices().size() || headings != std::ssize(result.outline.blocks())) return false;
  for (std::size_t i = 0; i < replacements.size(); ++i) {
    replace(excerpt.stretches[i].first, excerpt.stretches[i].end, std::move(replacements[i]));
  }
  return true;
}

std::vector<KnownHeading> SectionChain::known() const {
  std::vector<KnownHeading> all;
  for (std::size_t offset = 0; const Link& link : links_) {
    for (const auto& [id, header, head] : link.known) all.push_back({id, header, moved_by(head, 0, offset)});
    offset += link.text.size();
  }
  return all;
}

bool SectionChain::agrees_with(const outline::Outline& outline) const {
  if (outline.ranks() != outline_.ranks() || outline.blocks().size() + 1 != links_.size()) return false;
  auto link = links_.begin();
  std::size_t offset = 0;
  const outline::Block* above = nullptr;
  for (const outline::Block& section : outline.blocks()) {
    offset += link++->text.size();
    while (above != nullptr && above->level >= section.level) above = outline.parent_of(*above);
    if (!is_heading(section, link->header, link->head, offset) || outline.parent_of(section) != above) return false;
    above = &section;
  }
  return true;
}

}  // namespace stet::patch
