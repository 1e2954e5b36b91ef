#include "core/reply/resolve_reply.h"

#include <map>
#include <string>
#include <utility>

#include "core/anchor/scan.h"
#include "core/base/limits.h"
#include "core/base/utf8.h"
#include "core/patch/sketch/whole_file.h"
#include "core/reply/reply.h"

namespace stet::reply {
namespace {

/// A file that is looked at while the reply is read is not read a second time when it is edited.
class FilesInView {
 public:
  explicit FilesInView(const patch::Reader& read) : read_(read) {}

  const Result<Snapshot>& look_at(std::string_view name) {
    auto known = seen_.find(name);
    if (known == seen_.end()) known = seen_.emplace(name, read_(name)).first;
    return known->second;
  }

  Result<Snapshot> take(std::string_view name) {
    const auto known = seen_.find(name);
    return known == seen_.end() ? read_(name) : std::move(seen_.extract(known).mapped());
  }

 private:
  const patch::Reader& read_;
  std::map<std::string, Result<Snapshot>, std::less<>> seen_;
};

ParsedReply read_in_view(std::string_view text, std::string_view default_file, FilesInView& files) {
  if (text.size() > limits::kMessageBytes) {
    return {.fault = Refusal{0, {}, RefusalCode::Limit, "it is larger than the limit of 16 MiB", "Send it in parts."}};
  }
  if (!is_valid_utf8(text) || text.contains('\0')) {
    return {.fault = Refusal{0, {}, RefusalCode::Malformed, "it is not UTF-8 text", "Save it as UTF-8."}};
  }
  const auto is_file = [&](std::string_view name) { return files.look_at(name) && files.look_at(name)->exists; };
  const auto file_has = [&](std::string_view name, std::string_view word) {
    return is_file(name) && anchor::find_bytes(files.look_at(name)->text, word) != std::string_view::npos;
  };
  ParsedReply parsed = parse_reply(text, default_file, is_file, file_has);
  if (parsed.bare_text.empty()) return parsed;
  const Result<Snapshot>& file = files.look_at(default_file);
  if (!file || !patch::is_bare_text(patch::Draft(*file), parsed.bare_text)) return parsed;
  return {.edits = {{std::string(default_file), SketchEdit{std::move(parsed.bare_text)}}}};
}

}  // namespace

ParsedReply read_reply(std::string_view text, std::string_view default_file, const patch::Reader& read) {
  FilesInView files(read);
  return read_in_view(text, default_file, files);
}

Result<patch::Resolution> resolve_reply(std::string_view text, std::string_view default_file, const patch::Reader& read,
                                        std::span<const std::size_t> readings) {
  FilesInView files(read);
  ParsedReply parsed = read_in_view(text, default_file, files);
  patch::Resolution resolution{.edit_count = parsed.edits.size()};
  if (parsed.fault) {
    resolution.refusals.push_back(std::move(*parsed.fault));
  } else {
    const auto take = [&](std::string_view name) { return files.take(name); };
    resolution = STET_TRY(patch::resolve(std::move(parsed.edits), default_file, take, readings));
  }
  resolution.notices.insert(resolution.notices.begin(), parsed.notices.begin(), parsed.notices.end());
  resolution.explanation = std::move(parsed.explanation);
  return resolution;
}

}  // namespace stet::reply
