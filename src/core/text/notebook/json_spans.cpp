#include "core/text/notebook/json_spans.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "core/base/strings.h"
#include "core/base/utf8.h"

namespace stet::notebook {
namespace {

constexpr std::size_t kDeepestValue = 500;

class Skipper {
 public:
  Skipper(std::string_view json, std::size_t at) : json_(json), at_(at) {}

  /// Passes one value, and adds its own members to `members`.
  std::optional<Span> value(std::size_t depth, std::vector<Member>* members = nullptr) {
    const char first = peek();
    const std::size_t begin = at_;
    const bool is_sound = first == '"'                   ? pass_string()
                          : first == '{' || first == '[' ? depth < kDeepestValue && pass_members(depth, members)
                                                         : pass_word();
    return is_sound ? std::optional(Span{begin, at_}) : std::nullopt;
  }

 private:
  char peek() {
    while (at_ < json_.size() && is_space(json_[at_])) ++at_;
    return at_ < json_.size() ? json_[at_] : '\0';
  }
  bool take(char sign) {
    if (peek() != sign) return false;
    ++at_;
    return true;
  }

  bool pass_string() {
    while ((at_ = json_.find('"', at_ + 1)) != std::string_view::npos) {
      const std::size_t backslashes = at_ - 1 - json_.find_last_not_of('\\', at_ - 1);
      if (backslashes % 2 == 0) return take('"');
    }
    return false;
  }

  bool pass_word() {
    const std::size_t begin = at_;
    while (at_ < json_.size() && (is_alnum(json_[at_]) || std::string_view("+-.").contains(json_[at_]))) ++at_;
    return at_ > begin;
  }

  bool pass_members(std::size_t depth, std::vector<Member>* members) {
    const bool is_object = json_[at_++] == '{';
    const char closer = is_object ? '}' : ']';
    if (take(closer)) return true;
    do {
      const auto key = !is_object ? Span{} : peek() == '"' ? value(depth + 1) : std::nullopt;
      const auto item = key && (!is_object || take(':')) ? value(depth + 1) : std::nullopt;
      if (!item) return false;
      if (members != nullptr) members->push_back({*key, *item});
    } while (take(','));
    return take(closer);
  }

  std::string_view json_;
  std::size_t at_;
};

std::optional<char32_t> unit_escaped_at(std::string_view text) {
  std::uint16_t unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  if (std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr != text.data() + 6) return std::nullopt;
  return unit;
}

std::optional<CodePoint> character_escaped_at(std::string_view text) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (kLetters.contains(text[1])) return CodePoint{static_cast<char32_t>(kMeanings[kLetters.find(text[1])]), 2};
  const auto unit = unit_escaped_at(text);
  if (!unit) return std::nullopt;
  if (const char32_t low = unit_escaped_at(text.substr(6)).value_or(0); *unit >> 10 == 0x36 && low >> 10 == 0x37) {
    return CodePoint{0x10000 + ((*unit & 0x3FF) << 10 | (low & 0x3FF)), 12};
  }
  return CodePoint{*unit == 0 || *unit >> 11 == 0x1B ? U'\uFFFD' : *unit, 6};
}

}  // namespace

std::optional<Span> root_value(std::string_view json) {
  const auto root = Skipper(json, 0).value(0);
  return root && is_blank(json.substr(root->end)) ? root : std::nullopt;
}

std::vector<Member> members_of(std::string_view json, Span value) {
  std::vector<Member> members;
  if (!value.empty()) Skipper(json, value.begin).value(0, &members);
  return members;
}

Span value_named(std::string_view json, const std::vector<Member>& members, std::string_view key) {
  const auto last = std::find_if(members.rbegin(), members.rend(), [&](const Member& member) {
    return member.key.size() == key.size() + 2 && member.key.in(json).substr(1).starts_with(key);
  });
  return last == members.rend() ? Span{} : last->value;
}

std::optional<JsonText> text_of(std::string_view value) {
  const Span whole{0, value.size()};
  JsonText read;
  for (const Member& piece : value.starts_with('[') ? members_of(value, whole) : std::vector{Member{{}, whole}}) {
    if (!piece.value.in(value).starts_with('"')) return std::nullopt;
    read.pairs.add(0, piece.value.begin + 1 - read.pairs.stored_size());
    for (std::string_view rest = Span{piece.value.begin + 1, piece.value.end - 1}.in(value); !rest.empty();) {
      const std::size_t before = read.text.size();
      std::size_t size = std::min(rest.find('\\'), rest.size());
      read.text += rest.substr(0, size);
      if (size == 0) {
        const auto character = character_escaped_at(rest);
        if (!character) return std::nullopt;
        append_utf8(read.text, character->value);
        size = character->size;
      }
      read.pairs.add(read.text.size() - before, size);
      rest.remove_prefix(size);
    }
  }
  return read;
}

}  // namespace stet::notebook
