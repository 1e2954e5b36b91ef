// Listing, opening, creating and saving files.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/outline/language.h"
#include "core/outline/outline.h"
#include "core/text/fold.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"
#include "frontends/operations/operations.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/landing.h"

namespace stet::operations {
namespace {

struct FileList {
  std::vector<std::string> files;
};
BOOST_DESCRIBE_STRUCT(FileList, (), (files))

Outcome<FileList> list_files(const NoFields& /*request*/, const Call& call) {
  return FileList{STET_TRY(landing::visible_files(call.services))};
}

struct File {
  std::string path;
  std::string text;
  std::string revision;
  std::string encoding;
  std::string language;
  bool prose = false;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"text", "With LF line ends, whatever the file has."},
      {"encoding", "utf-8, utf-8-bom, utf-16le, windows-1252 or another of iconv's names."},
  });
};
BOOST_DESCRIBE_STRUCT(File, (), (path, text, revision, encoding, language, prose))

File file_of(const Snapshot& file) {
  const outline::Language& language = outline::language_of(file.name, file.text);
  return {.path = file.name,
          .text = landing::buffer_text(file.text),
          .revision = file.revision(),
          .encoding = file.storage.encoding.label(),
          .language = std::string(language.name),
          .prose = language.is_prose()};
}

Outcome<File> open_file(const FilePath& request, const Call& call) {
  return file_of(STET_TRY(landing::read_visible(call.services, request.path)));
}

struct NewFile : FilePath {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(NewFile, (FilePath), (text))

Outcome<File> create_file(const NewFile& request, const Call& call) {
  STET_TRY(call.require_words("path", request.path));
  return file_of(STET_TRY(landing::create_visible(call.services, request.path, request.text)));
}

struct FileRevision {
  std::string revision;
};
BOOST_DESCRIBE_STRUCT(FileRevision, (), (revision))

Outcome<FileRevision> file_revision(const FilePath& request, const Call& call) {
  return FileRevision{STET_TRY(landing::read_visible(call.services, request.path)).revision()};
}

struct SaveRequest : FilePath {
  std::string text;
  std::string revision;
  std::optional<std::string> base;
  static constexpr auto kFields = notes_after<FilePath>({
      required("text", "With LF line ends."),
      required("revision"),
      {"base", "The text at `revision`. Needed once the file has moved on."},
  });
};
BOOST_DESCRIBE_STRUCT(SaveRequest, (FilePath), (text, revision, base))

struct IncomingChange : Range {
  std::string insert;
};
BOOST_DESCRIBE_STRUCT(IncomingChange, (Range), (insert))

struct Saved {
  std::string revision;
  std::vector<IncomingChange> incoming;
  std::vector<std::string> notices;
  static constexpr auto kFields = std::to_array<FieldNote>({{"incoming", "The changes from disk, over `text`."}});
};
BOOST_DESCRIBE_STRUCT(Saved, (), (revision, incoming, notices))

Outcome<Saved> save_file(const SaveRequest& request, const Call& call) {
  STET_TRY(call.require_words("path", request.path));
  const landing::Buffer buffer{request.path, request.text, request.revision, request.base};
  const landing::SavedBuffer saved = STET_TRY(landing::save_buffer(call.services, buffer));
  const Utf16Map offsets(buffer.text);
  const auto incoming_of = [&](const Splice& splice) {
    return IncomingChange{range_of(splice.span, offsets), splice.text};
  };
  return Saved{saved.revision, list_of(saved.incoming.splices(), incoming_of), saved.notices};
}

struct ReadRequest : FilePath {
  std::string block;
  std::optional<std::size_t> start_line;
  std::optional<std::size_t> end_line;
  std::size_t skip_bytes = 0;  ///< Of the first line, for one that is too long for an answer.
  static constexpr auto kFields = notes_after<FilePath>({{"block", "A heading, symbol or block id"}});
};
BOOST_DESCRIBE_STRUCT(ReadRequest, (FilePath), (block, start_line, end_line, skip_bytes))

struct Excerpt {
  std::string path;
  std::string revision;
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  std::size_t total_lines = 0;
  bool truncated = false;
  std::string content;
  std::string more;
  static constexpr auto kFields = std::to_array({omitted_if_empty("more")});

  [[nodiscard]] std::string as_text() const {
    return fmt::format("{}, lines {}-{} of {}{}, revision {}\n{}", path, start_line, end_line, total_lines,
                       truncated ? " (" + more + ")" : "", revision, content);
  }
};
BOOST_DESCRIBE_STRUCT(Excerpt, (), (path, revision, start_line, end_line, total_lines, truncated, content, more))

Result<Span> span_to_read(const ReadRequest& request, const Snapshot& file, const LineIndex& lines) {
  if (!request.block.empty()) {
    if (request.start_line || request.end_line) {
      return fail(ErrorKind::Usage, "a block and lines were both given", "Give one or the other.");
    }
    return STET_TRY(outline::find_block(outline::Outline(file.name, file.text), file.text, request.block)).span;
  }
  const std::size_t count = std::max<std::size_t>(lines.count(), 1);
  const LineRange range{std::max<std::size_t>(request.start_line.value_or(1), 1),
                        std::min(request.end_line.value_or(count), count)};
  if (range.first > range.last) {
    return fail(ErrorKind::Usage,
                range.first <= count
                    ? "endLine is before startLine"
                    : fmt::format("there are no such lines: {} has {}", file.name, counted(lines.count(), "line")),
                "Lines count from 1, and endLine is included.");
  }
  return lines.span_of(range);
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at < text.size() && is_continuation_byte(text[at])) --at;
  return at;
}

/// As much of `wanted` as fits an answer, in whole lines unless its first is too long.
Span fitting_part(std::string_view text, Span wanted) {
  std::size_t size = std::min(wanted.size(), kMostTextBytes);
  while (write_json(json::string(text.substr(wanted.begin, size))).size() > kMostTextBytes) size = size * 15 / 16;
  if (size == wanted.size()) return wanted;
  const std::size_t limit = wanted.begin + size;
  for (const std::size_t end : {line_around(text, limit).begin, whole_clusters(text, {limit, limit}).begin}) {
    if (end > wanted.begin) return {wanted.begin, end};
  }
  return {wanted.begin, character_start(text, limit)};
}

Outcome<Excerpt> read_excerpt(const ReadRequest& request, const Call& call) {
  const Snapshot file = STET_TRY(call.services.workspace.read(request.path));
  const LineIndex lines(file.text);
  Span wanted = STET_TRY(span_to_read(request, file, lines));
  wanted.begin = character_start(file.text, wanted.begin + std::min(request.skip_bytes, wanted.size()));
  const Span span = fitting_part(file.text, wanted);
  std::string more;
  if (span.end < wanted.end) {
    const std::size_t next = lines.line_of(span.end);
    const std::size_t shown = span.end - lines.start_of(next);
    more = fmt::format("cut short; read on with startLine: {}, endLine: {}{}", next, lines.lines_of(wanted).last,
                       shown > 0 ? fmt::format(", skipBytes: {}", shown) : "");
  }
  const LineRange range = lines.lines_of(span);
  return Excerpt{.path = file.name,
                 .revision = file.revision(),
                 .start_line = range.first,
                 .end_line = range.last,
                 .total_lines = lines.count(),
                 .truncated = !more.empty(),
                 .content = std::string(span.in(file.text)),
                 .more = more};
}

}  // namespace

const Operation kFiles = declare<list_files>("files", Effect::Reads, "The files that the server offers");
const Operation kCreateFile = declare<create_file>("createFile", Effect::Writes, "Create a file");
const Operation kFile = declare<open_file>("file", Effect::Reads, "Read a file");
const Operation kRevision = declare<file_revision>("revision", Effect::Reads, "A file's revision, to notice changes");
const Operation kSaveFile = declare<save_file>("saveFile", Effect::Writes, "Save a file, merging what changed on disk");
const Operation kRead =
    declare<read_excerpt>("read", Effect::Reads, "Read a file, one block or a range of lines, and get its revision.");

}  // namespace stet::operations
