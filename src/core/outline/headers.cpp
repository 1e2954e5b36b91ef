#include "core/outline/headers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/documents/format.h"
#include "core/outline/markdown_lines.h"
#include "core/outline/titles.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

using Sections = std::vector<const Block*>;

Sections all_sections(const Outline& outline) {
  Sections sections;
  for (const Block& block : outline.blocks()) {
    if (block.kind == BlockKind::Section) sections.push_back(&block);
  }
  return sections;
}

/// Present headers first, then former ones.
template <class Fits>
Sections fitting(const Sections& sections, std::span<const FormerHeader> former, Fits fits) {
  Sections found;
  for (const Block* section : sections) {
    if (fits(section->level, section->title)) found.push_back(section);
  }
  if (!found.empty()) return found;
  for (const auto& [section, header] : former) {
    if (std::ranges::binary_search(sections, section) && fits(header.level, header.title)) found.push_back(section);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Sections exact_fits(const Sections& sections, std::span<const FormerHeader> former, const std::string& request,
                    const Header& wanted) {
  const auto by_id = std::ranges::find(sections, trim(request), &Block::id);
  if (by_id != sections.end()) return {*by_id};
  return fitting(sections, former, [&](std::size_t level, const std::string& title) {
    return title == wanted.title && (wanted.level == 0 ? !title.empty() : level == wanted.level);
  });
}

Sections best_fits(const Outline& outline, const Sections& sections, std::span<const FormerHeader> former,
                   const std::string& request) {
  const Header header = read_header(request, outline);
  if (auto exact = exact_fits(sections, former, request, header); !exact.empty()) return exact;
  const std::string& wanted_title = header.title;
  const PlainTitle wanted = plain_title(wanted_title, outline);
  return fitting(sections, former, [&](std::size_t /*level*/, const std::string& title) {
    if (wanted.words.empty()) return !title.empty() && title == wanted_title;
    const PlainTitle plain = plain_title(title, outline);
    return plain.words == wanted.words && (wanted.number.empty() || wanted.number == plain.number);
  });
}

Sections fits_below(const Outline& outline, const Sections& parents, std::span<const FormerHeader> former,
                    const std::string& request) {
  const auto is_parent = [&](const Block* block) { return std::ranges::binary_search(parents, block); };
  Sections below = all_sections(outline);
  std::erase_if(below, [&](const Block* section) {
    const Block* above = outline.parent_of(*section);
    while (above != nullptr && !is_parent(above)) above = outline.parent_of(*above);
    return above == nullptr;
  });
  Sections found = best_fits(outline, below, former, request);
  Sections direct = found;
  std::erase_if(direct, [&](const Block* section) { return !is_parent(outline.parent_of(*section)); });
  return direct.empty() ? found : direct;
}

}  // namespace

std::vector<std::string> steps_of(std::string_view path) {
  std::vector<std::string> steps;
  const std::string_view separator = path.contains(" > ") ? " > " : ">";
  for (std::size_t at = path.find(separator); at != std::string_view::npos; at = path.find(separator)) {
    steps.emplace_back(path.substr(0, at));
    path.remove_prefix(at + separator.size());
  }
  steps.emplace_back(path);
  return steps;
}

PlainTitle plain_title(const std::string& title, const Outline& outline) {
  const DocumentFormat* format = outline.format();
  return plain_title(format != nullptr && format->visible_title != nullptr ? format->visible_title(title) : title);
}

Header read_header(std::string_view text) {
  text = trim(text);
  if (const auto lines = split_lines(text); lines.size() == 2 && setext_level(trim(lines[1])) > 0) {
    return {setext_level(trim(lines[1])), std::string(trim(lines[0]))};
  }
  if (const auto heading = read_atx_heading(text)) return {heading->level, std::string(heading->title)};
  // "##Title" lacks only a space, while "#include" or "#12" may well be a title.
  const std::size_t hashes = run_of('#', text);
  if (hashes >= 2 && hashes <= 6) return {hashes, std::string(trim(text.substr(hashes)))};
  return {0, std::string(text)};
}

Header read_header(std::string_view text, const Outline& outline) {
  const DocumentFormat* format = outline.format();
  if (format != nullptr && format->read_heading != nullptr) {
    if (auto header = format->read_heading(trim(text), outline.ranks())) return std::move(*header);
  }
  return read_header(text);
}

std::vector<const Block*> match_sections(const Outline& outline, std::span<const std::string> path,
                                         std::span<const FormerHeader> former) {
  if (path.empty()) return {};
  Sections found = best_fits(outline, all_sections(outline), former, path.front());
  if (found.empty() && path.size() == 1 && path.front().contains('>')) {
    return match_sections(outline, steps_of(path.front()), former);
  }
  for (const std::string& step : path.subspan(1)) {
    if (!found.empty()) found = fits_below(outline, found, former, step);
  }
  return found;
}

bool titles_resemble(std::string_view a, std::string_view b) {
  const std::string words = plain_title(a).words;
  return a == b || (!words.empty() && words == plain_title(b).words);
}

std::vector<const Block*> nearest_sections(const Outline& outline, std::string_view header, std::size_t most) {
  const Sections sections = all_sections(outline);
  std::vector<std::string> titles;
  for (const Block* section : sections) titles.push_back(plain_title(section->title).words);
  const std::string wanted = plain_title(read_header(steps_of(header).back(), outline).title).words;
  Sections nearest;
  for (const std::string& title : nearest_names(wanted, titles, most)) {
    const auto found = std::ranges::find(titles, title);
    nearest.push_back(sections[static_cast<std::size_t>(found - titles.begin())]);
    *found = "\n";  // So that a twin finds its own section.
  }
  return nearest;
}

}  // namespace stet::outline
