#include "jobs/landing/buffers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "infra/store/store.h"
#include "infra/system/environment.h"
#include "infra/workspace/listing.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/commit.h"

namespace stet::landing {
namespace {

bool is_dotted(std::string_view name) { return name.starts_with('.') || name.contains("/."); }

/// `file_text` changed so that it reads as `wanted`. Untouched lines keep their ends; new ones take their neighbours'.
std::string with_buffer_changes(std::string_view file_text, const std::string& wanted) {
  if (!file_text.contains('\r')) return wanted;
  std::size_t in_file = 0;
  std::size_t in_buffer = 0;
  const auto file_offset = [&](std::size_t buffer_offset) {
    for (; in_buffer < buffer_offset; ++in_buffer) in_file += file_text.substr(in_file).starts_with("\r\n") ? 2 : 1;
    return in_file;
  };
  const ChangeSet typed = diff_words(buffer_text(file_text), wanted);
  ChangeSet changes;
  for (const Splice& splice : typed.splices()) {
    const Span span{file_offset(splice.span.begin), file_offset(splice.span.end)};
    const bool breaks_line = splice.text.contains('\n');
    changes.append({span, breaks_line ? with_endings(splice.text, ending_near(file_text, span.begin)) : splice.text});
  }
  std::string result = changes.apply(file_text);
  // A lone CR that came to stand before an LF would make one line break of two.
  return buffer_text(result) == wanted ? result : with_endings(wanted, ending_near(file_text, 0));
}

Result<Merge> changes_on_disk(const Buffer& buffer, const Snapshot& file) {
  const std::string on_disk = buffer_text(file.text);
  if (file.revision() == buffer.revision || on_disk == buffer.text) return Merge();
  if (!buffer.base) {
    return fail(ErrorKind::Stale, fmt::format("{} has changed on disk", file.name), "Send `base` too, to merge them.");
  }
  Merge merge = merge_texts(*buffer.base, buffer.text, on_disk);
  if (merge.conflicts.empty() || buffer.may_conflict) return merge;
  return fail(ErrorKind::NeedsUser, fmt::format("the same words of {} were changed here and on disk", file.name),
              "Choose which version stands.");
}

constexpr std::string_view kReceiptRecord = "save_receipt";
constexpr std::int64_t kReceiptLifeMs = std::int64_t{90} * 24 * 60 * 60 * 1000;

}  // namespace

Result<std::vector<std::string>> visible_files(const Services& services) {
  std::vector<std::string> names = STET_TRY(workspace::list_files(services.workspace));
  std::erase_if(names, is_dotted);
  return names;
}

Result<std::string> visible_name(const Services& services, std::string_view path) {
  const auto name = services.workspace.confine(path);
  if (name && !is_dotted(path) && !is_dotted(*name) && workspace::would_list(services.workspace, *name)) return name;
  return fail(ErrorKind::NotFound, fmt::format("{} is not a name that the server offers", shortened(path, 200)),
              "It serves only what lies inside its folder, and no dotfiles, ignored files or keys.");
}

Result<Snapshot> read_visible(const Services& services, std::string_view path) {
  Snapshot file = STET_TRY(services.workspace.snapshot(STET_TRY(visible_name(services, path))));
  if (file.exists) return file;
  return fail(ErrorKind::NotFound, fmt::format("there is no file {}", file.name), "It may have been moved or deleted.");
}

Result<Snapshot> create_visible(const Services& services, std::string_view path, const std::string& text) {
  if (path.ends_with('/') || std::ranges::any_of(path, [](char c) { return is_ascii(c) && c < ' '; })) {
    return fail(ErrorKind::Usage, fmt::format("{} is no name for a file", shortened(path, 200)),
                "Give one such as notes/draft.md.");
  }
  const Snapshot absent = STET_TRY(services.workspace.snapshot(STET_TRY(visible_name(services, path))));
  if (absent.exists) {
    return fail(ErrorKind::Refused, fmt::format("{} already exists", absent.name), "Open it, or choose another name.");
  }
  STET_TRY(save(services, absent, text));
  return services.workspace.snapshot(absent.name);
}

std::string buffer_text(std::string_view file_text) { return with_endings(file_text, "\n"); }

Result<SavedBuffer> save_buffer(const Services& services, const Buffer& buffer) {
  if (buffer.text.contains('\r')) {
    return fail(ErrorKind::Usage, "the field `text` holds a carriage return",
                "End lines with LF alone: the file keeps its own line ends.");
  }
  const Snapshot file = STET_TRY(read_visible(services, buffer.path));
  Merge merge = STET_TRY(changes_on_disk(buffer, file));
  const std::string text = with_buffer_changes(file.text, merge.yielding(buffer.text));
  std::vector<std::string> notices;
  if (text != file.text) notices = STET_TRY(save(services, file, text));
  return SavedBuffer{revision_after(file, diff_lines(file.text, text)), std::move(merge), std::move(notices)};
}

Result<std::string> buffer_at(const Services& services, std::string_view path, std::string_view revision) {
  const Snapshot file = STET_TRY(read_visible(services, path));
  // A notebook does not keep the gaps that were typed between its cells, so its revision does not tell the buffer.
  if (file.revision() == revision && !file.storage.is_notebook) return buffer_text(file.text);
  return fail(ErrorKind::Stale, fmt::format("{} has changed on disk", file.name), "Send `text` and `base`.");
}

void keep_receipt(const Services& services, const std::string& writer, std::size_t serial, json::value answer) {
  const auto keep = [&]() -> Result<> {
    store::Records* records = STET_TRY(services.store.records());
    if (serial <= 1) STET_TRY(records->expire(kReceiptRecord, now_ms() - kReceiptLifeMs));
    return records->put({std::string(kReceiptRecord), writer, "", json::object{{std::to_string(serial), answer}}});
  };
  if (const auto kept = keep(); !kept) services.store.warn("a save's receipt was not kept: " + kept.error().message);
}

std::optional<json::value> receipt_for(const Services& services, std::string_view writer, std::size_t serial) {
  const auto records = services.store.records();
  const auto record = records ? (*records)->get(kReceiptRecord, writer).value_or(std::nullopt) : std::nullopt;
  if (!record || field(record->body, std::to_string(serial)).is_null()) return std::nullopt;
  return field(record->body, std::to_string(serial));
}

}  // namespace stet::landing
