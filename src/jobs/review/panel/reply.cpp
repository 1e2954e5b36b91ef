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

/// A model that must fill every field writes "" for "no fix", so only the word "delete" deletes.
std::optional<std::string> replacement_in(const json::value& item) {
  const std::string fix = to_lower(trim(first_text(item, {"fix"})));
  if (fix == "restore") return first_text(item, {"quote"});
  std::string replacement = first_text(item, {"replacement"});
  if (fix == "none" || (replacement.empty() && fix != "delete")) return std::nullopt;
  return replacement;
}

std::string file_in(const json::value& item) {
  const std::string file(trim(first_text(item, {"file", "path"})));
  return file.starts_with("./") ? file.substr(2) : file;
}

Finding read_finding(const json::value& item, const std::string& provider, std::size_t number) {
  const std::size_t first = first_line_number(item, {"lineStart", "line_start", "startLine", "line"});
  Finding finding{
      .file = file_in(item),
      .lines = {first, first == 0 ? 0 : std::max(first, first_line_number(item, {"lineEnd", "line_end", "endLine"}))},
      .severity = severity_named(first_text(item, {"severity"})).value_or(Severity::Medium),
      .category = category_named(first_text(item, {"category"})),
      .description =
          redact(trim(item.is_string() ? std::string(item.get_string())
                                       : first_text(item, {"description", "message", "comment", "issue", "title"}))),
      .failure = redact(trim(first_text(item, {"failure"}))),
      .suggestion = redact(trim(first_text(item, {"suggestion"}))),
      .quote = first_text(item, {"quote"})};
  finding.replacement = replacement_in(item);
  const json::value& id = field(item, "id");
  finding.sources.push_back({provider,
                             id.is_string()   ? std::string(id.get_string())
                             : id.is_number() ? write_json(id)
                                              : std::to_string(number),
                             finding.severity, finding.category, finding.description, finding.suggestion,
                             finding.failure});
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
  for (const json::value& id : array_field(reply, "resolved")) {
    if (id.is_string()) opinion.resolved.emplace_back(trim(id.get_string()));
  }
  return opinion;
}

Result<std::vector<Ruling>> read_rulings(const json::value& reply) {
  using enum Verification::Outcome;
  const json::value& items = reply.is_array() ? reply : field(reply, "verdicts");
  if (!items.is_array()) return fail(ErrorKind::Reply, "there is no list of `verdicts`");
  std::vector<Ruling> rulings;
  for (const json::value& item : items.get_array()) {
    const std::string word = to_lower(trim(first_text(item, {"verdict"})));
    Verification claimed{.outcome = word == "refuted"     ? Refuted
                                    : word == "confirmed" ? Confirmed
                                                          : Undecided,
                         .reason = shortened(redact(trim(first_text(item, {"reason"}))), 2000)};
    for (const json::value& quoted : array_field(item, "evidence")) {
      claimed.evidence.push_back({.file = file_in(quoted),
                                  .line_start = first_line_number(quoted, {"line", "lineStart"}),
                                  .quote = first_text(quoted, {"quote"})});
    }
    rulings.push_back({first_line_number(item, {"finding", "number", "id"}), std::move(claimed)});
  }
  return rulings;
}

}  // namespace stet::review
