#include "jobs/review/store/lessons.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/context/terms.h"
#include "jobs/review/merge/similarity.h"

namespace stet::review {
namespace {

constexpr std::size_t kMostReasonBytes = 2000;
constexpr std::size_t kMostLessonsSent = 20;

Lesson lesson_of(const Judgement& judgement) {
  return {judgement.trace.id, judgement.trace.file, judgement.trace.description, judgement.why};
}

/// The words of the finding and of its reason that name code: identifiers of several parts, and those of its lines.
std::vector<std::string> names_at_issue(const Finding& finding, const std::string& why) {
  const std::string lines = finding.own_lines();
  const auto quoted = words_in(lines);
  const std::string said = why + ' ' + finding.description;
  std::set<std::string> names;
  for (const std::string_view word : words_in(said)) {
    const bool is_quoted = word.size() > 2 && std::ranges::count(quoted, word) > 0 && !terms_in(word).empty();
    if (is_quoted || context::identifier_parts(word).size() > 1) names.emplace(word);
  }
  return {names.begin(), names.end()};
}

std::set<std::string_view> words_of_changed_lines(const Change& change) {
  std::set<std::string_view> words;
  for (const ChangedFile& file : change.files) {
    for (const Hunk& hunk : file.diff.hunks) {
      for (const HunkLine& line : hunk.lines) {
        if (file.withheld || line.kind == HunkLine::Kind::Context) continue;
        for (const std::string_view word : words_in(line.text)) words.insert(word);
      }
    }
  }
  return words;
}

/// Whether `why` names the file, or a folder above it with its slash.
bool names_path(std::string_view why, std::string_view path) {
  for (auto slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    if (why.contains(path.substr(0, slash + 1))) return true;
  }
  return why.contains(path);
}

}  // namespace

Result<std::vector<Lesson>> lessons(const Services& services) {
  std::vector<Lesson> all;
  for (const Judgement& judgement : STET_TRY(STET_TRY(Archive::open(services)).judgements())) {
    if (!judgement.why.empty()) all.push_back(lesson_of(judgement));
  }
  return all;
}

Result<Lesson> forget_lesson(const Services& services, std::string_view id) {
  const Archive archive = STET_TRY(Archive::open(services));
  auto fits = STET_TRY(archive.judgements());
  std::erase_if(fits, [&](const Judgement& given) { return given.why.empty() || !given.trace.id.starts_with(id); });
  if (fits.empty() || id.empty()) {
    return fail(ErrorKind::NotFound, fmt::format("this project has no reason with the id \"{}\"", shortened(id, 80)),
                "`stet review learned` lists those it has.");
  }
  if (fits.size() > 1) {
    return fail(ErrorKind::Usage, fmt::format("{} reasons begin with {}", fits.size(), id), "Give the whole id.");
  }
  STET_TRY(archive.judge({fits.front().trace, fits.front().verdict}));
  return lesson_of(fits.front());
}

Result<Judgement> judgement_of(const Finding& finding, Verdict verdict, std::string_view why) {
  if (why.size() > kMostReasonBytes) {
    return fail(ErrorKind::Usage, fmt::format("the reason is longer than {} bytes", kMostReasonBytes),
                "Shorten it. A longer rule belongs in AGENTS.md.");
  }
  Judgement judgement{trace_of(finding), verdict, redact(trim(why))};
  if (!judgement.why.empty()) judgement.names = names_at_issue(finding, judgement.why);
  return judgement;
}

std::vector<Lesson> lessons_for(const Change& change, const std::vector<Judgement>& judgements) {
  if (std::ranges::all_of(judgements, is_blank, &Judgement::why)) return {};
  const auto paths = change.paths();
  const auto words = words_of_changed_lines(change);
  std::vector<Lesson> of_files;
  std::vector<Lesson> of_names;
  for (const Judgement& given : judgements) {
    if (given.why.empty()) continue;
    if (std::ranges::count(paths, given.trace.file) > 0) {
      of_files.push_back(lesson_of(given));
    } else if (std::ranges::any_of(given.names, [&](const std::string& name) { return words.contains(name); }) ||
               std::ranges::any_of(paths, [&](const std::string& path) { return names_path(given.why, path); })) {
      of_names.push_back(lesson_of(given));
    }
  }
  of_files.insert(of_files.end(), of_names.begin(), of_names.end());
  of_files.resize(std::min(of_files.size(), kMostLessonsSent));
  return of_files;
}

}  // namespace stet::review
