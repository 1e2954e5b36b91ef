// Listing, opening, creating and saving files.
#include "core/outline/language.h"
#include "frontends/operations/buffer_map.h"
#include "frontends/operations/operations.h"
#include "infra/context/answers.h"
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
  const Saved answer{saved.revision, offsets.changes_of(saved.merge.incoming),
                     list_of(saved.merge.conflicts, conflict_of), saved.notices};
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
const Operation kCreateFile = declare<create_file>("createFile", Effect::Writes, "Create a file");
const Operation kFile = declare<open_file>("file", Effect::Reads, "Read a file");
const Operation kRevision = declare<file_revision>("revision", Effect::Reads, "A file's revision, to notice changes");
const Operation kSaveFile = declare<save_file>("saveFile", Effect::Writes, "Save a file, merging what changed on disk");
const Operation kLocks = declare<file_locks>("locks", Effect::Reads, "The locks that bear on a file");
const Operation kSetLock = declare<set_lock>("setLock", Effect::Writes, "Lock a block in .stetlocks, or unlock it");
const Operation kRead =
    declare<read_excerpt>("read", Effect::Reads, "Read a file, one block or a range of lines, and get its revision.");

}  // namespace stet::operations
