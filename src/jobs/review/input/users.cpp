#include "jobs/review/input/users.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "infra/context/words.h"
#include "jobs/review/input/doubt.h"

namespace stet::review {
namespace {

/// Whether it is the symbol itself, overrides it or is overridden by it.
bool is_kin(const ChangedSymbol& symbol, const context::Reference& definition, const context::Ancestry& ancestry) {
  const std::string_view owner = context::owner_in(definition.block);
  if (owner.empty() || symbol.owner.empty()) return owner == symbol.owner && definition.file == symbol.file;
  return ancestry.are_kin(owner, symbol.owner);
}

/// `lines` are all of the file's that have the name.
int doubt_of_user(const ChangedSymbol& symbol, const context::NameReader& file,
                  const std::vector<context::Reference>& lines, const context::Ancestry& ancestry) {
  using enum context::Reference::Kind;
  const bool has_its_own =
      file.name() != symbol.file && std::ranges::any_of(lines, [&](const context::Reference& each) {
        return each.kind == Definition && each.block.contains('.') != symbol.owner.empty() &&
               !is_kin(symbol, each, ancestry);
      });
  const bool imports_it = std::ranges::any_of(lines, [&](const context::Reference& each) {
    return each.kind == Import && doubt_of_line(symbol, each.file, each.text) <= 0;
  });
  return doubt_of_file(symbol, file.name(), context::has_word(file.text(), qualifier_of(symbol))) +
         (has_its_own ? doubt::kOwnDefinition : 0) + (imports_it ? doubt::kImported : 0);
}

bool imports_from(const ChangedSymbol& symbol, const context::NameReader& file,
                  const std::vector<context::Reference>& lines) {
  return std::ranges::any_of(lines, [&](const context::Reference& each) {
    const std::string_view statement = file.lines().span_of(each.block_lines).in(file.text());
    return each.kind == context::Reference::Kind::Import && context::has_word(statement, qualifier_of(symbol));
  });
}

/// Nothing for a line that the change cannot harm.
std::optional<int> doubt_of_harm(const ChangedSymbol& symbol, const context::Reference& line, int of_file,
                                 const context::Ancestry& ancestry) {
  using enum context::Reference::Kind;
  if (symbol.harm == ChangedSymbol::Harm::Moved) return line.kind == Import ? std::optional(of_file) : std::nullopt;
  if (line.kind == Definition && is_kin(symbol, line, ancestry)) return doubt::kOverrides;
  if (symbol.is_special) return std::nullopt;
  if (line.kind == Definition) {
    // It may still inherit, by way of a file that was not read.
    const bool are_members = !symbol.owner.empty() && line.block.contains('.');
    return are_members ? std::optional(std::max(of_file, doubt::kOwnDefinition)) : std::nullopt;
  }
  if (line.kind == Mention && symbol.is_imported) return std::nullopt;
  if (line.kind != Use && symbol.harm != ChangedSymbol::Harm::Gone) return std::nullopt;
  return line.kind == Mention ? std::max(of_file, doubt::kNoCode)
                              : of_file + doubt_of_line(symbol, line.file, line.text);
}

}  // namespace

Places users_of(const ChangedSymbol& symbol, const Paths& paths, const ParsedFiles& files, const Change& change) {
  const int most_doubt = doubt::kStranger + (symbol.is_grave() ? doubt::kOtherLanguage : 0);
  Places places;
  for (const std::string& path : paths) {
    context::NameReader* file = files.find(path);
    if (file == nullptr) continue;
    std::vector<context::Reference> lines = file->references_to(symbol.word);
    if (symbol.is_imported && path != symbol.file && !imports_from(symbol, *file, lines)) continue;
    const int of_file = doubt_of_user(symbol, *file, lines, files.ancestry());
    for (context::Reference& each : lines) {
      const bool is_its_own = path == symbol.file && each.line >= symbol.lines.first && each.line <= symbol.lines.last;
      const auto doubt = doubt_of_harm(symbol, each, of_file, files.ancestry());
      if (is_its_own || !doubt || *doubt > most_doubt || is_in_diff(change, each)) continue;
      places.push_back({*doubt, std::move(each), file});
    }
  }
  // The change's own file goes last among equals, since its author is likeliest to have seen it.
  std::ranges::stable_sort(places, {}, [&](const Place& place) {
    return std::tuple(place.doubt, place.reference.file == symbol.file, place.reference.kind);
  });
  return places;
}

}  // namespace stet::review
