#include "jobs/review/panel/reply.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "core/base/secrets.h"
#include "core/base/strings.h"

namespace stet::review {
namespace {

using Keys = std::initializer_list<std::string_view>;

std::string first_text(const json::value& item, Keys keys) {
  for (const std::string_view key : keys) {
    if (auto text = string_field(item, key); text && !is_blank(*text)) return *std::move(text);
  }
  return "";
}

std::size_t first_line_number(const json::value& item, Keys keys) {
  for (const std::string_view key : keys) {
    const double number =
        number_field(item, key).value_or(static_cast<double>(parse_count(first_text(item, {key})).value_or(0)));
    if (number >= 1 && number < 1e9) return static_cast<std::size_t>(number);
  }
  return 0;
}

/// Priors and SARIF rules are kept by category, so it is one plain word.
std::string category_named(std::string_view name) {
  std::string word;
  for (const char c : trim(name).substr(0, 40)) {
    if (is_alnum(c) || (!word.empty() && word.back() != '-')) word += is_alnum(c) ? to_lower(c) : '-';
  }
  return word.empty() ? "other" : word;
}

Finding read_finding(const json::value& item, const std::string& provider, std::size_t number) {
  const std::size_t first = first_line_number(item, {"lineStart", "line_start", "startLine", "line"});
  Finding finding{
      .file = std::string(trim(first_text(item, {"file", "path"}))),
      .lines = {first, first == 0 ? 0 : std::max(first, first_line_number(item, {"lineEnd", "line_end", "endLine"}))},
      .severity = severity_named(first_text(item, {"severity"})).value_or(Severity::Medium),
      .category = category_named(first_text(item, {"category"})),
      .description =
          redact(trim(item.is_string() ? std::string(item.get_string())
                                       : first_text(item, {"description", "message", "comment", "issue", "title"}))),
      .suggestion = redact(trim(first_text(item, {"suggestion"}))),
      .quote = first_text(item, {"quote"})};
  if (finding.file.starts_with("./")) finding.file.erase(0, 2);
  // A model that must fill every field writes "" for "no fix", so an empty replacement never deletes.
  if (std::string replacement = first_text(item, {"replacement"}); !replacement.empty()) {
    finding.replacement = std::move(replacement);
  }
  const json::value& id = field(item, "id");
  finding.sources.push_back({provider,
                             id.is_string()   ? std::string(id.get_string())
                             : id.is_number() ? write_json(id)
                                              : std::to_string(number),
                             finding.severity, finding.category, finding.description, finding.suggestion});
  return finding;
}

}  // namespace

Result<Opinion> read_opinion(const json::value& reply, const std::string& provider) {
  const json::value& items = reply.is_array() ? reply : field(reply, "findings");
  if (!items.is_array()) return fail(ErrorKind::Reply, "there is no list of `findings`");
  Opinion opinion{provider, redact(trim(first_text(reply, {"summary"})))};
  for (const json::value& item : items.get_array()) {
    Finding finding = read_finding(item, provider, opinion.findings.size() + 1);
    if (finding.description.empty()) finding.description = finding.sources.front().description = finding.suggestion;
    if (finding.description.empty()) {
      return fail(ErrorKind::Reply, fmt::format("finding {} has no `description`", opinion.findings.size() + 1));
    }
    opinion.findings.push_back(std::move(finding));
  }
  return opinion;
}

}  // namespace stet::review
