#include "core/outline/documents/surveyor.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/base/strings.h"

namespace stet::outline {
namespace {

constexpr std::size_t kLongestSignShown = 60;

}  // namespace

bool is_one_break(std::string_view gap) {
  return std::max(std::ranges::count(gap, '\n'), std::ranges::count(gap, '\r')) <= 1;
}

std::string unmarked(std::string_view title, const Regex& markup) {
  std::string words;
  std::size_t done = 0;
  for (const RegexMatch& match : markup.search_all(title)) {
    words += Span{done, span_of(match[0], title).begin}.in(title);
    for (const std::string_view group : match | std::views::drop(1)) words += group;
    done = span_of(match[0], title).end;
  }
  return words.append(title.substr(done));
}

void Surveyor::paragraph(Span span) {
  if (!in_paragraph_) add({.kind = BlockKind::Paragraph, .span = span});
  in_paragraph_ = true;
  reading_.pieces.back().span.end = content_end_ = span.end;
}

void Surveyor::end_paragraph() {
  in_paragraph_ = false;
  end_prose();
}

void Surveyor::leaf(BlockKind kind, Span span, Piece::Role role) {
  end_prose();
  add({.kind = kind, .span = span, .role = role});
}

void Surveyor::comment_block(Span span) {
  Piece* above = reading_.pieces.empty() ? nullptr : &reading_.pieces.back();
  if (above != nullptr && above->kind == BlockKind::Comment && above->depth == open_.size() &&
      above->span.end == content_end_ && is_one_break(Span{content_end_, span.begin}.in(text_))) {
    above->span.end = content_end_ = span.end;
  } else {
    end_before_comment_ = content_end_;
    add({.kind = BlockKind::Comment, .span = span});
  }
}

std::size_t Surveyor::open(BlockKind kind, Span opener, std::size_t indent, Piece::Role role) {
  leaf(kind, opener, role);
  Container container = open_.empty() ? Container{0, 0, ProseBlock::Kind::Paragraph, false} : open_.back();
  container.piece = reading_.pieces.size() - 1;
  container.indent = indent;
  container.quoted = container.quoted || kind == BlockKind::Quote;
  if (kind == BlockKind::Table) container.prose_kind = ProseBlock::Kind::TableCell;
  if (kind == BlockKind::Item && container.prose_kind == ProseBlock::Kind::Paragraph) {
    container.prose_kind = ProseBlock::Kind::ListItem;
  }
  open_.push_back(container);
  return container.piece;
}

void Surveyor::close(std::size_t container, Span closer) {
  while (!open_.empty() && open_.back().piece > container) close_innermost();
  if (!open_.empty() && open_.back().piece == container) {
    content_end_ = std::max(content_end_, closer.end);
    close_innermost();
  } else if (!closer.empty()) {
    leaf(BlockKind::Environment, closer, Piece::Role::Edge);
  }
}

void Surveyor::dedent(std::size_t indent) {
  while (!open_.empty() && open_.back().indent != kDelimited && open_.back().indent >= indent) close_innermost();
}

void Surveyor::item(Span marker, std::size_t indent) {
  const auto in_list = [&] { return !open_.empty() && reading_.pieces[open_.back().piece].kind == BlockKind::List; };
  const auto comment = lift_comment_above(marker);
  dedent(indent + 1);
  if (!open_.empty() && open_.back().indent == indent && !in_list()) close_innermost();
  if (comment) comment_block(*comment);
  if (!in_list()) open(BlockKind::List, marker, indent);
  open(BlockKind::Item, marker, indent);
}

/// A comment directly above an item speaks of that item, and is no part of the one before.
std::optional<Span> Surveyor::lift_comment_above(Span marker) {
  if (open_.empty() || open_.back().indent == kDelimited) return std::nullopt;
  const Span last = reading_.pieces.back().span;
  if (reading_.pieces.back().kind != BlockKind::Comment || last.end != content_end_ ||
      reading_.pieces.back().depth != open_.size() || !is_one_break(Span{last.end, marker.begin}.in(text_))) {
    return std::nullopt;
  }
  reading_.pieces.pop_back();
  content_end_ = end_before_comment_;
  return last;
}

void Surveyor::heading(Span head, std::size_t level, std::string title) {
  end_paragraph();
  std::size_t outermost = reading_.pieces.size();
  while (!open_.empty()) {
    if (open_.back().indent != kDelimited) {
      close_innermost();
      continue;
    }
    outermost = open_.back().piece;
    reading_.pieces[outermost].kind = BlockKind::Environment;
    reading_.pieces[outermost].role = Piece::Role::Edge;
    open_.pop_back();
  }
  // What the dissolved containers held is now as deep as they were.
  for (std::size_t i = outermost, held_until = 0; i < reading_.pieces.size(); ++i) {
    if (reading_.pieces[i].span.begin < held_until) continue;
    reading_.pieces[i].depth = 0;
    held_until = reading_.pieces[i].span.end;
  }
  add({.kind = BlockKind::Section, .span = head, .level = level, .title = std::move(title)});
  take_banner();
  in_title_ = true;
}

/// A heading owns a comment that stands directly above it and apart from the text before. One that opens the document
/// is the document's.
void Surveyor::take_banner() {
  auto& pieces = reading_.pieces;
  if (pieces.size() < 3) return;
  const auto banner = pieces.end() - 2;
  const auto touches = [&](std::size_t end, std::size_t begin) {
    return end >= begin || is_one_break(Span{end, begin}.in(text_));
  };
  Piece& section = pieces.back();
  if (banner->kind != BlockKind::Comment || banner->depth > 0 || !touches(banner->span.end, section.span.begin) ||
      touches(trim_end(text_.substr(0, banner->span.begin)).size(), banner->span.begin)) {
    return;
  }
  section.own_begin = std::exchange(section.span.begin, banner->span.begin);
  pieces.erase(banner);
}

void Surveyor::enclose_all(BlockKind kind, Span last) {
  end_paragraph();
  while (!open_.empty()) close_innermost();
  for (Piece& piece : reading_.pieces) {
    ++piece.depth;
    if (piece.kind == BlockKind::Section || piece.kind == BlockKind::BackMatter) piece.kind = BlockKind::Paragraph;
  }
  const std::size_t begin = reading_.pieces.empty() ? last.begin : reading_.pieces.front().span.begin;
  reading_.pieces.insert(reading_.pieces.begin(), {.kind = kind, .span = {begin, last.end}, .head = {begin, begin}});
  content_end_ = last.end;
}

void Surveyor::add(Piece piece) {
  in_paragraph_ = false;
  piece.head = piece.span;
  piece.depth = open_.size();
  content_end_ = piece.span.end;
  if (piece.kind != BlockKind::Comment && piece.role == Piece::Role::Content) take_leads(piece);
  reading_.pieces.push_back(std::move(piece));
}

/// Comments between a lead and its block go with them.
void Surveyor::take_leads(Piece& piece) {
  auto& pieces = reading_.pieces;
  for (std::size_t i = pieces.size(); i-- > 0;) {
    if (pieces[i].depth != piece.depth) return;
    if (pieces[i].kind == BlockKind::Comment) continue;
    const bool is_anchor = pieces[i].role == Piece::Role::Anchor && piece.kind == BlockKind::Section;
    if (pieces[i].role != Piece::Role::Lead && !is_anchor) return;
    piece.span.begin = pieces[i].span.begin;
    pieces.resize(i);
  }
}

void Surveyor::close_innermost() {
  end_paragraph();
  reading_.pieces[open_.back().piece].span.end = content_end_;
  open_.pop_back();
}

void Surveyor::words(Span span, bool emphasised, ProseRun::Kind kind) {
  for (std::string_view rest = trim(span.in(text_)); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    add_run({.kind = kind, .span = span_of(trim_end(line), text_), .emphasised = emphasised});
    rest = trim_start(rest.substr(line.size()));
  }
}

void Surveyor::opaque(Span span) { add_run({.kind = ProseRun::Kind::Opaque, .span = span}); }

void Surveyor::add_run(ProseRun run) {
  if (run.span.empty()) return;
  if (prose_.runs.empty()) {
    if (!open_.empty()) prose_ = {.kind = open_.back().prose_kind, .quoted = open_.back().quoted};
    if (in_title_) prose_.kind = ProseBlock::Kind::Heading;
    prose_.runs.push_back(run);
    return;
  }
  ProseRun& last = prose_.runs.back();
  const std::string_view gap = Span{last.span.end, run.span.begin}.in(text_);
  if (last.kind == run.kind && last.emphasised == run.emphasised && indent_of(gap) == gap) {
    last.span.end = run.span.end;
  } else {
    run.after_break = gap.find_first_of(" \t\r\n~") != std::string_view::npos;
    prose_.runs.push_back(run);
  }
}

void Surveyor::end_prose() {
  in_title_ = false;
  if (std::ranges::any_of(prose_.runs, [](const ProseRun& run) { return run.kind != ProseRun::Kind::Opaque; })) {
    prose_.span = {prose_.runs.front().span.begin, prose_.runs.back().span.end};
    reading_.prose.blocks.push_back(std::move(prose_));
  }
  prose_ = {};
}

void Surveyor::unclosed(Span opener) {
  fault(opener, fmt::format("\"{}\" is never closed", shortened(opener.in(text_), kLongestSignShown)));
}

void Surveyor::unopened(Span closer) {
  fault(closer, fmt::format("\"{}\" closes nothing", shortened(closer.in(text_), kLongestSignShown)));
}

Reading Surveyor::finish() && {
  end_prose();
  while (!open_.empty()) close_innermost();
  return std::move(reading_);
}

}  // namespace stet::outline
