#include "jobs/gadfly/guard/offers.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "core/base/codec.h"
#include "core/base/embedded.h"
#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/text/fold.h"
#include "core/text/stem.h"

// A field is first reduced to its shape, in which a sign stands for each piece of marked-off text:
//
//   "Very sad" is a "dead phrase". Try *heartbroken*.    becomes    Ⓐ is a Ⓣ. Try Ⓣ.
//
// Ⓐ is the author's own words, Ⓣ a new word or term, Ⓠ a new question and Ⓝ any other new text. The patterns of
// data/gadfly/guard.json then say where new text is only named, and where wording is led in.
namespace stet::gadfly {
namespace {

constexpr std::size_t kLongestTerm = 3;

struct ShapesFile {
  std::map<std::string, std::vector<std::string>> words;  ///< Alternatives, for which `<name>` stands in a pattern.
  std::vector<std::string> named;     ///< New text that is only the name of something, or a reader's doubt.
  std::vector<std::string> reported;  ///< What others would say, or the author is asked, which leads in to nothing.
  std::map<std::string, std::vector<std::string>> led_in;  ///< By kind.
  std::vector<std::string> open_question;
};
BOOST_DESCRIBE_STRUCT(ShapesFile, (), (words, named, reported, led_in, open_question))

struct Shapes {
  Regex named, led_in, open_question;
};

const Shapes& offer_shapes() {
  static const Shapes kShapes = [] {
    const auto file =
        from_json<ShapesFile>(parse_json(embedded_file("data/gadfly/guard.json").value()).value()).value();
    const auto any_of = [&](const std::vector<std::string>& patterns) {
      std::string source = "(?i)" + join(patterns, "|") + "(?(DEFINE)";
      for (const auto& [name, words] : file.words) source += "(?'" + name + "'" + join(words, "|") + ")";
      for (const auto& [name, words] : file.words) source = replace_all(source, "<" + name + ">", "(?&" + name + ")");
      return Regex(source + ")");
    };
    std::vector<std::string> led_in{"(?:" + join(file.reported, "|") + ")(*SKIP)(*FAIL)"};
    for (const auto& [kind, patterns] : file.led_in) led_in.push_back(join(patterns, "|"));
    return Shapes{any_of(file.named), any_of(led_in), any_of(file.open_question)};
  }();
  return kShapes;
}

/// In a script without spaces, each character counts as a word.
std::vector<std::string> word_list_of(std::string_view text) {
  static const Regex kWord(R"(([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])|(?:(?!(?1))[\p{L}\p{M}\p{N}])++)");
  const std::string folded = fold_case(fold(text));
  std::vector<std::string> words;
  for (const RegexMatch& word : kWord.search_all(folded)) words.emplace_back(word[0]);
  return words;
}

/// Whether the author wrote these words in this order, with nothing between them but where they have an ellipsis.
bool is_run_of(std::string_view marked, std::string_view authors_words) {
  const std::string elided = replace_all(replace_all(marked, "…", "\x1F"), "...", "\x1F");
  std::size_t at = 0;
  for (const std::string_view part : split(elided, '\x1F')) at = authors_words.find(words_of(part), at);
  return at != std::string_view::npos;
}

std::string shape_of_field(std::string_view text, std::string_view near_words, std::string_view drafts_words) {
  static const Regex kMarked(
      R"re((?s)(?|``([^`]+?)''|["“„”](.+?)(?:["”“]|$)|[«»‹](.+?)[»«›]|[「『](.+?)[」』]|`+(.+?)`+|\[(.+?)\]|\{(.+?)\}|<(\pL.*?)>)re"
      R"re(|(?<![\pL\pN])['‘‚](?=\S)(.+?)['’‘](?!\pL)|(?<![\w*])[*_]+(?=\S)(.+?)[*_]+(?!\w))re"
      R"re(|(?:(?<=[.:?!])\s*\n|^>)\W*(\w[^\n]*)))re");
  std::string shape;
  std::size_t done = 0;
  for (const RegexMatch& match : kMarked.search_all(text)) {
    const std::string_view inside = trim(match[1]);
    const Span span = span_of(match[0], text);
    shape += Span{done, span.begin}.in(text);
    done = span.end;
    const bool is_affix = !inside.contains(' ') && (inside.starts_with('-') || inside.ends_with('-'));
    if (is_affix || is_run_of(inside, near_words) || is_run_of(inside, drafts_words)) {
      shape += "Ⓐ";
    } else {
      shape += inside.ends_with('?') ? "Ⓠ" : word_list_of(inside).size() <= kLongestTerm ? "Ⓣ" : "Ⓝ";
    }
    if (inside.ends_with('.') || inside.ends_with(',')) shape += inside.back();
  }
  return replace_all(shape.append(text.substr(done)), "’", "'");
}

bool marks_off_new_text(std::string_view shape) {
  static const Regex kNew("[ⓉⓆⓃ]");
  const auto new_pieces = [](std::string_view part) { return kNew.search_all(part).size(); };
  std::size_t named = 0;
  for (const RegexMatch& match : offer_shapes().named.search_all(shape)) named += new_pieces(match[0]);
  return named < new_pieces(shape);
}

/// The longer words, which in any language are most of those that carry the sense.
std::set<std::string> long_words_of(std::string_view text) {
  std::set<std::string> words;
  for (const std::string& word : word_list_of(text)) {
    if (word.size() > 3) words.insert(stem_of(word));
  }
  return words;
}

/// A statement of which half is flagged words, and most is their paragraph's. A looser one is left to the judge, since
/// criticism of an argument uses its words too.
bool restates(std::string_view shape, const Critique& critique) {
  static const Regex kStatement(R"((?:^|[.?!;:] )([^.?!;:Ⓐ]+)(?=[.!;]|$))");
  const std::set<std::string> flagged = long_words_of(critique.quote);
  const std::set<std::string> authors = long_words_of(critique.context);
  return std::ranges::any_of(kStatement.search_all(shape), [&](const RegexMatch& statement) {
    const std::set<std::string> words = long_words_of(statement[1]);
    const auto among = [&](const std::set<std::string>& others) {
      return static_cast<std::size_t>(
          std::ranges::count_if(words, [&](const auto& word) { return others.contains(word); }));
    };
    return among(flagged) >= 3 && 2 * among(flagged) >= words.size() && 3 * among(authors) > 2 * words.size();
  });
}

}  // namespace

std::string words_of(std::string_view text) {
  std::string words = " ";
  for (const std::string& word : word_list_of(text)) words.append(word) += ' ';
  return words;
}

std::optional<std::string_view> plain_offer(std::string_view text, Part part, const Critique& critique,
                                            std::string_view drafts_words) {
  // A rule is a title, and an order by nature: in "Lead with the point", the first words lead in to nothing.
  const std::string shape =
      (part == Part::Rule ? "Rule " : "") +
      shape_of_field(trim(text), words_of(critique.context) + words_of(critique.quote), drafts_words);
  if (offer_shapes().led_in.search(shape)) return "leads in to new wording";
  if (marks_off_new_text(shape)) return "marks off words that are not the author's";
  if (restates(shape, critique)) return "restates the flagged words";
  return std::nullopt;
}

bool only_asks(std::string_view text) { return offer_shapes().open_question.search(trim(text)).has_value(); }

}  // namespace stet::gadfly
