#include "frontends/operations/locate.h"

#include <fmt/format.h>

#include "core/anchor/locator.h"
#include "core/base/strings.h"
#include "core/text/lines.h"
#include "frontends/operations/operations.h"
#include "infra/workspace/workspace.h"

namespace stet::operations {
namespace {

struct LocateRequest : Anchor {
  std::string text;
  static constexpr auto kFields = notes_after<Anchor>({required("text")});
};
BOOST_DESCRIBE_STRUCT(LocateRequest, (Anchor), (text))

Outcome<Location> locate_in_text(const LocateRequest& request, const Call& /*call*/) {
  const Utf16Map offsets(request.text);
  return location_of(anchor::locate(request.text, request.anchor_in(offsets, request.quote)),
                     [&](std::size_t offset) { return offsets.to_utf16(offset).value; });
}

struct LocateInFileRequest : FilePath, QuoteContext {
  std::string quote;
  static constexpr auto kFields = notes_after<FilePath, QuoteContext>({required("quote")});
};
BOOST_DESCRIBE_STRUCT(LocateInFileRequest, (FilePath, QuoteContext), (quote))

struct LocationInFile : Location {
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(LocationInFile, (Location), (start_line, end_line, text))

std::unexpected<Error> not_located(const anchor::Location& location, std::string_view text) {
  std::string message = fmt::format("{}: {}", name_of(location.status), explain(location));
  for (const anchor::Candidate& candidate : location.candidates) {
    const std::string_view lines = trim(whole_lines(text, candidate.span).in(text));
    message += fmt::format("\nline {}: {}", candidate.lines.first, shortened(lines, 400));
  }
  const bool ambiguous = location.status == anchor::Status::Ambiguous;
  return fail(ErrorKind::Refused, message, ambiguous ? "Add a prefix or a suffix to choose one." : "");
}

Outcome<LocationInFile> locate_in_file(const LocateInFileRequest& request, const Call& call) {
  const Snapshot file = STET_TRY(call.services.workspace.read(request.path));
  const StoredMap offsets(file);
  anchor::Anchor query = request.anchor_for(request.quote);
  if (query.near) query.near = offsets.from_stored({*query.near});
  const anchor::Location location = anchor::locate(file.text, query);
  if (!location.found()) return not_located(location, file.text);
  const auto stored = [&](std::size_t offset) { return offsets.to_stored(offset).value; };
  const LineRange lines = LineIndex(file.text).lines_of(location.span);
  return LocationInFile{location_of(location, stored), lines.first, lines.last,
                        std::string(location.span.in(file.text))};
}

}  // namespace

const Operation kLocate = declare<locate_in_text>("locate", Effect::Reads, "Find a quote in a text");
const Operation kLocateInFile = declare<locate_in_file>(
    "locate", Effect::Reads,
    "Find a quote in a file that may have been rewrapped or lightly edited; get its lines and present text.");

anchor::Anchor SentContext::anchor_in(const Utf16Map& offsets, std::string quote) const {
  anchor::Anchor wanted = anchor_for(std::move(quote));
  if (left_ctx) wanted.prefix = *left_ctx;
  if (right_ctx) wanted.suffix = *right_ctx;
  if (prefer_index) wanted.near = prefer_index;
  if (wanted.near) wanted.near = offsets.from_utf16({*wanted.near});
  return wanted;
}

Location location_of(const anchor::Location& location, const std::function<std::size_t(std::size_t)>& to_units) {
  Location answer{.status = location.status, .confidence = location.confidence};
  if (location.found()) {
    answer.start = to_units(location.span.begin);
    answer.end = to_units(location.span.end);
    return answer;
  }
  answer.reason = location.reason;
  answer.message = explain(location);
  answer.candidates = list_of(location.candidates, [&](const anchor::Candidate& one) {
    return Candidate{to_units(one.span.begin), to_units(one.span.end), one.lines.first, one.lines.last};
  });
  return answer;
}

}  // namespace stet::operations
