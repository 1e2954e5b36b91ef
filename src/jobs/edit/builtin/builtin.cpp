#include "jobs/edit/builtin/builtin.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/patch/edit.h"
#include "core/text/lines.h"
#include "core/text/recent_line.h"
#include "infra/model/models.h"
#include "jobs/edit/builtin/literal.h"
#include "jobs/edit/builtin/occurrences.h"

namespace stet::edit {
namespace {

using Literal = LiteralRequest::Action;
using patch::SectionTool;

struct Scope {
  const Source* source = nullptr;
  outline::Block block;
};

std::unexpected<Error> needs_a_model(const std::string& what) {
  return fail(ErrorKind::Config, fmt::format("no model is set, and {} is not literal", what),
              fmt::format("{}\nWithout one, Stet can do these: change X to Y [in the NAME section]; remove, rename or "
                          "move the NAME section; add \"TEXT\" to the NAME section. Quote any text that reads as a "
                          "description.",
                          model::kHowToSetAModel));
}

/// A short document's sections, since the name that was meant may not look like the one that was typed.
std::string sections_hint(const Source& source) {
  constexpr std::size_t kMostListed = 12;
  std::vector<std::string> titles;
  for (const auto& block : source.outline().blocks()) {
    if (block.kind == outline::BlockKind::Section) titles.push_back(block.title);
  }
  if (titles.empty() || titles.size() > kMostListed) return {};
  return fmt::format("\nThe sections of {} are: {}.", source.name, join(titles, "; "));
}

/// Every file that `name` is empty for or names, or else the block of that name in each file that has one.
Result<std::vector<Scope>> scopes_named(const std::string& name, const Sources& sources) {
  std::vector<Scope> scopes;
  std::optional<Error> missing;
  for (const auto& source : sources) {
    if (name.empty() || name == source.name) {
      scopes.push_back({&source, {.span = {0, source.text.size()}}});
    } else if (auto block = outline::find_block(source.outline(), source.text, name)) {
      scopes.push_back({&source, std::move(*block)});
    } else if (!missing) {
      missing = block.error();
    }
  }
  if (!scopes.empty() || !missing) return scopes;
  return fail(ErrorKind::Refused, missing->message, missing->hint + sections_hint(sources.front()));
}

Result<Scope> section_named(const std::string& name, const Sources& sources) {
  const auto scopes = STET_TRY(scopes_named(name, sources));
  if (scopes.size() != 1) {
    return fail(ErrorKind::Refused, fmt::format("\"{}\" is in more than one file", name), "Name one file.");
  }
  if (scopes.front().block.kind != outline::BlockKind::Section) {
    return fail(ErrorKind::Config, fmt::format("no model is set, and {} is no section of a document", name),
                std::string(model::kHowToSetAModel));
  }
  return scopes.front();
}

Result<Deed> replace_in(const LiteralRequest& request, const std::vector<Scope>& scopes, landing::Intent& intent) {
  std::vector<landing::PlacedEdit> edits;
  for (const auto& [source, block] : scopes) {
    RecentLine recent(source->text);
    for (const Span span : occurrences_in(*source, block.span, request)) {
      const auto is_directive = [&](const auto& mark) {
        return mark.file == source->name && mark.comment.overlaps(span);
      };
      if (std::ranges::any_of(intent.marks, is_directive)) continue;
      const bool breaks_lines = request.text.contains('\n');
      std::string text = breaks_lines ? with_endings(request.text, recent.ending_near(span.begin)) : request.text;
      // An empty line left behind would split a list or a table.
      const Span lines = recent.whole_lines(span);
      const bool empties_lines =
          text.empty() && !is_blank(request.find) && trim(lines.in(source->text)) == trim(span.in(source->text));
      edits.push_back({std::string(source->name), {empties_lines ? lines : span, std::move(text)}});
    }
  }
  const std::string where = request.block.empty() ? "" : fmt::format(" in {}", request.block);
  if (edits.empty()) {
    return fail(
        ErrorKind::Refused, fmt::format("\"{}\" does not occur{}", request.find, where),
        fmt::format("With no model, text must match in whole words and in letter case. {}", model::kHowToSetAModel));
  }
  intent.placed.insert(intent.placed.end(), edits.begin(), edits.end());
  return Deed{fmt::format("of \"{}\"{}", request.find, where), std::move(edits)};
}

SectionTool moving(const std::string& header, std::vector<std::string> after) {
  return {.action = SectionTool::Action::Move, .header = {header}, .insert_after = std::move(after)};
}

Result<std::vector<SectionTool>> moving_tools(const LiteralRequest& request, const Scope& moved) {
  if (request.text.empty()) return std::vector{moving(request.block, {})};
  const auto other = STET_TRY(section_named(request.text, {*moved.source}));
  std::vector tools{moving(request.block, {request.text})};
  if (request.action == Literal::MoveAfter) return tools;
  if (other.block.level != moved.block.level) {
    return fail(ErrorKind::Refused, "a section can go before another only if both have the same level",
                "Say which section it should come after.");
  }
  // The tools only move a section after another, so the two then change places.
  tools.push_back(moving(request.text, {request.block}));
  return tools;
}

Result<Deed> edit_section(const LiteralRequest& request, const Sources& sources, landing::Intent& intent) {
  const auto scope = STET_TRY(section_named(request.block, sources));
  std::vector<SectionTool> tools;
  std::string_view done = "Moved";
  if (request.action == Literal::Remove) {
    tools.push_back({.action = SectionTool::Action::Delete, .header = {request.block}});
    done = "Removed";
  } else if (request.action == Literal::Rename) {
    tools.push_back({.action = SectionTool::Action::Rename, .header = {request.block}, .text = request.text});
    done = "Renamed";
  } else if (request.action == Literal::Append) {
    tools.push_back({.action = SectionTool::Action::Append, .header = {request.block}, .text = request.text});
    done = "Added the text to";
  } else {
    tools = STET_TRY(moving_tools(request, scope));
  }
  intent.default_file = scope.source->name;
  for (SectionTool& tool : tools) intent.edits.push_back({intent.default_file, std::move(tool)});
  return Deed{fmt::format("{} the {} section", done, scope.block.title)};
}

Result<Deed> try_reading(const LiteralRequest& request, const Sources& sources, landing::Intent& intent) {
  if (request.action != Literal::Replace) return edit_section(request, sources, intent);
  return replace_in(request, STET_TRY(scopes_named(request.block, sources)), intent);
}

Result<Deed> carry_out_message(std::string_view message, const Sources& sources, landing::Intent& intent) {
  std::optional<Error> first_failure;
  for (const auto& reading : literal_readings(message)) {
    auto done = try_reading(reading, sources, intent);
    if (done) return done;
    if (!first_failure) first_failure = done.error();
  }
  if (first_failure) return std::unexpected(*first_failure);
  return needs_a_model("the request");
}

Result<Deed> carry_out_directive(const fence::Mark& mark, const Sources& sources, landing::Intent& intent) {
  const auto& source = *std::ranges::find(sources, mark.file, &Source::name);
  if (mark.directive == fence::Directive::Modify) {
    for (const auto& reading : literal_readings(mark.reason)) {
      if (reading.action != Literal::Replace || !reading.block.empty()) continue;
      if (auto done = replace_in(reading, {{&source, {.span = mark.span}}}, intent)) return done;
    }
  }
  return needs_a_model(
      fmt::format("the directive at {}:{}", mark.file, LineIndex(source.text).line_of(mark.comment.begin)));
}

std::size_t count_allowed(const std::vector<landing::PlacedEdit>& edits, const landing::Proposal& proposal) {
  std::size_t count = edits.size();
  for (const auto& held : landing::file_changes(proposal, proposal.held_back())) {
    count -= static_cast<std::size_t>(std::ranges::count_if(edits, [&](const landing::PlacedEdit& edit) {
      return edit.file == held.before->name && held.changes.alters(edit.splice.span);
    }));
  }
  return count;
}

}  // namespace

Result<std::vector<Deed>> carry_out_literally(std::string_view message, const Sources& sources,
                                              landing::Intent& intent) {
  if (!is_blank(message)) return std::vector{STET_TRY(carry_out_message(message, sources, intent))};
  std::vector<Deed> done;
  for (const auto& mark : intent.marks) {
    if (!is_typed_order(mark) || mark.directive == fence::Directive::Delete) continue;
    done.push_back(STET_TRY(carry_out_directive(mark, sources, intent)));
  }
  return done;
}

std::string account_of(const std::vector<Deed>& deeds, const landing::Proposal& proposal) {
  if (proposal.refused() || proposal.allowed().empty()) return {};
  std::vector<std::string> sentences;
  for (const auto& [words, replacements] : deeds) {
    if (replacements.empty()) {
      sentences.push_back(words + (proposal.held_back().empty() ? "." : ", but for what is held back."));
    } else if (const std::size_t count = count_allowed(replacements, proposal); count > 0) {
      const std::string share = count < replacements.size() ? fmt::format("{} of the ", count) : "";
      sentences.push_back(fmt::format("Replaced {}{} {}.", share, counted(replacements.size(), "occurrence"), words));
    }
  }
  return join(sentences, " ");
}

}  // namespace stet::edit
