#include "core/anchor/meaning.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <vector>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/text/fold.h"
#include "core/text/stem.h"

namespace stet::anchor {
namespace {

bool is_numeral(char32_t code_point) {
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  return category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO;
}

/// The runs of digits in `word`.
void add_numerals(std::vector<std::string>& numbers, std::string_view word) {
  bool in_number = false;
  for (std::size_t at = 0; at < word.size();) {
    const CodePoint character = code_point_at(word, at);
    const bool numeral = is_numeral(character.value);
    if (numeral && !in_number) numbers.emplace_back();
    if (numeral) numbers.back() += word.substr(at, character.size);
    in_number = numeral;
    at += character.size;
  }
}

struct Numbers {
  std::vector<std::string> sure;
  /// Also words such as "one" and "first", which often count nothing; dates; currencies.
  std::vector<std::string> all;
};

Numbers numbers_in(Words words) {
  constexpr std::array<std::string_view, 13> kSmall = {"zero",  "one",   "two",  "three", "four",   "five",  "six",
                                                       "seven", "eight", "nine", "ten",   "eleven", "twelve"};
  constexpr std::string_view kLarge =
      " thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty"
      " ninety hundred thousand million billion dozen twice 二 两 兩 三 四 五 六 七 八 九 十 百 千 万 萬 亿 億 零 ";
  constexpr std::string_view kLoose =
      " one once half first second third fourth fifth sixth seventh eighth ninth tenth 一 半"
      " $ € £ ¥ monday tuesday wednesday thursday friday saturday sunday"
      " january february march april june july august september october november december ";
  Numbers numbers;
  for (const std::string& word : words) {
    const std::size_t known = numbers.all.size();
    const bool is_loose = is_among(word, kLoose);
    if (const auto* small = std::ranges::find(kSmall, word); small != kSmall.end()) {
      numbers.all.push_back(std::to_string(small - kSmall.begin()));
    } else if (is_loose || is_among(word, kLarge)) {
      numbers.all.push_back(word);
    } else {
      add_numerals(numbers.all, word);
    }
    if (is_loose) continue;
    for (std::size_t index = known; index < numbers.all.size(); ++index) numbers.sure.push_back(numbers.all[index]);
  }
  return numbers;
}

std::size_t negations_in(Words words) {
  static const std::string negations =
      " " +
      fold(
          "not no never none nor neither nothing nobody nowhere cannot without unless non dont doesnt isnt "
          "não nunca nem sem jamás ni pas jamais sans nicht kein keine keinen nie niemals ohne niet geen не нет ни без "
          "不 没 沒 未 无 無 非 勿 别 別 禁 ず 안 ≠ ¬") +
      " ";
  // Japanese and Korean negate by endings, which lie within or across what counts as a word here.
  static const std::array<std::string, 8> endings = {fold("ない"), fold("なく"), fold("なかっ"), fold("せん"),
                                                     fold("않"),   fold("없"),   fold("못"),     fold("아니")};
  const std::string joined = join(words, "");
  const auto negates = [&](const std::string& word) { return word.ends_with("n't") || is_among(word, negations); };
  return static_cast<std::size_t>(
      std::ranges::count_if(words, negates) +
      std::ranges::count_if(endings, [&](const auto& end) { return joined.contains(end); }));
}

/// Each word on one side is the opposite of each on the other. A form is listed only if it has a stem of its own.
struct Opposites {
  std::string_view these;
  std::string_view those;
};

constexpr auto kOpposites = std::to_array<Opposites>({
    {"must shall", "may might can could"},
    {"required mandatory", "optional"},
    {"always", "sometimes rarely seldom"},
    {"all every", "some few"},
    {"true", "false"},
    {"yes", "no"},
    {"on", "off"},
    {"enable", "disable"},
    {"include", "exclude omit"},
    {"allow permit", "deny forbid forbidden prohibit prevent block"},
    {"accept", "reject refuse"},
    {"add added adding", "remove delete subtract"},
    {"create creation", "delete destroy"},
    {"start begin", "stop end finish"},
    {"open", "close"},
    {"show visible", "hide hidden"},
    {"read", "write written"},
    {"send sent", "receive"},
    {"import", "export"},
    {"input", "output"},
    {"upload", "download"},
    {"upgrade", "downgrade"},
    {"append", "prepend"},
    {"prefix", "suffix"},
    {"succeed success", "fail failure"},
    {"increase increment", "decrease decrement reduce"},
    {"sync synchronous synchronously", "async asynchronous asynchronously"},
    {"activate", "deactivate"},
    {"encode", "decode"},
    {"encrypt", "decrypt"},
    {"compress", "decompress"},
    {"serialize", "deserialize"},
    {"public", "private"},
    {"internal", "external"},
    {"explicit explicitly", "implicit implicitly"},
    {"absolute", "relative"},
    {"positive", "negative"},
    {"ascending", "descending"},
    {"same", "different"},
    {"before", "after"},
    {"first", "last"},
    {"next", "previous"},
    {"above", "below"},
    {"inside", "outside"},
    {"left", "right"},
    {"new newer newest", "old older oldest"},
    {"early earlier", "late later"},
    {"fast faster", "slow slower"},
    {"high higher upper", "low lower"},
    {"long longer", "short shorter"},
    {"large larger big bigger greater", "small smaller"},
    {"more greater", "less fewer"},
    {"min minimum least", "max maximum most"},
    {"< ≤", "> ≥"},
    {"&", "|"},
});

/// For each row of kOpposites, whether any of the words is on its one side, and on its other.
using Sides = std::array<std::bitset<kOpposites.size()>, 2>;

std::map<std::string, Sides> sides_by_stem() {
  std::map<std::string, Sides> sides;
  for (std::size_t row = 0; row < kOpposites.size(); ++row) {
    for (const std::string_view word : split(kOpposites[row].these, ' ')) sides[stem_of(word)][0].set(row);
    for (const std::string_view word : split(kOpposites[row].those, ' ')) sides[stem_of(word)][1].set(row);
  }
  return sides;
}

Sides sides_taken_by(Words words) {
  static const auto known = sides_by_stem();
  Sides sides;
  for (const std::string& word : words) {
    const auto found = known.find(stem_of(word));
    if (found == known.end()) continue;
    sides[0] |= found->second[0];
    sides[1] |= found->second[1];
  }
  return sides;
}

bool is_negated_by_prefix(std::string_view word, std::string_view other) {
  return word.size() >= 4 && other.ends_with(word) &&
         is_among(other.substr(0, other.size() - word.size()), "un in im il ir dis non");
}

bool has_opposites(Words before, Words after) {
  if (before.empty() || after.empty()) return false;
  for (const std::string& was : before) {
    for (const std::string& now : after) {
      if (is_negated_by_prefix(was, now) || is_negated_by_prefix(now, was)) return true;
    }
  }
  const Sides was = sides_taken_by(before);
  const Sides now = sides_taken_by(after);
  return ((was[0] & now[1]) | (was[1] & now[0])).any();
}

}  // namespace

bool changes_number(Words before, Words after) {
  const Numbers was = numbers_in(before);
  const Numbers now = numbers_in(after);
  return was.all.empty() || now.all.empty() ? was.sure != now.sure : was.all != now.all;
}

bool is_slip(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  const bool swapped = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
  return (swapped || std::max(a.size(), b.size()) == 1) && std::ranges::all_of(a, is_alpha) &&
         std::ranges::all_of(b, is_alpha);
}

bool changes_negation(Words before, Words after) {
  // "ever" is a word, but "wihout" is only "without" misspelt.
  constexpr std::size_t kUnmistakable = 7;
  if (before.size() == 1 && after.size() == 1 && std::max(before[0].size(), after[0].size()) >= kUnmistakable &&
      is_slip(before[0], after[0])) {
    return false;
  }
  if (negations_in(before) != negations_in(after)) return true;
  constexpr std::size_t kMostCompared = 32;
  return has_opposites(before.first(std::min(before.size(), kMostCompared)),
                       after.first(std::min(after.size(), kMostCompared)));
}

bool is_unit(std::string_view word) {
  constexpr std::string_view kUnits =
      " % b k m g s h kb mb gb tb kib mib gib tib bit byte kilobyte megabyte gigabyte ns us ms sec min millisecond"
      " second minute hour day week month year mg kg ml mm cm km px em rem pt hz khz mhz ghz 秒 分 时 時 天 日 月 年 ";
  return is_among(word, kUnits) || (word.ends_with('s') && is_among(word.substr(0, word.size() - 1), kUnits));
}

}  // namespace stet::anchor
