// New text without markers: a fenced block under a file's name, and the legacy DESIGN_DOC_UPDATE.
#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/language.h"
#include "core/patch/elision.h"
#include "core/patch/formats/file_names.h"
#include "core/patch/formats/scanner.h"

namespace stet::patch {
namespace {

/// Finds where a block ends, although its text may have fences of the same length, and only parts of them.
class BlockEnd {
 public:
  BlockEnd(const Scanner& scanner, const FenceLine& opener) : scanner_(scanner), opener_(opener) {}

  [[nodiscard]] std::optional<std::size_t> find(bool may_nest) const {
    auto end = next_fence(scanner_.at + 1);
    while (end && !fence_line(scanner_.line(*end))->info.empty() && !may_nest) end = next_fence(*end + 1);
    if (!may_nest) return end;
    for (end = first_closer(scanner_.at + 1); end;) {
      const auto more = sign_of_more(*end);
      if (!more) break;
      end = first_closer(*more);
    }
    return end;
  }

 private:
  [[nodiscard]] bool is_fence(std::size_t index) const {
    const auto fence = fence_line(scanner_.line(index));
    return fence && fence->run.starts_with(opener_.run) && fence->indent.size() <= opener_.indent.size();
  }
  [[nodiscard]] std::optional<std::size_t> next_fence(std::size_t index) const {
    while (index < scanner_.lines.size() && !is_fence(index)) ++index;
    return index < scanner_.lines.size() ? std::optional(index) : std::nullopt;
  }
  [[nodiscard]] bool elides(std::size_t index) const { return elision_of(scanner_.line(index)) == Elision::Worded; }

  /// A bare fence opens if it stands as openers do: after a gap or a colon, right above text, and with a bare one next.
  [[nodiscard]] bool opens(std::size_t index) const {
    if (!fence_line(scanner_.line(index))->info.empty()) return true;
    const std::string_view above = trim(scanner_.line(index - 1));
    if (!(above.empty() || above.ends_with(':') || above.starts_with("##")) || is_blank(scanner_.line(index + 1))) {
      return false;
    }
    const auto next = next_fence(index + 1);
    return next && (fence_line(scanner_.line(*next))->info.empty() || !starts_next_block(*next));
  }

  [[nodiscard]] std::optional<std::size_t> first_closer(std::size_t index) const {
    for (bool inside = false; index < scanner_.lines.size(); ++index) {
      if (inside && elides(index)) inside = false;
      if (!is_fence(index)) continue;
      if (!inside && !opens(index)) return index;
      inside = !inside || !fence_line(scanner_.line(index))->info.empty();
    }
    return std::nullopt;
  }

  /// An elision or a stray closer in what would be the prose after `closer` shows that the block goes on.
  [[nodiscard]] std::optional<std::size_t> sign_of_more(std::size_t closer) const {
    bool inside = false;
    bool inside_code = false;  // Where a comment in Markdown's syntax has no business.
    for (std::size_t index = closer + 1; index < scanner_.lines.size(); ++index) {
      const std::string_view line = scanner_.line(index);
      if (is_search_marker(line) || starts_begin_patch(line) || starts_unified_diff(scanner_, index)) break;
      const bool is_misplaced = inside ? inside_code && trim(line).starts_with("<!--") : comment_text(line).has_value();
      if (is_misplaced && elides(index) && next_fence(index)) return index;
      if (!is_fence(index)) continue;
      if (!inside && starts_next_block(index)) break;
      if (!inside && !opens(index)) return index;
      inside = !inside;
      const outline::Language* language = outline::language_named(fence_line(line)->info);
      inside_code = fence_line(line)->info != opener_.info && (language == nullptr || language->comment_open != "<!--");
    }
    return std::nullopt;
  }

  [[nodiscard]] bool starts_next_block(std::size_t index) const {
    const std::string_view above = scanner_.line(index - (is_blank(scanner_.line(index - 1)) ? 2 : 1));
    const auto name = name_on_line(scanner_, above);
    return (name && (scanner_.is_file(*name) || !is_blank(scanner_.line(index + 1)))) ||
           name_in_info(scanner_, fence_line(scanner_.line(index))->info);
  }

  const Scanner& scanner_;
  const FenceLine& opener_;
};

/// Commands to run and their output, unless the file is a script.
bool is_aside(std::string_view info, std::string_view file) {
  const std::string language = " " + to_lower(info.substr(0, info.find_first_of(" :"))) + " ";
  if (std::string_view(" console output log terminal shell-session ").contains(language)) return true;
  if (!std::string_view(" bash sh shell zsh powershell cmd ").contains(language)) return false;
  const std::string_view base = file.substr(file.rfind('/') + 1);
  const bool is_script = base.ends_with("sh") || base.ends_with(".ps1") || base.ends_with(".cmd") ||
                         base.ends_with(".bat") || base.ends_with(".env") || base.starts_with('.') ||
                         !base.contains('.');
  return file.empty() || !is_script;
}

bool describes_whole_file(const Scanner& scanner) {
  const std::size_t first = std::max(scanner.prose_begin, scanner.at - std::min<std::size_t>(scanner.at, 4));
  const std::string prose = to_lower(scanner.joined(first, scanner.at));
  for (const std::string_view extent : {"full ", "complete ", "entire ", "whole "}) {
    for (const std::string_view state : {"", "updated ", "new ", "revised ", "corrected "}) {
      for (const std::string_view thing : {"file", "document", "content"}) {
        const std::size_t at = prose.find(std::string(extent).append(state).append(thing));
        const std::string_view before = std::string_view(prose).substr(0, at);
        if (at != std::string::npos && !before.contains("not ") && !before.contains("n't ") &&
            !before.contains("than ") && !before.contains("instead ") && !before.contains("without ")) {
          return true;
        }
      }
    }
  }
  return false;
}

/// The last line of prose above the scanner's, in lower case and with spaces for all but letters.
std::string lead_in(const Scanner& scanner) {
  std::size_t index = scanner.at;
  while (index > scanner.prose_begin && is_blank(scanner.line(index - 1))) --index;
  if (index == scanner.prose_begin) return {};
  std::string line = to_lower(scanner.line(index - 1));
  std::ranges::replace_if(line, [](char c) { return !is_alpha(c); }, ' ');
  return line;
}

/// Whether the prose introduces a test of the file, a use of it or a mistake, rather than its new text.
bool is_about_the_file(const Scanner& scanner, std::string_view file) {
  const std::string line = " " + lead_in(scanner) + " ";
  const auto has = [&](std::string_view words) { return line.contains(words); };
  const bool holds_tests = to_lower(file).contains("test") || file.contains("spec") || file.ends_with(".rs");
  return (!holds_tests && !outline::language_of(file).is_prose() &&
          std::ranges::any_of(
              std::array{" a test ", " a unit test ", " tests for ", " example usage ", " usage example "}, has)) ||
         std::ranges::any_of(std::array{" don t do ", " do not do ", " avoid this "}, has);
}

/// Whether the lead-in has one of the words, and at most `most_words` in all.
bool lead_in_has(const Scanner& scanner, std::initializer_list<std::string_view> wanted, std::size_t most_words) {
  const std::string line = lead_in(scanner);
  auto words = split(line, ' ');
  std::erase(words, "");
  return words.size() <= most_words && std::ranges::find_first_of(words, wanted) != words.end();
}

/// "Replace this:", a block, "with this:", another block.
bool completes_pair(Scanner& scanner, const std::string& new_text) {
  if (scanner.loose.empty() || scanner.prose_begin == 0 || scanner.loose.back().old_side_end != scanner.prose_begin ||
      scanner.at > scanner.prose_begin + 3 || !lead_in_has(scanner, {"after", "with", "to", "becomes"}, 5)) {
    return false;
  }
  Edit& before = scanner.loose.back().edit;
  scanner.file = before.file;
  scanner.add(PairEdit{std::move(std::get<SketchEdit>(before.action).text), new_text});
  scanner.loose.pop_back();
  return true;
}

std::string block_text(const Scanner& scanner, std::size_t first, std::size_t last, std::string_view margin) {
  std::string text;
  for (std::size_t index = first; index < last; ++index) {
    const std::string_view line = scanner.line(index);
    text.append(line.substr(line.starts_with(margin) ? margin.size() : 0)).push_back('\n');
  }
  return text;
}

/// The name of the block at the scanner's line. Moves `first` past a line of the block that only names it.
std::optional<FoundName> name_of_block(const Scanner& scanner, const FenceLine& opener, std::size_t& first) {
  if (auto name = name_in_info(scanner, opener.info)) return FoundName{std::move(*name), true};
  auto above = name_above(scanner, scanner.at);
  auto inside = name_in_comment(scanner, scanner.line(first));
  const std::string_view bare = trim(scanner.line(first));
  if (!inside && !(above && above->is_label) && bare.contains('.') && scanner.is_file(bare)) inside = bare;
  if (inside && above && above->is_label && inside->ends_with("/" + above->name)) inside = above->name;
  if (!inside || (above && above->is_label && above->name != *inside)) return above;
  // Under a label, the comment may be the file's own first line.
  if (!(above && above->is_label) || scanner.is_file(*inside)) ++first;
  return FoundName{std::move(*inside), true};
}

/// A block that opens with its file's name in a comment may go on to other files in the same way. Adds all but the
/// last of them, and leaves `first` and `file` at that one.
void read_leading_files(Scanner& scanner, const FenceLine& opener, std::size_t end, std::size_t& first,
                        std::string& file) {
  for (std::size_t index = first + 2; index < end && !outline::language_of(file).is_prose(); ++index) {
    const bool stands_apart = is_blank(scanner.line(index - 1)) && indent_of(scanner.line(index)) == opener.indent;
    auto next = stands_apart ? name_in_comment(scanner, scanner.line(index)) : std::nullopt;
    if (!next || *next == file) continue;
    scanner.file = std::exchange(file, std::move(*next));
    scanner.add(SketchEdit{block_text(scanner, std::exchange(first, index + 1), index - 1, opener.indent)});
  }
}

}  // namespace

void read_code_block(Scanner& scanner, const FenceLine& opener) {
  std::size_t first = scanner.at + 1;
  auto name = name_of_block(scanner, opener, first);
  if (name && !name->is_label && !scanner.default_file.empty()) name.reset();
  std::string file = name ? name->name : held_name(scanner);
  if (!(name && name->is_label) && is_about_the_file(scanner, file)) {
    name.reset();
    file.clear();
  }
  const bool is_citation = !opener.info.empty() && is_digit(opener.info.front());
  const bool aside = is_citation || is_aside(opener.info, file);
  const bool is_labelled = !aside && name && name->is_label;
  constexpr std::size_t kMostNestingGuesses = 16;
  const bool may_nest = is_labelled || (!aside && !file.empty() && scanner.loose.size() < kMostNestingGuesses &&
                                        scanner.parsed.edits.empty());
  const auto end = BlockEnd(scanner, opener).find(may_nest);
  if (!end) {
    scanner.file = file;
    scanner.cut_off("the fence that closes a block");
    return;
  }
  if (is_labelled && first > scanner.at + 1) read_leading_files(scanner, opener, *end, first, file);
  SketchEdit sketch{block_text(scanner, first, *end, opener.indent)};
  if (describes_whole_file(scanner)) sketch.claim = SketchEdit::Claim::Described;
  const bool elides = !aside && find_elision(sketch.text).has_value();
  const bool may_be_old = lead_in_has(scanner, {"before", "replace", "change", "find"}, 40);
  const bool is_announced =
      name && !may_be_old && lead_in_has(scanner, {"updated", "update", "modified", "revised", "add"}, 40);
  if (!aside && !is_labelled && completes_pair(scanner, sketch.text)) {
    scanner.at = *end + 1;
    return;
  }
  if (!aside && name && (is_labelled || elides || is_announced)) {
    scanner.file = file;
    scanner.add(std::move(sketch));
  } else if (!aside && !is_blank(sketch.text)) {
    const outline::Language* language = outline::language_named(opener.info);
    const outline::Language& expected = outline::language_of(file);
    // An example in another language. Near relatives, such as C and C++, are often mixed up.
    const bool is_foreign = language != nullptr && language->structure != outline::Structure::Prose &&
                            expected.structure != outline::Structure::Prose &&
                            language->line_comment != expected.line_comment;
    if (elides || !is_foreign) {
      scanner.loose.push_back(
          {{file, std::move(sketch)}, scanner.parsed.edits.size(), scanner.at, may_be_old ? *end + 1 : 0, elides});
    }
  }
  scanner.at = *end + 1;
}

bool read_document_update(Scanner& scanner) {
  constexpr std::string_view kMarker = "DESIGN_DOC_UPDATE:";
  const std::size_t at = scanner.line().find(kMarker);
  if (at == std::string_view::npos || scanner.line().substr(0, at).ends_with('`')) return false;
  if (scanner.default_file.empty()) take_name(scanner);
  std::string_view& line = scanner.lines[scanner.at];
  line = trim_start(line.substr(at + kMarker.size()));
  if (line == "**") line.remove_prefix(2);
  while (!scanner.done() && is_blank(scanner.line())) ++scanner.at;
  if (scanner.done()) return scanner.cut_off("the document");
  std::size_t first = scanner.at;
  std::size_t end = scanner.lines.size();
  const auto opener = fence_line(scanner.line());
  if (opener || scanner.fence) {
    first += opener ? 1 : 0;
    scanner.at = first - 1;
    const auto closer = BlockEnd(scanner, opener ? *opener : *scanner.fence).find(true);
    if (!closer) return scanner.cut_off("the fence that closes the document");
    end = *closer;
  }
  scanner.at = opener ? end + 1 : end;
  while (!opener && is_blank(scanner.line(end - 1))) --end;
  scanner.add(SketchEdit{scanner.joined(first, end), SketchEdit::Claim::Declared});
  return true;
}

}  // namespace stet::patch
