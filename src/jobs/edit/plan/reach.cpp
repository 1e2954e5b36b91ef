#include "jobs/edit/plan/reach.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "jobs/edit/plan/marks.h"

namespace stet::edit {
namespace {

void mark_uses(const Snapshot& file, const FileScope& scope, std::vector<fence::Mark>& marks) {
  if (std::ranges::count(scope.uses, file.name, &context::Reference::file) == 0) return;
  const Source source(file);
  std::vector<fence::Mark> found;
  for (const context::Reference& use : scope.uses) {
    if (use.file == file.name) found.push_back(mark_of_line(source, use.line));
  }
  std::ranges::sort(found, {}, &fence::Mark::span);
  for (fence::Mark& mark : found) {
    const auto holds_it = [&](const fence::Mark& other) {
      return other.directive != fence::Directive::Add && other.file == file.name && other.span.contains(mark.span);
    };
    if (std::ranges::none_of(marks, holds_it)) marks.push_back(std::move(mark));
  }
}

void mark_whole(const Snapshot& file, bool even_if_unmarked, std::vector<fence::Mark>& marks) {
  const auto is_here = [&](const fence::Mark& mark) { return opens(mark) && mark.file == file.name; };
  const auto directive = std::ranges::any_of(marks, alters) ? fence::Directive::Modify : fence::Directive::Add;
  if (std::erase_if(marks, is_here) == 0 && !even_if_unmarked) return;
  marks.push_back({directive, fence::MarkSource::Model, file.name, {0, file.text.size()}, std::string(kWholeFile)});
}

}  // namespace

void extend_to_request(const Request& request, const FileScope& scope, std::vector<fence::Mark>& marks) {
  const bool is_whole = covers_whole(request.message) && scope.uses.empty();
  // With a new file among them, the others may be only what it is made from.
  const bool all_exist = std::ranges::all_of(request.files, &Snapshot::exists);
  for (std::size_t index = 0; const Snapshot& file : request.files) {
    if (is_whole && file.exists)
      mark_whole(file, index < (request.within.empty() ? scope.given : scope.sure) && all_exist, marks);
    mark_uses(file, scope, marks);
    ++index;
  }
}

std::string doubt_about(const Triage& found, const FileScope& scope, std::string_view message) {
  if (!scope.uses.empty()) return {};
  if (covers_whole(message)) return "the request is about all of it";
  if (found.unresolved > 0)
    return fmt::format("the small model drew {} that fit no place", counted(found.unresolved, "mark"));
  const std::string words = to_lower(message);
  const auto is_named = [&](const fence::Mark& mark) { return !opens(mark) || words.contains(to_lower(mark.target)); };
  const bool is_confined = std::ranges::all_of(found.readings.front().marks, is_named);
  if (!is_broad(message) || is_confined || found.saw_all || !found.lookups.empty()) return {};
  return "the request is about many places, which the small model did not look for";
}

}  // namespace stet::edit
