#include "core/patch/section_tools.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "core/anchor/locator.h"
#include "core/base/strings.h"
#include "core/fence/keep_comments.h"
#include "core/outline/documents/format.h"
#include "core/outline/headers.h"
#include "core/patch/section_chain.h"
#include "core/patch/section_content.h"
#include "core/patch/section_splices.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

class SectionEditor {
  using Block = outline::Block;
  using Header = outline::Header;
  using Known = KnownHeading;
  using Outline = outline::Outline;
  using Path = std::vector<std::string>;
  using Sections = std::vector<const Block*>;
  template <class T = void>
  using Outcome = std::expected<T, Refusal>;

 public:
  SectionEditor(const outline::Language& language, std::string_view base)
      : language_(language), format_(*language.traits.document), base_(base), text_(base), outline_(sections_in(base)) {
    for (const Block& section : outline_.blocks()) known_.push_back({section.id, header_of(section), section.head});
  }

  Outcome<> run(const SectionTool& tool) {
    using enum SectionTool::Action;
    if (tool.header.empty())
      return refuse(RefusalCode::Malformed, "the tool names no section", "Give `section_header`.");
    shift_.reset();
    if (tool.action == Add) return add(tool);
    if (tool.action == Delete) return remove(tool.header);
    const Block section = *STET_TRY(find(tool.header));
    note_shift(tool.header, section);
    if (tool.action == Update) return update(section, tool);
    if (tool.action == Replace) return replace(section, tool.text);
    if (tool.action == Rename) return rename(section, tool.text);
    if (tool.action == Move) return move(section, tool.insert_after);
    return append(section, tool.text);
  }

  /// Runs the first tools each on an excerpt, for as long as that gives what run() would. Gives their number.
  std::size_t run_on_excerpts(std::span<const SectionTool> tools) {
    SectionChain chain({text_, outline_, known_});
    std::vector<std::string> notices;
    std::size_t done = 0;
    for (const SectionTool& tool : tools) {
      const auto excerpt = chain.excerpt_for(tool);
      if (!excerpt) break;
      SectionEditor part(language_, excerpt->text);
      part.known_ = excerpt->known;
      // A refusal, or a delete that is skipped, tells of the nearest sections, which may be anywhere.
      if (!chain.reads_the_same(*excerpt, part.outline_) || !part.run(tool)) break;
      if (tool.action == SectionTool::Action::Delete && part.changes_.empty()) break;
      if (!chain.put_back(*excerpt, part.changes_, {part.text_, part.outline_, part.known_})) break;
      std::ranges::move(part.notices_, std::back_inserter(notices));
      ++done;
    }
    if (done == 0) return 0;
    const ChangeSet change = chain.changes();
    std::string text = change.apply(text_);
    Outline outline = sections_in(text);
    if (!chain.agrees_with(outline)) return 0;
    known_ = chain.known();
    text_ = std::move(text);
    outline_ = std::move(outline);
    changes_ = changes_.compose(change);
    std::ranges::move(notices, std::back_inserter(notices_));
    return done;
  }

  SectionChanges finish() && { return {text_ == base_ ? ChangeSet() : std::move(changes_), std::move(notices_)}; }

 private:
  [[nodiscard]] Outline sections_in(std::string_view text) const { return Outline::of_sections(text, &format_); }

  /// A KEEP AS-IS above a heading lies in the section before it, but goes with that heading.
  [[nodiscard]] Span without_next_lock(Span span) const {
    if (is_blank(std::string_view(text_).substr(span.end))) return span;
    for (const fence::KeepComment& lock : fence::keep_comments({language_, text_})) {
      if (lock.shares_line || lock.lines.end != span.end) continue;
      return {span.begin, std::max(span.begin, sections::content_end(text_, lock.lines.begin))};
    }
    return span;
  }
  [[nodiscard]] std::vector<outline::SharedLines> shared_in(Span part, std::string_view replacement = {}) const {
    if (format_.shared_lines == nullptr || part.empty()) return {};
    return format_.shared_lines(text_, part, replacement);
  }
  /// From below the heading to `end`.
  [[nodiscard]] static Span body_of(const Block& section, std::size_t end) {
    return {section.head.end, std::max(section.head.end, end)};
  }
  /// Like a lock, a tag that opens around the next heading lies in this section but goes with that one.
  [[nodiscard]] std::size_t text_end(const Block& section, Span span) const {
    const std::size_t end = without_next_lock(span).end;
    const auto shared = shared_in(body_of(section, end));
    const bool opens = !shared.empty() && shared.back().kind == outline::SharedLines::Kind::Opener;
    return opens && shared.back().span.end == end ? sections::content_end(text_, shared.back().span.begin) : end;
  }
  /// Null stands for the whole text.
  [[nodiscard]] std::size_t end_of(const Block* section) const {
    return section != nullptr ? text_end(*section, section->span)
                              : above_back_matter(sections::content_end(text_, text_.size()));
  }
  [[nodiscard]] std::size_t above_back_matter(std::size_t end, bool or_rule = false) const {
    return format_.has_own_headings() ? sections::above_back_matter(language_, text_, end, or_rule) : end;
  }
  [[nodiscard]] Span own_text(const Block& section) const {
    return {section.span.begin, above_back_matter(sections::own_text(text_, outline_, section).end)};
  }

  /// A model may call `\section{A}` "## A". The other hashes of that tool then count from there.
  void note_shift(const Path& path, const Block& section) {
    const Header asked = outline::read_header(last_step(path), outline_);
    if (!format_.has_own_headings() || asked.level == 0 || !asked.spelling.empty()) return;
    shift_ = static_cast<std::ptrdiff_t>(section.level) - static_cast<std::ptrdiff_t>(asked.level);
  }

  /// `content` in the document's own syntax, to take the place of `old` under that header.
  [[nodiscard]] std::string fitted(std::string_view content, const Header& header, Span old) const {
    if (!format_.has_own_headings()) return std::string(content);
    const auto next = std::ranges::find_if(outline_.blocks(), [&](const Block& b) { return b.span.begin >= old.end; });
    const Span following{old.end, next == outline_.blocks().end() ? text_.size() : next->span.begin};
    return sections::fitted(
        content, {language_, outline_.ranks(), old.in(text_), following.in(text_), header.title, header.level, shift_});
  }

  [[nodiscard]] std::string_view attached_in(std::size_t level, std::string_view below) const {
    return below.substr(0, format_.attached_size == nullptr ? 0 : format_.attached_size(level, below));
  }

  /// The heading with the lines below it that are its own, unless `body` brings them along.
  [[nodiscard]] Span kept_head(const Block& section, std::size_t end, std::string_view body) const {
    const std::string_view attached = attached_in(section.level, body_of(section, end).in(text_));
    const bool is_replaced = !attached_in(section.level, sections::without_blank_edges(body)).empty() ||
                             with_endings(body, "\n").contains(with_endings(trim(attached), "\n"));
    return {section.head.begin, section.head.end + (is_replaced ? 0 : attached.size())};
  }

  /// Whole lines go or move, so what shares its line with a heading would be taken along.
  Outcome<> check_stands_alone(const Block& section) const {
    if (!format_.has_own_headings() || section.title.empty() ||
        outline::read_header(section.head.in(text_), outline_).level > 0) {
      return {};
    }
    return refuse(RefusalCode::Malformed, fmt::format("other text stands on the line of \"{}\"", section.header),
                  "Put the heading at the start of a line first.", {section.head});
  }

  Outcome<> append(const Block& section, std::string_view given) {
    Span own = own_text(section);
    own.end = above_back_matter(text_end(section, own), true);
    const std::string content = fitted(given, header_of(section), {own.end, own.end});
    if (format_.append_point != nullptr) own.end = format_.append_point(text_, own, content);
    if (!format_.has_own_headings()) return commit(sections::append_content(text_, own, content));
    if (is_blank(content)) return {};
    if (const auto joined = sections::join_last_block(language_, text_, own, content)) return commit(*joined);
    const std::string_view ending = ending_near(text_, own.end - 1);
    return commit(sections::insert_block(text_, own.end, with_endings(sections::without_blank_edges(content), ending)));
  }

  Outcome<> update(const Block& section, const SectionTool& tool) {
    if (tool.find_text.empty())
      return refuse(RefusalCode::Malformed, "`find_text` is empty", "Quote the text to replace.");
    const auto places = sections::occurrences(text_, section.span, tool.find_text);
    const ChangeSet change =
        places.empty() ? STET_TRY(update_loosely(section, tool)) : sections::replace_each(text_, places, tool.text);
    notices_.push_back(fmt::format("replaced {} in \"{}\"",
                                   counted(std::max<std::size_t>(places.size(), 1), "occurrence"), section.header));
    commit_in_place(change);
    return {};
  }

  Outcome<ChangeSet> update_loosely(const Block& section, const SectionTool& tool) const {
    const auto found = anchor::locate(section.span.in(text_), {.quote = tool.find_text});
    const auto in_text = [&](Span span) {
      return Span{section.span.begin + span.begin, section.span.begin + span.end};
    };
    // A quote that leaves out markup may cover half of a pair of marks, so it does not count.
    if (found.writable() && fold(in_text(found.span).in(text_)) == fold(tool.find_text)) {
      return sections::replace_respelled(text_, in_text(found.span), tool.find_text, tool.text);
    }
    std::vector<Span> near;
    if (found.found()) near.push_back(in_text(found.span));
    for (const auto& candidate : found.candidates) near.push_back(in_text(candidate.span));
    std::string hint = "Copy `find_text` exactly from the section, or use replace_section.";
    const auto elsewhere = sections::occurrences(text_, {0, text_.size()}, tool.find_text);
    if (const Block* other = elsewhere.empty() ? nullptr : outline_.innermost_around(elsewhere.front())) {
      hint = fmt::format("That text is in \"{}\". {}", other->header, hint);
      near.push_back(elsewhere.front());
    }
    return refuse(RefusalCode::NoMatch,
                  fmt::format("\"{}\" is not in \"{}\"", shortened(tool.find_text, 120), section.header),
                  std::move(hint), near);
  }

  Outcome<> replace(const Block& section, std::string_view content) {
    std::vector<std::string> titles{section.title};
    for (const Known& known : known_) {
      if (known.head.overlaps(section.head)) titles.push_back(known.header.title);
    }
    const auto subsections = outline_.children_of(&section);
    // Read back whole, a section opens with its comment and its heading, which may read otherwise out of place.
    const auto drop_start = [&](Span old) {
      const std::string lines = with_endings(old.in(text_), ending_near(content, 0));
      const bool repeats = !ending_of(lines).empty() && content.starts_with(lines);
      if (repeats) content.remove_prefix(lines.size());
      return repeats;
    };
    drop_start({section.span.begin, section.own_begin});
    if (drop_start({section.own_begin, section.head.end})) titles.clear();
    const std::string body = without_repeated_heading(fitted(content, header_of(section), section.span), titles,
                                                      subsections.empty() ? nullptr : subsections[0]);
    const bool has_headings = !sections_in(body).blocks().empty();
    const std::size_t end = without_next_lock(has_headings ? section.span : own_text(section)).end;
    const Span old = body_of(section, end);
    const std::string whole = sections::with_kept(text_, old, shared_in(old, body), body);
    return commit(sections::replace_content(text_, kept_head(section, end, body), old.end, whole), end);
  }

  Outcome<> remove(const Path& path) {
    Header wanted = outline::read_header(last_step(path), outline_);
    // Hashes are not this document's way to give a level.
    if (format_.has_own_headings() && wanted.spelling.empty()) wanted.level = 0;
    Sections found = matches(path);
    Sections alike = found;
    std::erase_if(found,
                  [&](const Block* section) { return wanted.level > 0 && !has_had_level(*section, wanted.level); });
    if (!found.empty()) {
      const Block& section = *STET_TRY(the_only(found, path));
      STET_TRY(check_stands_alone(section));
      const Span lines = without_next_lock(section.span);
      return commit(sections::remove_lines(text_, lines, shared_in(body_of(section, lines.end))), lines.end);
    }
    for (const Block& section : outline_.blocks()) {
      if (alike.empty() && path.size() == 1 && outline::titles_resemble(section.title, wanted.title)) {
        alike = {&section};
      }
    }
    if (!alike.empty()) {
      return refuse(RefusalCode::NoSection, fmt::format("no section has the level and number of \"{}\"", spelled(path)),
                    "To delete a section, give its header exactly.", heads_of(alike));
    }
    const Sections nearest = outline::nearest_sections(outline_, path.back(), 1);
    notices_.push_back(fmt::format("there is no section \"{}\" to delete, so it was skipped{}", spelled(path),
                                   nearest.empty() ? "" : fmt::format(" (the nearest is \"{}\")", nearest[0]->header)));
    return {};
  }

  Outcome<> add(const SectionTool& tool) {
    // Without `insert_after`, the ancestors in an array of headers say where it goes.
    const bool into_parent = tool.insert_after.empty() && tool.header.size() > 1;
    const Path place = into_parent ? Path(tool.header.begin(), std::prev(tool.header.end())) : tool.insert_after;
    const Block* after = place.empty() ? nullptr : STET_TRY(find(place));
    if (after != nullptr) note_shift(place, *after);
    Header header = STET_TRY(new_header(tool.header.back()));
    if (header.level == 0)
      header.level = std::min<std::size_t>(usual_level(after) + (into_parent ? 1 : 0), format_.deepest_level);
    const std::size_t at = end_of(after);
    if (const Block* twin = twin_at(at, header)) {
      return refuse(RefusalCode::SectionExists, fmt::format("the section \"{}\" is already there", twin->header),
                    "Use append_section or replace_section on it, or choose another header.", {twin->head});
    }
    std::string block = format_.write_heading(header, outline_.ranks(), "");
    const std::string whole = without_repeated_heading(fitted(tool.text, header, {at, at}), {header.title}, nullptr);
    const std::string_view body = sections::without_blank_edges(whole);
    if (!body.empty()) block.append(attached_in(header.level, body).empty() ? "\n\n" : "\n").append(body);
    return commit(sections::insert_block(text_, at, with_endings(block, ending_near(text_, at > 0 ? at - 1 : 0))));
  }

  Outcome<> rename(const Block& section, std::string_view wanted) {
    Header header = STET_TRY(new_header(wanted));
    if (header.level == 0) header.level = section.level;
    commit_in_place(sections::rewrite_heading(text_, outline_, section, header));
    return {};
  }

  Outcome<> move(const Block& section, const Path& place) {
    const Block* after = place.empty() ? nullptr : STET_TRY(find(place));
    if (after != nullptr && section.span.contains(after->span)) {
      return refuse(RefusalCode::Malformed,
                    fmt::format("\"{}\" cannot be moved after itself or a part of itself", section.header),
                    "Give `insert_after` a section outside it.", {after->head});
    }
    STET_TRY(check_stands_alone(section));
    const std::size_t at = end_of(after);
    const Span moved = without_next_lock(section.span);
    if (at == end_of(&section) || at == sections::content_end(text_, moved.begin)) return {};

    const auto kept = shared_in(body_of(section, moved.end));
    const ChangeSet thinning = sections::remove_kept(text_, moved, kept);
    const Span thinned{moved.begin, thinning.map(moved.end, Side::After)};
    const std::string block(without_ending(thinned.in(thinning.apply(text_))));
    std::vector<Known> carried = known_;
    std::erase_if(carried, [&](const Known& known) { return !moved.contains(known.head); });
    for (Known& known : carried) known.head = thinning.map(known.head);
    const ChangeSet removal = sections::remove_lines(text_, moved, kept);
    STET_TRY(commit(removal, moved.end));
    const std::size_t target = sections::content_end(text_, removal.map(at, Side::Before));
    STET_TRY(commit(sections::insert_block(text_, target, block)));
    const std::size_t begin = text_.find(block, target);
    for (Known& known : carried) {
      known.head = {known.head.begin - moved.begin + begin, known.head.end - moved.begin + begin};
      known_.push_back(std::move(known));
    }
    return {};
  }

  /// For a change that adds or removes whole blocks. The heading after it, or after `end`, must stay a heading: a
  /// setext one needs a blank line above it, and none survives a fence that is left open.
  Outcome<> commit(const ChangeSet& change, std::size_t end = 0) {
    if (change.empty()) return {};
    end = std::max(end, change.splices().back().span.end);
    const auto next = std::ranges::find_if(outline_.blocks(), [&](const Block& b) { return b.head.begin >= end; });
    const bool has_next = next != outline_.blocks().end();
    const std::size_t next_at = has_next ? change.map(next->head.begin, Side::After) : 0;
    std::erase_if(known_, [&](const Known& known) {
      return change.alters(span_of(without_ending(known.head.in(text_)), text_));
    });
    apply(change);
    if (!has_next || has_heading_at(next_at)) return {};
    const std::string ending(ending_near(text_, next_at));
    apply(ChangeSet({{next_at, next_at}, ending}));
    if (has_heading_at(next_at + ending.size())) return {};
    return refuse(RefusalCode::Malformed,
                  "the new text leaves a fence or another block open, which would swallow the next section",
                  "Close it.");
  }

  /// For a change that may reword headings, which then answer to both names.
  void commit_in_place(const ChangeSet& change) {
    for (const Block& section : outline_.blocks()) {
      if (change.alters(section.head)) known_.push_back({"", header_of(section), section.head});
    }
    apply(change);
  }

  void apply(const ChangeSet& change) {
    text_ = change.apply(text_);
    changes_ = changes_.compose(change);
    outline_ = sections_in(text_);
    for (Known& known : known_) known.head = change.map(known.head);
  }

  [[nodiscard]] const Block* section_of(const Known& known) const {
    const Block* section =
        known.head.empty() ? nullptr : outline_.innermost_around({known.head.begin, known.head.begin});
    return section != nullptr && section->head.overlaps(known.head) ? section : nullptr;
  }
  [[nodiscard]] bool has_heading_at(std::size_t at) const {
    const Block* section = outline_.innermost_around({at, at});
    return section != nullptr && section->head.begin == at;
  }
  [[nodiscard]] bool has_had_level(const Block& section, std::size_t level) const {
    return section.level == level || std::ranges::any_of(known_, [&](const Known& known) {
             return known.header.level == level && known.head.overlaps(section.head);
           });
  }

  [[nodiscard]] Sections matches(const Path& path) const {
    // Twins are renumbered as tools run, so an id means what it meant in the base.
    const std::string_view id = path.size() == 1 ? trim(path[0]) : "";
    if (const auto known = std::ranges::find(known_, id, &Known::id); !id.empty() && known != known_.end()) {
      return section_of(*known) != nullptr ? Sections{section_of(*known)} : Sections();
    }
    std::vector<outline::FormerHeader> former;
    for (const Known& known : known_) {
      const Block* section = section_of(known);
      if (section != nullptr && (section->title != known.header.title || section->level != known.header.level)) {
        former.push_back({section, known.header});
      }
    }
    return outline::match_sections(outline_, path, former);
  }

  Outcome<const Block*> find(const Path& path) const { return the_only(matches(path), path); }

  Outcome<const Block*> the_only(const Sections& found, const Path& path) const {
    constexpr std::size_t kMostNear = 5;
    if (found.size() == 1) return found.front();
    if (found.size() > 1) {
      std::vector<std::string> choices;
      for (const Block* twin : std::span(found).first(std::min(found.size(), kMostListed))) {
        const auto known = std::ranges::find_if(known_, [&](const Known& k) { return section_of(k) == twin; });
        choices.push_back(
            fmt::format("\"{}\" ({})", outline_.path_of(*twin), known != known_.end() ? known->id : twin->id));
      }
      return refuse(RefusalCode::Ambiguous, fmt::format("\"{}\" fits {} sections", spelled(path), found.size()),
                    fmt::format("Name one by its path or its id: {}.", join(choices, ", ")), heads_of(found));
    }
    Sections nearest = outline::nearest_sections(outline_, path.back(), kMostNear);
    if (nearest.empty()) {
      for (const Block& section : outline_.blocks()) nearest.push_back(&section);
      std::ranges::stable_sort(nearest, {}, &Block::level);
      nearest.resize(std::min(nearest.size(), kMostListed));
      std::ranges::sort(nearest);
    }
    return refuse(RefusalCode::NoSection, fmt::format("there is no section \"{}\"", spelled(path)),
                  nearest.empty() ? "The document has no headings." : "Copy the header as the document has it.",
                  heads_of(nearest));
  }

  /// The section with this header among the siblings that a new one at `at` would have.
  [[nodiscard]] const Block* twin_at(std::size_t at, const Header& header) const {
    const Block* parent = at == 0 ? nullptr : outline_.innermost_around({at - 1, at});
    while (parent != nullptr && parent->level >= header.level) parent = outline_.parent_of(*parent);
    for (const Block* sibling : outline_.children_of(parent)) {
      if (sibling->level == header.level && sibling->title == header.title) return sibling;
    }
    return nullptr;
  }

  [[nodiscard]] std::size_t usual_level(const Block* after) const {
    if (after != nullptr) return after->level;
    const Sections top = outline_.children_of(nullptr);
    if (!format_.title_is_a_heading) return top.empty() ? 1 : top.back()->level;
    const bool is_a_title = top.size() == 1 && top[0]->level == 1;
    return top.empty() || is_a_title ? 2 : top.back()->level;
  }

  Outcome<Header> new_header(std::string_view text) const {
    Header header = outline::read_header(text, outline_);
    if (shift_ && header.level > 0 && header.spelling.empty()) {
      header.level =
          static_cast<std::size_t>(std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(header.level) + *shift_, 1));
    }
    header.level = std::min(header.level, format_.deepest_level);
    if (!header.title.empty() && header.title.find_first_of("\r\n") == std::string::npos) return header;
    return refuse(RefusalCode::Malformed, "a new header must be one line of text", R"(Write it as "## Title".)");
  }

  /// The result opens with a line break, so that it is never read as front matter.
  [[nodiscard]] std::string without_repeated_heading(std::string_view content, const std::vector<std::string>& titles,
                                                     const Block* first_subsection) const {
    std::string body = "\n" + std::string(sections::without_blank_edges(content));
    const Outline parsed = sections_in(body);
    if (parsed.blocks().empty()) return body;
    const Block& first = parsed.blocks().front();
    // Ranks are the document's, which a piece of it cannot know.
    const Header own = format_.has_ranks ? outline::read_header(first.head.in(body), outline_) : header_of(first);
    const bool is_subsection =
        first_subsection != nullptr && first_subsection->level == own.level && first_subsection->title == first.title;
    const std::string above = body.substr(0, first.span.begin);
    const bool repeats =
        !is_subsection && (above.size() == 1 || (format_.has_own_headings() && is_only_comments(above))) &&
        std::ranges::any_of(titles, [&](const auto& t) { return outline::titles_resemble(t, first.title); });
    return repeats ? above + body.substr(first.head.end) : body;
  }
  [[nodiscard]] bool is_only_comments(std::string_view text) const {
    const Outline blocks(language_, text);
    return std::ranges::all_of(blocks.blocks(), [](const Block& b) { return b.kind == outline::BlockKind::Comment; });
  }

  static Header header_of(const Block& section) { return {section.level, section.title}; }
  static std::string spelled(const Path& path) { return shortened(join(path, " > "), 200); }
  std::string_view last_step(const Path& path) const {
    const std::string_view last = path.back();
    if (!last.contains('>') || (!last.contains(" > ") && !outline::read_header(last, outline_).spelling.empty()))
      return last;
    const bool is_one_header = std::ranges::any_of(outline_.blocks(), [&](const Block& section) {
      return section.title.contains('>') && outline::titles_resemble(section.title, outline::read_header(last).title);
    });
    return is_one_header ? last : last.substr(last.rfind('>') + 1);
  }
  static std::vector<Span> heads_of(const Sections& found) {
    std::vector<Span> heads;
    for (const Block* section : found) heads.push_back(section->head);
    return heads;
  }

  /// `places` are in the present text; candidates are numbered as the base is.
  [[nodiscard]] std::unexpected<Refusal> refuse(RefusalCode code, std::string message, std::string hint,
                                                const std::vector<Span>& places = {}) const {
    constexpr std::size_t kLongestShown = 2000;
    Refusal refusal{.code = code, .message = std::move(message), .hint = std::move(hint)};
    const ChangeSet back = changes_.invert(base_);
    const LineIndex index(base_);
    for (const Span place : std::span(places).first(std::min(places.size(), kMostListed))) {
      refusal.candidates.push_back(
          {index.lines_of(back.map(place)), shortened(whole_lines(text_, place).in(text_), kLongestShown)});
    }
    return std::unexpected(std::move(refusal));
  }

  static constexpr std::size_t kMostListed = 20;

  const outline::Language& language_;
  const outline::DocumentFormat& format_;
  std::string_view base_;
  std::string text_;
  Outline outline_;
  ChangeSet changes_;
  std::vector<Known> known_;
  std::vector<std::string> notices_;
  std::optional<std::ptrdiff_t> shift_;  ///< From the present tool's count of hashes to a level.
};

}  // namespace

std::expected<SectionChanges, Refusal> apply_section_tools(std::string_view text, std::span<const SectionTool> tools,
                                                           const outline::Language& language,
                                                           std::size_t fewest_for_excerpts) {
  // Plain text has no headings of its own, and those that it has are taken for Markdown's.
  const outline::DocumentFormat* format = language.traits.document;
  const bool has_headings = format != nullptr && format->write_heading != nullptr;
  SectionEditor editor(has_headings ? language : *outline::language_named("markdown"), text);
  std::size_t next = 0;
  for (std::size_t on_whole = 1; next < tools.size();) {
    if (tools.size() - next >= fewest_for_excerpts) {
      const std::size_t count = editor.run_on_excerpts(tools.subspan(next));
      next += count;
      // Cutting the text up costs as much as a few tools on the whole do, so it is tried less often where it fails.
      on_whole = count >= fewest_for_excerpts ? 1 : 2 * on_whole;
    }
    for (const std::size_t end = std::min(next + on_whole, tools.size()); next < end; ++next) {
      if (auto done = editor.run(tools[next]); !done) {
        done.error().index = next + 1;
        return std::unexpected(std::move(done).error());
      }
    }
  }
  return std::move(editor).finish();
}

}  // namespace stet::patch
