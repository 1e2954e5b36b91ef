// New text without markers: a fenced block under a file's name, and the legacy DESIGN_DOC_UPDATE.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/language.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/reply/file_names.h"
#include "core/reply/lead_in.h"
#include "core/reply/scanner.h"
#include "core/text/code_fence.h"
#include "core/text/wording.h"

namespace stet::reply {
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
  [[nodiscard]] bool elides(std::size_t index) const {
    return patch::elision_of(scanner_.line(index)) == patch::Elision::Worded;
  }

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
      const bool is_misplaced =
          inside ? inside_code && trim(line).starts_with("<!--") : patch::comment_text(line).has_value();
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
  const std::string language = to_lower(info.substr(0, info.find_first_of(" :")));
  if (is_among(language, "console output log terminal shell-session")) return true;
  if (!is_among(language, "bash sh shell zsh powershell cmd")) return false;
  const std::string_view base = file.substr(file.rfind('/') + 1);
  const bool is_script = base.ends_with("sh") || base.ends_with(".ps1") || base.ends_with(".cmd") ||
                         base.ends_with(".bat") || base.ends_with(".env") || base.starts_with('.') ||
                         !base.contains('.');
  return file.empty() || !is_script;
}

/// A folder's files: a drawn tree, or bare names under a label that has no extension.
bool is_listing(std::string_view text, std::string_view file) {
  const auto lines = patch::wordy_lines(text);
  const auto is_branch = [](std::string_view line) {
    return line.contains("├─") || line.contains("└─") || line.contains("|-- ") || line.contains("`-- ");
  };
  const auto is_entry = [](std::string_view line) {
    line = trim(line.substr(0, std::min(line.find(" #"), line.find(" ("))));
    if (line.starts_with("- ")) line.remove_prefix(2);
    return line.find_first_of(" =:;") == std::string_view::npos && !line.starts_with('#');
  };
  const auto is_path = [](std::string_view line) {
    return line.ends_with('/') || (line.contains('.') && is_alpha(line.back()));
  };
  const bool may_be_folder = file.contains('/') && !file.substr(file.rfind('/')).contains('.');
  if (2 * std::ranges::count_if(lines, is_branch) >= std::ssize(lines)) {
    return !lines.empty() && (!file.contains('.') || !outline::language_of(file).is_prose());
  }
  return may_be_folder && std::ranges::all_of(lines, is_entry) && std::ranges::any_of(lines, is_path);
}

/// Whether a block is a new version of just the lines that were quoted, rather than of more or fewer.
bool rewrites_quote(const Scanner& scanner, std::string_view quote, std::string_view block) {
  constexpr std::size_t kMostLines = 200;
  const auto before = patch::wordy_lines(quote);
  const auto after = patch::wordy_lines(block);
  const auto is_beyond = [&](std::string_view line) {
    return std::ranges::count(before, line) == 0 && scanner.file_has(scanner.file, line);
  };
  return scanner.file_has && !before.empty() && 2 * after.size() >= before.size() && after.size() <= kMostLines &&
         before.front() == after.front() && !patch::find_elision(quote) && !patch::find_elision(block) &&
         std::ranges::none_of(after, is_beyond);
}

/// Whether the file has the one block as it is, and the other is much like it and like nothing else there.
bool is_new_version(const Scanner& scanner, const std::string& file, std::string_view old_text,
                    std::string_view new_text) {
  const auto before = patch::wordy_lines(old_text);
  const auto after = patch::wordy_lines(new_text);
  if (!scanner.file_has || file.empty() || before.empty() || after.empty()) return false;
  const auto is_in_file = [&](std::string_view line) { return scanner.file_has(file, line); };
  const auto is_beyond = [&](std::string_view line) {
    return std::ranges::count(before, line) == 0 && is_in_file(line);
  };
  return before.size() == after.size() && patch::likeness(old_text, new_text) >= 0.5 &&
         patch::declared_name(before[0]) == patch::declared_name(after[0]) && !patch::find_elision(new_text) &&
         std::ranges::all_of(before, is_in_file) && std::ranges::none_of(after, is_beyond);
}

bool follows_quote(const Scanner& scanner) {
  return !scanner.quotes.empty() && scanner.quotes.back().end == scanner.prose_begin;
}

/// "Replace this:", a block, "with this:", another block.
bool completes_pair(Scanner& scanner, const LeadIn& lead_in, const std::string& file, const std::string& new_text) {
  if (follows_quote(scanner)) {
    std::string& quote = scanner.quotes.back().text;
    const bool is_rewritten = lead_in.is("change") && rewrites_quote(scanner, quote, new_text);
    if (file != scanner.file || !(lead_in.is("new side") || is_rewritten)) return false;
    scanner.parsed.edits.push_back({file, PairEdit{std::move(quote), new_text}, true});
    scanner.quotes.pop_back();
    return true;
  }
  if (scanner.loose.empty() || scanner.loose.back().end != scanner.prose_begin || scanner.at > scanner.prose_begin + 3)
    return false;
  Edit& before = scanner.loose.back().edit;
  const bool is_said_to_pair = scanner.loose.back().may_be_old && lead_in.is("second half");
  if (!is_said_to_pair && !(lead_in.is("in its place") &&
                            is_new_version(scanner, before.file, std::get<SketchEdit>(before.action).text, new_text))) {
    return false;
  }
  scanner.file = before.file;
  scanner.parsed.edits.push_back(
      {before.file, PairEdit{std::move(std::get<SketchEdit>(before.action).text), new_text}, true});
  scanner.loose.pop_back();
  return true;
}

/// Whether the block has comments such as `// Before` and `// After`, which the file has not.
bool shows_both_versions(const Scanner& scanner, const std::string& file, std::string_view text) {
  if (outline::language_of(file).is_prose() || !scanner.is_file(file)) return false;
  bool has_old = false;
  for (const std::string_view line : patch::wordy_lines(text)) {
    const auto comment = patch::comment_text(line);
    if (!comment) continue;
    const Wording label(*comment);
    const bool is_old = label.is("label of old");
    const bool is_new = has_old && label.is("label of new");
    if ((!is_old && !is_new) || (scanner.file_has && scanner.file_has(file, line))) continue;
    if (is_new) return true;
    has_old = true;
  }
  return false;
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

/// A fenced block, and what stands around it.
struct CodeBlock {
  std::string file;
  std::string_view info;
  SketchEdit sketch;
  std::size_t end = 0;    ///< The line after it.
  bool is_named = false;  ///< The prose since the last block names its file.
  bool is_labelled = false;
};

/// Near relatives, such as C and C++, are often mixed up.
bool is_in_another_language(const CodeBlock& block) {
  const outline::Language* language = outline::language_named(block.info);
  const outline::Language& expected = outline::language_of(block.file);
  return language != nullptr && language->structure != outline::Structure::Prose && !expected.is_prose() &&
         expected.comment_open != "<!--" && language->line_comment != expected.line_comment &&
         !(language->traits.is_json && expected.traits.is_json);
}

/// A session at a prompt, or commands or their output in a fence that names no language.
bool is_transcript(const CodeBlock& block, const LeadIn& lead_in) {
  if (!block.is_labelled && block.sketch.text.starts_with(">>> ") && !lead_in.is("order")) return true;
  const outline::Language* language = outline::language_named(block.info);
  if (language != nullptr && !language->traits.is_plain_text) return false;
  return !block.is_labelled && (lead_in.is("run") || block.sketch.text.starts_with("Traceback (most recent"));
}

void skip_block(Scanner& scanner, std::string_view reason) {
  scanner.parsed.notices.push_back(
      fmt::format("the block at line {} of the reply {}, and was skipped", scanner.at + 1, reason));
}

/// Takes a block as an edit, as half of one, or as something that may be one.
void take_block(Scanner& scanner, CodeBlock block, const LeadIn& lead_in) {
  const std::string& text = block.sketch.text;
  const bool exists = !block.file.empty() && scanner.is_file(block.file);
  if (is_transcript(block, lead_in)) {
    if (block.is_named) scanner.file = block.file;
    return skip_block(scanner, "shows a command or its output");
  }
  if (!(exists && block.is_labelled) && is_listing(text, block.file)) return skip_block(scanner, "lists a folder");
  if (lead_in.is("quote") && (exists || !block.is_labelled)) {
    scanner.file = block.file;
    scanner.quotes.push_back({block.file, text, scanner.at, block.end});
    return;
  }
  const bool is_after_quote = follows_quote(scanner);
  if ((!block.is_labelled || is_after_quote) && completes_pair(scanner, lead_in, block.file, text)) return;
  const bool elides = patch::find_elision(text).has_value();
  const bool is_foreign = is_in_another_language(block);
  const bool is_asked_for = (scanner.default_file.empty() || !is_foreign) && lead_in.is("request");
  const bool is_illustration = lead_in.is("example") || lead_in.is("option");
  const bool may_be_old = lead_in.mentions("first half");
  const bool is_old_text = exists && scanner.file_has && !is_blank(text) &&
                           scanner.file_has(block.file, trim(std::string_view(text).substr(0, text.find('\n'))));
  const bool is_announced = block.is_named && !may_be_old && lead_in.mentions("update");
  const bool sums_up = exists && block.sketch.claim == SketchEdit::Claim::Described && !is_illustration &&
                       !is_foreign && !scanner.parsed.edits.empty();
  const bool is_sure = block.is_labelled || (block.is_named && elides) || is_announced || sums_up;
  if ((is_sure || scanner.parsed.edits.empty()) && shows_both_versions(scanner, block.file, text)) {
    scanner.file = block.file;
    scanner.refuse(RefusalCode::Ambiguous,
                   fmt::format("the block at line {} of the reply has both the old text and the new", scanner.at + 1),
                   "Send a SEARCH/REPLACE block.");
    return;
  }
  const bool is_to_go = exists && lead_in.is("lines to remove");
  if (is_to_go) block.sketch.caveat = SketchEdit::Caveat::MayBeLinesToRemove;
  if (is_sure || is_to_go) {
    scanner.file = block.file;
    scanner.add(std::move(block.sketch));
  } else if (!is_blank(text) && (elides || !is_foreign || is_asked_for)) {
    if (is_foreign && !elides) block.file.clear();
    const std::string& place = block.sketch.place.name;
    const bool names_its_place = exists && scanner.file_has &&
                                 block.sketch.place.relation != patch::SaidPlace::Relation::None && !place.empty() &&
                                 scanner.file_has(block.file, place);
    const bool has_file = block.is_named || is_after_quote || names_its_place || lead_in.mentions("same file");
    const bool is_directed = has_file && lead_in.is("order");
    if (block.is_named && !block.file.empty() && !lead_in.is("example")) scanner.file = block.file;
    scanner.loose.push_back({.edit = {block.file, std::move(block.sketch), true},
                             .position = scanner.parsed.edits.size(),
                             .line = scanner.at,
                             .end = block.end,
                             .may_be_old = may_be_old || (is_old_text && lead_in.is("pointer")),
                             .elides = elides,
                             .is_directed = is_directed,
                             .is_unexplained = block.is_named && !is_illustration,
                             .is_asked_for = is_asked_for,
                             .may_be_to_go = is_asked_for && lead_in.mentions("removal"),
                             .is_illustration = is_illustration,
                             .is_aside = lead_in.is("aside")});
  }
}

}  // namespace

void read_code_block(Scanner& scanner, const FenceLine& opener) {
  const LeadIn lead_in = LeadIn::above(scanner);
  std::size_t first = scanner.at + 1;
  auto name = name_of_block(scanner, opener, first);
  if (name && !name->is_label && !scanner.default_file.empty()) name.reset();
  std::string file = name ? name->name : held_name(scanner);
  const bool is_afterthought =
      !name && lead_in.is("option") && !(scanner.loose.empty() && scanner.parsed.edits.empty());
  if (is_afterthought || (!(name && name->is_label) && lead_in.is_about(file))) {
    name.reset();
    file.clear();
  }
  const bool is_citation = !opener.info.empty() && is_digit(opener.info.front());
  const bool edits_a_script =
      !name && scanner.default_file.empty() && lead_in.mentions("script") && lead_in.is("request");
  if (edits_a_script && is_aside(opener.info, file)) file.clear();
  const bool is_shell_script = is_among(opener.info, "sh bash") && scanner.file_has && !file.empty() &&
                               (scanner.file_has(file, "#!/bin/") || scanner.file_has(file, "#! /bin/"));
  const bool aside = is_citation || (is_aside(opener.info, file) && !edits_a_script && !is_shell_script);
  const bool is_labelled = !aside && name && name->is_label;
  constexpr std::size_t kMostNestingGuesses = 16;
  const bool may_nest = is_labelled || (!aside && !file.empty() && scanner.loose.size() < kMostNestingGuesses &&
                                        scanner.quotes.size() + scanner.parsed.notices.size() < kMostNestingGuesses &&
                                        scanner.parsed.edits.empty());
  const auto end = BlockEnd(scanner, opener).find(may_nest);
  if (!end) {
    scanner.file = file;
    scanner.cut_off("the fence that closes a block");
    return;
  }
  if (is_labelled && first > scanner.at + 1) read_leading_files(scanner, opener, *end, first, file);
  if (!aside) {
    SketchEdit sketch{.text = block_text(scanner, first, *end, opener.indent),
                      .claim = describes_whole_file(scanner) ? SketchEdit::Claim::Described : SketchEdit::Claim::None,
                      .is_called_new = lead_in.is("new file"),
                      .is_said_to_replace = lead_in.is("replacement") || says_something_went(scanner, *end),
                      .place = lead_in.place()};
    take_block(scanner, {std::move(file), opener.info, std::move(sketch), *end + 1, name.has_value(), is_labelled},
               lead_in);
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

}  // namespace stet::reply
