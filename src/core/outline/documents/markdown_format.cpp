// Markdown as a DocumentFormat. Its blocks come from markdown.cpp, and its prose from prose.cpp.
#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/documents/format.h"
#include "core/outline/markdown_lines.h"
#include "core/outline/markdown_shared.h"
#include "core/outline/words.h"
#include "core/text/dialects.h"

namespace stet::outline {
namespace {

void add_code_spans(std::string_view text, Span within, std::vector<Span>& spans) {
  constexpr std::size_t kLongestCodeSpan = 2000;
  const std::string_view head = text.substr(0, within.end);
  for (std::size_t at = head.find('`', within.begin); at < head.size(); at = head.find('`', at)) {
    const std::size_t size = run_of('`', head.substr(at));
    const std::string_view reach = head.substr(0, at + kLongestCodeSpan);
    std::size_t close = reach.find('`', at + size);
    while (close < reach.size() && run_of('`', reach.substr(close)) != size) {
      close = reach.find('`', close + run_of('`', reach.substr(close)));
    }
    const bool escaped = at > 0 && head[at - 1] == '\\';
    if (close < reach.size() && !escaped) spans.push_back({std::exchange(at, close), close + size});
    at += size;
  }
}

std::vector<Span> markdown_literals(std::string_view text) {
  std::vector<Span> spans;
  const Outline outline(*language_named("markdown"), text);
  const auto& blocks = outline.blocks();
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Block& block = blocks[i];
    if (block.kind == BlockKind::Fence || block.kind == BlockKind::Code) {
      spans.push_back(block.span);
    } else {
      const std::size_t next = i + 1 < blocks.size() ? blocks[i + 1].span.begin : text.size();
      add_code_spans(text, {block.span.begin, std::min(block.span.end, next)}, spans);
    }
  }
  return spans;
}

/// The `{#id}` or `^id` that ends a title, with the space before it.
std::string_view anchor_of(std::string_view title) {
  std::size_t at = title.find_last_of("{^");
  if (at == std::string_view::npos) return {};
  const std::string_view tail = title.substr(at);
  const auto comment = read_dialect_comment(tail);
  const bool is_comment = comment && tail.ends_with("*/}") && is_blank(tail.substr(comment->end + 3));
  const bool is_list = attribute_list_size(tail) == tail.size() || is_comment;
  const bool is_block_id = title.substr(0, at).ends_with(' ') && block_id_size(tail) == tail.size();
  if (!(is_list && tail.contains('#')) && !is_block_id) return {};
  if (title.substr(0, at).ends_with('\\')) --at;
  return title.substr(trim_end(title.substr(0, at)).size());
}

/// Closing hashes and a setext underline stay, as long as the level does. So does an id, since links lead to it.
std::string write_markdown_heading(const Header& header, const Ranks& /*ranks*/, std::string_view old) {
  const Header was = read_header(old);
  const auto atx = read_atx_heading(old);
  const std::size_t last_break = old.find_last_of('\n');
  const std::size_t level =
      atx || last_break == std::string_view::npos ? was.level : setext_level(trim(old.substr(last_break)));
  const std::string wanted = header.title + std::string(anchor_of(header.title).empty() ? anchor_of(was.title) : "");
  if (level != header.level || was.title.empty()) return std::string(header.level, '#') + " " + wanted;
  const Span title = span_of(atx ? atx->title : trim_end(old.substr(0, last_break)), old);
  return std::string(old).replace(title.begin, title.size(), wanted);
}

}  // namespace

constinit const DocumentFormat kMarkdown = {.outline = outline_markdown,
                                            .prose = [](std::string_view text) { return find_prose(text); },
                                            .literals = markdown_literals,
                                            .write_heading = write_markdown_heading,
                                            .shared_lines = markdown_shared_lines,
                                            .append_point = markdown_append_point,
                                            .needs_context = markdown_needs_context};

}  // namespace stet::outline
