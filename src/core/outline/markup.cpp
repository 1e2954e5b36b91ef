#include "core/outline/markup.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

struct TemplateTag {
  std::string_view open;
  std::string_view close;
  bool may_hold_tags = false;  ///< If not, an end tag inside shows that these signs were only text.
};
constexpr auto kTemplateTags = std::to_array<TemplateTag>(
    {{"{{", "}}"}, {"{%", "%}"}, {"{#", "#}", true}, {"<%", "%>", true}, {"<?", "?>", true}});

struct StartTag {
  std::string_view name;
  std::string_view id;
  std::string_view lang;
  std::string_view type;
  bool closes_itself = false;
};

const Language* language_inside(const StartTag& tag) {
  const std::string_view type = tag.type.substr(tag.type.find_last_of("/+") + 1);
  const std::string said = to_lower(tag.lang.empty() ? type.substr(0, type.find(';')) : tag.lang);
  if (equals_ignoring_case(tag.name, "style")) return language_named(said.empty() || said == "css" ? "css" : "scss");
  if (said.empty() || is_among(said, "module babel ecmascript")) return language_named("javascript");
  const Language* named = language_named(said == "importmap" ? "json" : said);
  return named != nullptr && named->structure == Structure::Grammar ? named : nullptr;
}

class MarkupScanner {
 public:
  MarkupScanner(const Language& language, std::string_view text)
      : text_(text), has_expressions_(language.traits.has_brace_expressions) {}

  Markup run() && {
    read_front_matter();
    while ((at_ = text_.find_first_of("<>&{", at_)) < text_.size()) {
      if (skip_template()) continue;
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("<!--")) {
        skip_comment();
      } else if (rest.starts_with("<!")) {
        at_ = std::min(text_.find('>', at_), text_.size() - 1) + 1;
      } else if (rest.size() > 2 && rest.starts_with("</") && is_alpha(rest[2])) {
        read_end_tag();
      } else if (rest.size() > 1 && rest[0] == '<' && is_alpha(rest[1])) {
        read_element();
      } else {
        skip_foreign(at_ + 1);
      }
    }
    return std::move(found_);
  }

 private:
  struct Open {
    std::string name;
    std::size_t extent;
  };

  /// Remembers each answer, so that a closer that is far off or missing is looked for once.
  std::size_t next(std::string_view mark) {
    std::size_t& place = next_[mark];
    if (place <= at_) place = text_.find(mark, at_ + 1);
    return place;
  }

  void skip_foreign(std::size_t end) { found_.foreign.push_back({std::exchange(at_, end), end}); }

  /// Astro's is a script. Elsewhere it is YAML.
  void read_front_matter() {
    const Span first = line_around(text_, 0);
    if (trim(first.in(text_)) != "---") return;
    for (Span line = first; line.end < text_.size();) {
      line = line_around(text_, line.end);
      if (trim_end(line.in(text_)) != "---") continue;
      found_.survey.extents.push_back({{0, line.begin + 3}, BlockKind::FrontMatter});
      found_.survey.embedded.push_back(
          {{first.end, line.begin}, language_named(has_expressions_ ? "typescript" : "yaml")});
      return skip_foreign(line.end);
    }
  }

  bool skip_template() {
    if (has_expressions_) return text_[at_] == '{' && skip_expression();
    const auto* tag = std::ranges::find_if(kTemplateTags,
                                           [&](const TemplateTag& t) { return text_.substr(at_).starts_with(t.open); });
    if (tag == kTemplateTags.end()) return false;
    const std::size_t close = next(tag->close);
    if (close == std::string_view::npos || (!tag->may_hold_tags && next("</") < close)) return false;
    skip_foreign(close + tag->close.size());
    return true;
  }

  bool skip_expression() {
    std::size_t depth = 0;
    for (std::size_t at = at_; at < text_.size() && !has_unclosed_brace_; ++at) {
      const char c = text_[at];
      if (c == '\\') ++at;
      if (c == '{') ++depth;
      if (c == '}' && --depth == 0) {
        skip_foreign(at + 1);
        return true;
      }
      if (c != '"' && c != '\'' && c != '`') continue;
      // An apostrophe in a comment or a pattern opens nothing.
      std::size_t end = at + 1;
      while (end < text_.size() && text_[end] != c && (c == '`' || (text_[end] != '\n' && text_[end] != '\r'))) {
        end += text_[end] == '\\' ? 2 : 1;
      }
      if (end < text_.size() && text_[end] == c) at = end;
    }
    has_unclosed_brace_ = true;
    return false;
  }

  void skip_comment() {
    const std::size_t close = next("-->");
    const Span comment{at_, close == std::string_view::npos ? text_.size() : close + 3};
    if (const auto hidden = lines_hidden_by(comment, text_)) found_.survey.literals.push_back(*hidden);
    at_ = comment.end;
  }

  std::string_view read_until(std::string_view stops) {
    const std::size_t begin = at_;
    while (at_ < text_.size() && !stops.contains(text_[at_])) {
      if (!skip_template()) ++at_;
    }
    return Span{begin, at_}.in(text_);
  }

  std::string_view read_value() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    if (at_ == text_.size() || (text_[at_] != '"' && text_[at_] != '\'')) return read_until(" \t\r\n>");
    const std::size_t begin = at_++;
    const std::string_view value = read_until(text_.substr(begin, 1));
    at_ = std::min(at_ + 1, text_.size());
    found_.survey.literals.push_back({begin, at_});
    return value;
  }

  StartTag read_start_tag() {
    ++at_;
    StartTag tag{read_until(" \t\r\n/>")};
    std::string_view attribute;
    while (at_ < text_.size() && text_[at_] != '>') {
      const char c = text_[at_];
      tag.closes_itself = c == '/';
      if (c == '=') {
        ++at_;
        const std::string_view value = read_value();
        if (equals_ignoring_case(attribute, "id")) tag.id = value;
        if (equals_ignoring_case(attribute, "lang")) tag.lang = value;
        if (equals_ignoring_case(attribute, "type")) tag.type = value;
      } else if (is_space(c) || c == '/') {
        ++at_;
      } else {
        attribute = read_until(" \t\r\n=/>");
      }
    }
    at_ = std::min(at_ + 1, text_.size());
    return tag;
  }

  [[nodiscard]] std::string name_of_element(const StartTag& tag, const std::string& name) const {
    if (!tag.id.empty() && tag.id.find_first_of("{<\r\n") == std::string_view::npos) return key_name(tag.id);
    const bool is_a_part = is_among(name, "head body script style") || (name == "template" && open_.empty());
    return is_a_part ? name : "";
  }

  void read_element() {
    const std::size_t begin = at_;
    const StartTag tag = read_start_tag();
    // `<Input>` and `<Script>` are components, while `<BR>` is old HTML.
    const bool is_component = is_upper(tag.name.front()) && std::ranges::any_of(tag.name, is_lower);
    const std::string name = to_lower(tag.name);
    const bool is_empty = tag.closes_itself || (!is_component && is_void_tag(name));
    auto& extents = found_.survey.extents;
    extents.push_back({{begin, at_}, BlockKind::Html, name_of_element(tag, is_component ? "" : name), {}, is_empty});
    if (is_empty) return;
    open_.push_back({name, extents.size() - 1});
    ++open_counts_[name];
    found_.depth = std::max(found_.depth, open_.size());
    if (is_component || !is_among(name, "script style textarea")) return;
    const Span content = read_raw_text(name);
    if (name == "textarea") {
      found_.survey.literals.push_back(content);
      found_.foreign.push_back(content);
    } else if (const Language* language = language_inside(tag)) {
      found_.survey.embedded.push_back({content, language, extents.size() - 1});
    }
    extents.back().span.end = content.end;
  }

  Span read_raw_text(std::string_view name) {
    std::size_t end = text_.find("</", at_);
    while (end < text_.size() && !equals_ignoring_case(text_.substr(end + 2, name.size()), name)) {
      end = text_.find("</", end + 2);
    }
    end = std::min(end, text_.size());
    return {std::exchange(at_, end), end};
  }

  void read_end_tag() {
    at_ += 2;
    const std::string name = to_lower(read_until(" \t\r\n/>"));
    read_until("<>");
    if (at_ < text_.size() && text_[at_] == '>') ++at_;
    if (open_counts_[name] == 0) return;
    for (bool is_it = false; !is_it; open_.pop_back()) {
      --open_counts_[open_.back().name];
      is_it = open_.back().name == name;
      if (!is_it) continue;
      Extent& element = found_.survey.extents[open_.back().extent];
      element.span.end = at_;
      element.is_closed = true;
    }
  }

  std::string_view text_;
  bool has_expressions_;
  bool has_unclosed_brace_ = false;
  std::size_t at_ = 0;
  Markup found_;
  std::vector<Open> open_;
  std::unordered_map<std::string, std::size_t> open_counts_;
  std::unordered_map<std::string_view, std::size_t> next_;
};

}  // namespace

Markup scan_markup(const Language& language, std::string_view text) { return MarkupScanner(language, text).run(); }

bool is_void_tag(std::string_view name) {
  return is_among(name, "area base basefont br col embed frame hr img input link meta param source track wbr");
}

bool has_optional_end(std::string_view name) {
  return is_among(name, "body caption colgroup dd dt head html li optgroup option p rp rt tbody td tfoot th thead tr");
}

}  // namespace stet::outline
