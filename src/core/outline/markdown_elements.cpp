#include "core/outline/markdown_elements.h"

#include <map>

#include "core/base/strings.h"
#include "core/outline/markdown_lines.h"
#include "core/outline/markup.h"
#include "core/outline/outline.h"
#include "core/text/dialects.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

constexpr std::size_t kLongestElementTag = 1000;

struct TagAt {
  MarkupTag tag;
  std::size_t offset = 0;
};

/// Those outside code and comments, in lines that begin or end with a tag. Among words, one is more likely spoken of.
std::vector<TagAt> element_tags(std::string_view text) {
  std::vector<TagAt> tags;
  if (!text.contains('<')) return tags;
  const Literals code(*language_named("markdown"), text);
  for (std::size_t at = text.find('<'), line_end = 0; at < text.size(); at = text.find('<', at + 1)) {
    if (code.contain(at)) continue;
    if (text.substr(at).starts_with("<!--")) {
      at = text.find("-->", at);
      if (at == std::string_view::npos) break;
      continue;
    }
    if (at >= line_end) {
      const Span line = line_around(text, at);
      const std::string_view words = trim_end(without_container_marks(line.in(text)));
      line_end = line.end;
      if (!words.starts_with('<') && !words.ends_with('>')) at = line.end - 1;
    }
    const auto tag = read_markup_tag(text.substr(at, kLongestElementTag));
    if (tag && tag->syntax == MarkupTag::Syntax::Element) tags.push_back({*tag, at});
  }
  return tags;
}

}  // namespace

MarkdownElements::MarkdownElements(std::string_view text) {
  std::map<std::string, std::vector<std::size_t>> open;
  for (const auto& [tag, offset] : element_tags(text)) {
    const std::string name = to_lower(tag.name);
    std::vector<std::size_t>& namesakes = open[name];
    if (tag.role == MarkupTag::Role::Opens && !is_void_tag(name)) {
      // A browser keeps a block's element open to the end. Any other without a closer is as likely a `<placeholder>`.
      const bool stays_open = html_start("<" + name + ">") == HtmlStart::BlockTag && !has_optional_end(name);
      namesakes.push_back(elements_.size());
      elements_.push_back({name, {offset + tag.size, stays_open ? text.size() : offset + tag.size}});
    } else if (tag.role == MarkupTag::Role::Closes && !namesakes.empty()) {
      elements_[namesakes.back()].inside.end = offset;
      namesakes.pop_back();
    }
  }
}

std::vector<std::string> MarkdownElements::around(std::size_t offset) const {
  std::vector<std::string> names;
  for (const auto& [name, inside] : elements_) {
    if (inside.begin > offset) break;
    if (offset < inside.end) names.push_back(name);
  }
  return names;
}

}  // namespace stet::outline
