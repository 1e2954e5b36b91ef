// Listing, opening, creating and saving files.
#include "core/outline/language.h"
#include "core/text/offsets.h"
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
const Operation kRead =
    declare<read_excerpt>("read", Effect::Reads, "Read a file, one block or a range of lines, and get its revision.");

}  // namespace stet::operations
