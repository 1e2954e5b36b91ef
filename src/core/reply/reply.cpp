#include "core/reply/reply.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/reply/file_names.h"
#include "core/reply/lead_in.h"
#include "core/reply/scanner.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"

namespace stet::reply {
namespace {

constexpr int kDeepestQuoting = 2;

/// A model's reasoning may hold drafts that it then thought better of.
bool skip_reasoning(Scanner& scanner) {
  const std::string_view line = trim_start(scanner.line());
  // Some servers put the opening tag in the prompt, so the reply has only the closing one.
  if (!scanner.fence && trim_end(line) == "</think>") {
    scanner.parsed.edits.clear();
    scanner.loose.clear();
    scanner.quotes.clear();
    scanner.parsed.notices.clear();
    scanner.file = scanner.default_file;
    ++scanner.at;
    return true;
  }
  if (!line.starts_with("<think>") && !line.starts_with("<thinking>")) return false;
  const std::string_view close = line.starts_with("<think>") ? "</think>" : "</thinking>";
  const std::size_t end = scanner.text.find(close, scanner.offset());
  if (end == std::string_view::npos) return scanner.cut_off(close);
  scanner.move_to(end + close.size());
  return true;
}

/// Whether the fence at the scanner's line holds edits with markers of their own, rather than plain code.
bool holds_marked_edits(const Scanner& scanner, const FenceLine& opener) {
  const auto name = name_above(scanner, scanner.at);
  const std::string_view file = name && name->is_label ? std::string_view(name->name) : scanner.default_file;
  const bool is_patch_file = file.ends_with(".diff") || file.ends_with(".patch");
  if (!is_patch_file && (opener.info.starts_with("diff") || opener.info == "patch" || opener.info == "udiff")) {
    return true;
  }
  bool is_json = false;
  for (std::size_t index = scanner.at + 1, seen = 0; index < scanner.lines.size(); ++index) {
    const std::string_view line = trim(scanner.line(index));
    if (const auto fence = fence_line(line); fence && fence->run.starts_with(opener.run)) break;
    if (line.empty()) continue;
    if (seen++ == 0) is_json = line.starts_with('{') || line.starts_with('[') || line.starts_with("<tool_call>");
    if (is_search_marker(line) || is_replace_marker(line) || starts_begin_patch(line)) return true;
    if (is_json && (has_edit_key(line) || line.contains("\"section_header\""))) return true;
    if (is_json && !file.ends_with("json") &&
        (line.contains("\"arguments\":") || line.contains("path\":") || line.contains("\"file\":"))) {
      return true;
    }
    const bool is_diff = starts_unified_diff(scanner, index) ||
                         (line.starts_with("--- ") && trim(scanner.line(index + 1)).starts_with("+++ "));
    if (seen <= 3 && !is_patch_file && (is_diff || line.starts_with("DESIGN_DOC_UPDATE:"))) return true;
    // A block for an XML file may open with a `<file>` element of its own.
    const bool names_another = line.starts_with("<file") && !line.contains(file.substr(file.rfind('/') + 1));
    if (seen == 1 && starts_tagged_call(line) && !(names_another && name && name->is_label)) return true;
  }
  return false;
}

/// A fence in a list item is indented, and so is all that it holds.
void unindent_fence(Scanner& scanner, const FenceLine& opener) {
  std::size_t end = scanner.at + 1;
  for (; end < scanner.lines.size(); ++end) {
    if (!is_blank(scanner.line(end)) && !scanner.line(end).starts_with(opener.indent)) return;
    const auto fence = fence_line(scanner.line(end));
    if (fence && fence->indent == opener.indent && fence->closes(opener)) break;
  }
  for (std::size_t index = scanner.at; index <= end && index < scanner.lines.size(); ++index) {
    scanner.lines[index].remove_prefix(std::min(opener.indent.size(), scanner.lines[index].size()));
  }
}

/// A fence that the prose after the edits only mentions: no code is right below it, and a sentence ends the reply.
bool is_stray_fence(const Scanner& scanner) {
  if (scanner.parsed.edits.empty() || !is_blank(scanner.line(scanner.at + 1))) return false;
  const auto rest = std::span(scanner.lines).subspan(scanner.at + 1);
  const auto is_marked = [](std::string_view line) {
    return fence_line(line) || is_search_marker(line) || starts_begin_patch(line) || line.starts_with("@@");
  };
  return trim_end(scanner.text).ends_with('.') && std::ranges::none_of(rest, is_marked) &&
         !name_above(scanner, scanner.at);
}

/// Gives true only for a block of code. A fence around marked edits is just passed, and noted.
bool read_fence(Scanner& scanner) {
  const auto fence = fence_line(scanner.line());
  if (!fence) return false;
  if (scanner.fence) {
    if (fence->closes(*scanner.fence)) scanner.fence.reset();
    return false;
  }
  if (is_stray_fence(scanner)) return false;
  if (!holds_marked_edits(scanner, *fence)) {
    read_code_block(scanner, *fence);
    return true;
  }
  if (!fence->indent.empty()) unindent_fence(scanner, *fence);
  scanner.fence = fence;
  scanner.fence_at = scanner.at;
  return false;
}

/// A piece of an edit in the prose means that the edit was not understood, and it must not be lost in silence.
void check_prose(Scanner& scanner) {
  const std::string_view line = trim(scanner.line());
  const bool is_last = scanner.at + 1 == scanner.lines.size() && !scanner.text.ends_with('\n');
  const auto begins = [&](std::string_view marker) { return line.size() >= 2 && marker.starts_with(line); };
  if (is_last && !scanner.parsed.edits.empty() && scanner.depth == 0) {
    const auto name = line.starts_with("- ") ? std::nullopt : name_on_line(scanner, line);
    if (begins("<<<<<<< SEARCH") || begins("*** Begin Patch") || begins("------- SEARCH") || begins("``") ||
        begins("diff --git") || line.starts_with("--- ") || (name && scanner.is_file(*name))) {
      scanner.cut_off("the edit that it was starting");
    }
  }
  const bool is_unread_json = scanner.offset() >= scanner.json_floor && has_edit_key(line) && !line.contains('`');
  if (is_replace_marker(line) || line.starts_with("*** End Patch") || is_unread_json) {
    scanner.malformed(scanner.at, "there is a part of an edit whose beginning could not be read",
                      "Start each marker on a line of its own, and give JSON with double quotes.");
  }
}

/// Whether the prose just above the line `index` offers what follows in place of what came before.
bool offers_alternative(const Scanner& scanner, std::size_t index) {
  constexpr std::size_t kLeadInLines = 6;
  for (std::size_t above = std::max(scanner.prose_begin, index - std::min(index, kLeadInLines)); above < index;
       ++above) {
    const std::string_view line = scanner.line(above);
    const std::string_view start = line.substr(std::min(line.find_first_not_of("#*_ "), line.size()));
    if (LeadIn(line).mentions("alternative") || to_lower(start.substr(0, 8)) == "option 2") return true;
  }
  return false;
}

/// Making both of two alternatives is what neither means. `edits` and `loose` counted the blocks before this one.
void check_alternative(Scanner& scanner, std::size_t line, std::size_t edits, std::size_t loose) {
  const std::vector<Edit>& all = scanner.parsed.edits;
  const bool follows_edit = edits > 0 && all.size() > edits && all[edits].file == all[edits - 1].file;
  const bool follows_block = all.empty() && loose > 0 && scanner.loose.size() > loose;
  if ((follows_edit || follows_block) && offers_alternative(scanner, line)) {
    scanner.refuse(RefusalCode::Ambiguous,
                   fmt::format("at line {} the reply offers an alternative to its last edit", line + 1),
                   "Send only the one that is to be made.");
  }
}

/// "That is wrong, ignore the block above." Words delete nothing, so the block is neither made nor dropped.
void check_retraction(Scanner& scanner) {
  if (scanner.fence || (scanner.parsed.edits.empty() && scanner.loose.empty())) return;
  std::string clauses(scanner.line());
  for (const std::string_view stop : {". ", ", ", ": ", "; ", "! ", " - ", "—"})
    clauses = replace_all(clauses, stop, "\n");
  const auto retracts = [](std::string_view clause) { return !is_blank(clause) && LeadIn(clause).is("retraction"); };
  // Reasoning is dropped with all its drafts.
  if (std::ranges::none_of(split(clauses, '\n'), retracts) ||
      scanner.text.substr(scanner.offset()).contains("</think>"))
    return;
  scanner.refuse(RefusalCode::Ambiguous,
                 fmt::format("at line {} the reply takes back an edit, so its edits are alternatives", scanner.at + 1),
                 "Send only the one that is to be made.");
}

void scan(Scanner& scanner) {
  std::string prose;
  while (!scanner.done()) {
    const bool was_fenced = scanner.fence.has_value();
    const auto [start, edits, loose] = std::tuple(scanner.at, scanner.parsed.edits.size(), scanner.loose.size());
    if (skip_reasoning(scanner) || read_begin_patch(scanner) || read_search_replace(scanner) ||
        read_unified_diff(scanner) || read_tagged_call(scanner) || read_headless_hunk(scanner) || read_fence(scanner) ||
        read_json(scanner) || read_document_update(scanner)) {
      check_alternative(scanner, start, edits, loose);
      scanner.prose_begin = scanner.at;
      continue;
    }
    check_prose(scanner);
    check_retraction(scanner);
    const std::string_view line = trim_end(scanner.line());
    const bool is_prose =
        !was_fenced && !scanner.fence && !line.starts_with('<') && !line.starts_with("apply_patch") && line != "EOF";
    if (is_prose && (!line.empty() || !prose.ends_with("\n\n")) && line != scanner.file) {
      prose.append(line).push_back('\n');
    }
    ++scanner.at;
  }
  if (scanner.fence) scanner.cut_off("the fence that closes a block");
  if (scanner.parsed.explanation.empty()) scanner.parsed.explanation = trim(prose);
}

/// Whether to skip the block could be to make half of the reply: it is asked for, or redefines a name of its file,
/// and has a line that neither that file nor the rest of the reply has.
bool may_be_an_edit(const Scanner& scanner, const LooseBlock& block) {
  constexpr std::size_t kMostLines = 200;
  auto lines = patch::wordy_lines(std::get<SketchEdit>(block.edit.action).text);
  if (block.is_illustration || !scanner.file_has) return false;
  lines.resize(std::min(lines.size(), kMostLines));
  const auto is_in_file = [&](std::string_view text) {
    return !block.edit.file.empty() && scanner.file_has(block.edit.file, text);
  };
  const auto redefines = [&](std::string_view line) {
    const std::string_view name = patch::declared_name(line);
    if (!name.empty()) return is_in_file(line.substr(0, span_of(name, line).end + 1));
    const std::string_view key = patch::subject_of(line);
    const bool is_constant = key.size() > 1 && std::ranges::none_of(key, is_lower);
    return is_constant && is_in_file(line.substr(0, span_of(key, line).end + 2));
  };
  const auto is_new = [&](std::string_view line) {
    return !patch::is_comment_line(line) && patch::elision_of(line) == patch::Elision::None &&
           (block.may_be_to_go || !is_in_file(line)) &&
           scanner.text.find(line, scanner.text.find(line) + 1) == std::string_view::npos;
  };
  return (block.is_asked_for || std::ranges::any_of(lines, redefines)) && std::ranges::any_of(lines, is_new);
}

/// Beside labelled edits, a block without a label is an example. Without any, the blocks are what the reply has to
/// offer, and one is left out only if the prose says that it is an example.
void settle_loose_blocks(Scanner& scanner) {
  std::vector<Edit>& edits = scanner.parsed.edits;
  const bool only_sketches =
      std::ranges::all_of(edits, [](const Edit& edit) { return std::holds_alternative<SketchEdit>(edit.action); });
  const bool has_labelled = std::ranges::any_of(edits, [](const Edit& edit) { return !edit.may_be_recap; });
  const bool has_surer = !edits.empty() || !std::ranges::all_of(scanner.loose, &LooseBlock::is_illustration);
  const auto is_skipped = [&](LooseBlock& block) {
    const bool is_example =
        has_labelled ? !(block.elides || block.is_directed) || !only_sketches : has_surer && block.is_illustration;
    if (is_example && !scanner.parsed.fault && may_be_an_edit(scanner, block)) {
      scanner.file = block.edit.file;
      scanner.refuse(RefusalCode::Ambiguous,
                     fmt::format("the block at line {} of the reply may be an edit or an example", block.line + 1),
                     "If it is an edit, put only its file's name above it. If not, leave it out.");
    }
    // Its own lines will tell.
    if (is_example && only_sketches && !block.is_aside && !block.is_unexplained && !block.edit.file.empty() &&
        scanner.is_file(block.edit.file)) {
      std::get<SketchEdit>(block.edit.action).caveat = SketchEdit::Caveat::MayBeExample;
      return false;
    }
    if (is_example && block.is_unexplained) {
      scanner.quotes.push_back({block.edit.file, std::get<SketchEdit>(block.edit.action).text, block.line});
    }
    if (is_example) {
      scanner.parsed.notices.push_back(fmt::format(
          "the block at line {} of the reply has no file's name above it, and was skipped", block.line + 1));
    }
    return is_example;
  };
  std::vector<Edit> merged;
  std::size_t next = 0;
  for (LooseBlock& block : scanner.loose) {
    if (is_skipped(block)) continue;
    for (; next < block.position; ++next) merged.push_back(std::move(edits[next]));
    merged.push_back(std::move(block.edit));
  }
  for (; next < edits.size(); ++next) merged.push_back(std::move(edits[next]));
  edits = std::move(merged);
}

/// A quote that is not true to a file, which the reply then leaves alone, may have been meant as that file's edit.
void settle_quotes(Scanner& scanner) {
  for (const QuotedBlock& quote : scanner.quotes) {
    const bool is_edited = std::ranges::count(scanner.parsed.edits, quote.file, &Edit::file) > 0;
    if (is_edited || quote.file.empty() || !scanner.file_has) continue;
    const auto is_true = [&](std::string_view line) {
      return is_blank(line) || patch::elision_of(line) != patch::Elision::None ||
             scanner.file_has(quote.file, trim(line));
    };
    if (std::ranges::all_of(split_lines(quote.text), is_true)) continue;
    scanner.file = quote.file;
    scanner.refuse(
        RefusalCode::Ambiguous,
        fmt::format("the block at line {} of the reply differs from the file, but is not given as its new text",
                    quote.line + 1),
        "If it is the new text, put only the file's name above it.");
    return;
  }
}

}  // namespace

void read_quoted_reply(Scanner& scanner, std::string_view reply) {
  if (scanner.depth == kDeepestQuoting) return;
  Scanner inner(reply, scanner.file, scanner.is_file);
  inner.depth = scanner.depth + 1;
  inner.file_has = scanner.file_has;
  scan(inner);
  for (Edit& edit : inner.parsed.edits) scanner.parsed.edits.push_back(std::move(edit));
  if (const auto& fault = inner.parsed.fault) scanner.refuse(fault->code, fault->message, fault->hint);
}

ParsedReply parse_reply(std::string_view reply, std::string_view default_file, const IsFile& is_file,
                        const FileHas& file_has) {
  if (reply.starts_with("\xEF\xBB\xBF")) reply.remove_prefix(3);
  Scanner scanner(reply, default_file, is_file);
  scanner.file_has = file_has;
  scan(scanner);
  if (scanner.parsed.fault) return std::move(scanner.parsed);
  // A reply that does not open with a fence may be the bare text of a file, whose own fences are then no blocks.
  if (scanner.parsed.edits.empty() && !default_file.empty() && !is_blank(reply) &&
      !fence_line(trim_start(reply).substr(0, 3))) {
    scanner.parsed.bare_text = Scanner(reply, {}, is_file).joined(0, scanner.lines.size());
  }
  settle_loose_blocks(scanner);
  if (!scanner.parsed.fault) settle_quotes(scanner);
  return std::move(scanner.parsed);
}

}  // namespace stet::reply
