// Listing, opening, creating and saving files.
#include <chrono>
#include <filesystem>

#include "core/base/strings.h"
#include "core/outline/language.h"
#include "core/text/fold.h"
#include "core/text/lines.h"
#include "frontends/operations/buffer_map.h"
#include "frontends/operations/operations.h"
#include "infra/context/answers.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/landing.h"

namespace stet::operations {
namespace {

struct FileList {
  std::vector<std::string> files;
  std::vector<std::int64_t> modified_ms;
  static constexpr auto kFields = std::to_array<FieldNote>({{"modified_ms", "For each file, since 1970."}});
};
BOOST_DESCRIBE_STRUCT(FileList, (), (files, modified_ms))

std::int64_t modified_ms_of(const std::filesystem::path& path) {
  std::error_code gone;
  const auto time = std::filesystem::last_write_time(path, gone);
  if (gone) return 0;
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::file_clock::to_sys(time))
      .time_since_epoch()
      .count();
}

Outcome<FileList> list_files(const NoFields& /*request*/, const Call& call) {
  FileList list{STET_TRY(landing::visible_files(call.services))};
  for (const std::string& name : list.files)
    list.modified_ms.push_back(modified_ms_of(call.services.workspace.path_of(name)));
  return list;
}

struct FindRequest {
  std::string text;
  static constexpr auto kFields = std::to_array({required("text", "Case, white space and typography do not count.")});
};
BOOST_DESCRIBE_STRUCT(FindRequest, (), (text))

struct FoundText {
  std::string file;
  std::size_t line = 0;
  std::string excerpt;
};
BOOST_DESCRIBE_STRUCT(FoundText, (), (file, line, excerpt))

struct FoundTexts {
  std::vector<FoundText> found;
  bool more = false;
  static constexpr auto kFields = std::to_array<FieldNote>({{"found", "The first place in each file."}});
};
BOOST_DESCRIBE_STRUCT(FoundTexts, (), (found, more))

std::string as_searched(std::string_view text) { return fold_case(fold(text)); }

/// The words may run on into the next line, as they do in hard-wrapped text.
std::optional<FoundText> first_place_of(const std::string& wanted, const Snapshot& file) {
  constexpr std::size_t kLongestExcerpt = 4000;
  if (!as_searched(file.text).contains(wanted)) return std::nullopt;
  const auto lines = split_lines(file.text);
  const auto has_it = [&](std::string_view text) { return as_searched(text).contains(wanted); };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view next = i + 1 < lines.size() ? lines[i + 1] : "";
    const std::string both = std::string(lines[i]).append(next);
    if (has_it(lines[i]) || (has_it(both) && !has_it(next))) {
      return FoundText{file.name, i + 1, shortened(trim(has_it(lines[i]) ? lines[i] : both), kLongestExcerpt)};
    }
  }
  return FoundText{file.name, 1, ""};
}

Outcome<FoundTexts> find_text(const FindRequest& request, const Call& call) {
  constexpr std::size_t kMostFound = 50;
  STET_TRY(call.require_words("text", request.text));
  const Run& run = call.start();
  const std::string wanted = as_searched(trim(request.text));
  FoundTexts texts;
  for (const std::string& name : STET_TRY(landing::visible_files(call.services))) {
    STET_TRY(run.check());
    const auto file = call.services.workspace.snapshot(name);
    const auto place = file ? first_place_of(wanted, *file) : std::nullopt;
    if (!place) continue;
    texts.more = texts.found.size() == kMostFound;
    if (texts.more) break;
    texts.found.push_back(*place);
  }
  return texts;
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
  std::optional<std::string> text;
  std::optional<std::vector<IncomingChange>> changes;
  std::string revision;
  std::optional<std::string> base;
  bool may_conflict = false;
  std::string writer;
  std::size_t serial = 0;
  static constexpr auto kFields = notes_after<FilePath>({
      {"text", "With LF line ends."},
      {"changes", "In place of `text`, while the file is at `revision`."},
      required("revision"),
      {"base", "The text at `revision`. Needed once the file has moved on."},
      {"may_conflict", "Write the rest even if there are conflicts."},
      {"writer", "A random name. Its last save, if sent again with the same `serial`, only gets the same answer."},
  });
};
BOOST_DESCRIBE_STRUCT(SaveRequest, (FilePath), (text, changes, revision, base, may_conflict, writer, serial))

struct SaveConflict : Range {
  std::string theirs;
  std::string was;
};
BOOST_DESCRIBE_STRUCT(SaveConflict, (Range), (theirs, was))

struct Saved {
  std::string revision;
  std::vector<IncomingChange> incoming;
  std::vector<SaveConflict> conflicts;
  std::vector<std::string> notices;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"incoming", "The changes from disk, over `text`."},
      {"conflicts", "Parts of `text` that were not written, since the file has `theirs` where `base` has `was`."},
  });
};
BOOST_DESCRIBE_STRUCT(Saved, (), (revision, incoming, conflicts, notices))

Result<std::string> text_to_save(const SaveRequest& request, const Call& call) {
  if (request.text) return *request.text;
  if (!request.changes) return call.wrong("text", "a string");
  const std::string base = STET_TRY(landing::buffer_at(call.services, request.path, request.revision));
  const BufferMap offsets(base);
  ChangeSet changes;
  std::size_t end = 0;
  for (const IncomingChange& change : *request.changes) {
    if (change.from < end || change.to < change.from) return call.wrong("changes", "in order, and must not overlap");
    changes.append({offsets.span_of(change), change.insert});
    end = change.to;
  }
  return changes.apply(base);
}

Outcome<Saved> save_file(const SaveRequest& request, const Call& call) {
  STET_TRY(call.require_words("path", request.path));
  const bool has_writer = !request.writer.empty();
  if (const auto receipt =
          has_writer ? landing::receipt_for(call.services, request.writer, request.serial) : std::nullopt)
    return from_json_leniently<Saved>(*receipt);
  const std::string text = STET_TRY(text_to_save(request, call));
  const landing::SavedBuffer saved = STET_TRY(
      landing::save_buffer(call.services, {request.path, text, request.revision, request.base, request.may_conflict}));
  const BufferMap offsets(text);
  const auto conflict_of = [&](const Conflict& one) {
    return SaveConflict{offsets.range_of(one.span), one.theirs, one.was};
  };
  Saved answer{saved.revision, offsets.changes_of(saved.merge.incoming), list_of(saved.merge.conflicts, conflict_of),
               saved.notices};
  if (has_writer) landing::keep_receipt(call.services, request.writer, request.serial, to_json(answer));
  return answer;
}

struct FileLock {
  fence::LockKind kind = fence::LockKind::Keep;
  std::string block;
  std::string origin;
  bool own = false;
  std::vector<Range> ranges;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"block", "Empty for the whole file."},
      {"origin", "Its line of .stetlocks. Empty for a KEEP AS-IS comment."},
      {"own", "It names this file alone, and so can be lifted here."},
      {"ranges", "None if it fits no block. Every change to the file is then held back."},
  });
};
BOOST_DESCRIBE_STRUCT(FileLock, (), (kind, block, origin, own, ranges))

struct FileLocks {
  std::string revision;
  std::vector<FileLock> locks;
};
BOOST_DESCRIBE_STRUCT(FileLocks, (), (revision, locks))

Outcome<FileLocks> file_locks(const FilePath& request, const Call& call) {
  const Snapshot file = STET_TRY(landing::read_visible(call.services, request.path));
  const BufferMap offsets(file.text);
  const auto lock_of = [&](const landing::BindingLock& lock) {
    return FileLock{lock.kind, lock.block, lock.origin, lock.is_own,
                    list_of(lock.spans, [&](Span span) { return offsets.range_of(span); })};
  };
  return FileLocks{file.revision(), list_of(STET_TRY(landing::locks_on(call.services, file)), lock_of)};
}

struct LockRequest : FilePath {
  std::string block;
  bool locked = true;
  static constexpr auto kFields = notes_after<FilePath>({required("block"), required("locked")});
};
BOOST_DESCRIBE_STRUCT(LockRequest, (FilePath), (block, locked))

Outcome<FileLocks> set_lock(const LockRequest& request, const Call& call) {
  const Snapshot file = STET_TRY(landing::read_visible(call.services, request.path));
  STET_TRY((request.locked ? landing::lock_block : landing::unlock_block)(call.services, file, request.block));
  return file_locks(request, call);
}

Outcome<context::Excerpt> read_excerpt(const context::ReadRequest& request, const Call& call) {
  const Snapshot file = STET_TRY(call.services.workspace.read(request.path));
  context::Excerpt excerpt = STET_TRY(context::excerpt_of(file, request, kMostTextBytes));
  excerpt.revision = file.revision();
  return excerpt;
}

}  // namespace

const Operation kFiles = declare<list_files>("files", Effect::Reads, "The files that the server offers");
const Operation kFindText = declare<find_text>("findText", Effect::Consults, "The files that have some words");
const Operation kCreateFile = declare<create_file>("createFile", Effect::Writes, "Create a file");
const Operation kFile = declare<open_file>("file", Effect::Reads, "Read a file");
const Operation kRevision = declare<file_revision>("revision", Effect::Reads, "A file's revision, to notice changes");
const Operation kSaveFile = declare<save_file>("saveFile", Effect::Writes, "Save a file, merging what changed on disk");
const Operation kLocks = declare<file_locks>("locks", Effect::Reads, "The locks that bear on a file");
const Operation kSetLock = declare<set_lock>("setLock", Effect::Writes, "Lock a block in .stetlocks, or unlock it");
const Operation kRead =
    declare<read_excerpt>("read", Effect::Reads, "Read a file, one block or a range of lines, and get its revision.");

}  // namespace stet::operations
