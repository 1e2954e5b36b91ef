// A statement ends at its semicolon, unless it holds others:
//
//   CREATE FUNCTION f() ... AS $$ ...; $$;        the dollar quotes hide those inside
//   CREATE TRIGGER t ... BEGIN ...; END;          BEGIN and CASE are counted against END
//   CREATE PROCEDURE p IS n NUMBER; BEGIN ...     declarations come before the BEGIN
//   DELIMITER //, GO and `/`                      a routine runs up to these
#include "core/outline/sql.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/sql_tokens.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

struct SqlObjects {
  BlockKind kind;
  std::string_view words;
};
constexpr auto kSqlObjects = std::to_array<SqlObjects>({
    {BlockKind::Function, "function procedure proc trigger aggregate macro event"},
    {BlockKind::Class, "table view"},
    {BlockKind::Type, "type domain"},
    {BlockKind::Module, "schema package database extension"},
    {BlockKind::Variable, "index sequence policy rule role user synonym server publication collation"},
});
constexpr std::string_view kRoutines = "function procedure proc trigger event package";
constexpr std::string_view kVerbs =
    "create alter drop insert update delete merge select exec execute print set use declare grant truncate";
constexpr std::string_view kControlWords =
    "begin end if elsif elseif else case when while for foreach loop repeat until declare exception try catch atomic";

class SqlSurveyor {
 public:
  explicit SqlSurveyor(std::string_view text) : text_(text) {
    auto [tokens, literals] = sql_tokens(text);
    tokens_ = std::move(tokens);
    survey_.literals = std::move(literals);
    has_batches_ = std::ranges::any_of(tokens_, [&](const SqlToken& token) {
      return token.kind == Kind::Command && equals_ignoring_case(leading_identifier(token.span.in(text)), "go");
    });
  }

  Survey run() && {
    for (std::size_t first = 0; first < tokens_.size();) {
      const std::size_t end = is(first, Kind::Command) ? first + 1 : end_of_statement(first);
      survey_.extents.push_back(described(first, end));
      add_inner_statements(first, end);
      first = end;
    }
    return std::move(survey_);
  }

 private:
  using Kind = SqlToken::Kind;

  [[nodiscard]] bool is(std::size_t at, Kind kind) const { return at < tokens_.size() && tokens_[at].kind == kind; }
  [[nodiscard]] std::string_view source(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].span.in(text_) : "";
  }
  /// In lower case. Empty for what cannot be a keyword, such as the `end` of `shift.end`.
  [[nodiscard]] std::string word(std::size_t at) const {
    return is(at, Kind::Word) && source(at - 1) != "." ? to_lower(source(at)) : "";
  }
  [[nodiscard]] Span span_of_tokens(std::size_t first, std::size_t end) const {
    return {tokens_[first].span.begin, tokens_[end - 1].span.end};
  }

  /// Where the TABLE of `CREATE TEMPORARY TABLE` is, or 0.
  [[nodiscard]] std::size_t object_after(std::size_t verb) const {
    constexpr std::size_t kMostModifiers = 20;
    for (std::size_t at = verb + 1; at < std::min(verb + kMostModifiers, tokens_.size()); ++at) {
      const std::string each = word(at);
      if (is(at, Kind::Semicolon) || is(at, Kind::Command) || is_among(each, "as for on using with")) break;
      if (kind_of_object(each) != BlockKind::Statement && source(at - 1) != "=" && word(at + 1) != "trigger") return at;
    }
    return 0;
  }
  static BlockKind kind_of_object(std::string_view object) {
    const auto* found = std::ranges::find_if(kSqlObjects, [&](const auto& row) { return is_among(object, row.words); });
    return found == kSqlObjects.end() ? BlockKind::Statement : found->kind;
  }

  /// SQL Server's ALTER gives a routine a whole new body.
  [[nodiscard]] bool defines_routine(std::size_t at) const {
    const std::string verb = word(at);
    if (verb != "create" && (verb != "alter" || !has_batches_)) return false;
    const std::size_t object = object_after(at);
    return object > 0 && (is_among(word(object), kRoutines) || word(object + 1) == "body");
  }

  /// The next command or routine, which no statement reaches past.
  std::size_t limit_after(std::size_t first) {
    if (limit_ > first) return limit_;
    for (limit_ = first + 1; limit_ < tokens_.size() && !is(limit_, Kind::Command); ++limit_) {
      if (tokens_[limit_].opens_line && !tokens_[limit_].is_in_body && defines_routine(limit_)) break;
    }
    return limit_;
  }

  [[nodiscard]] bool opens_body(std::size_t at) const {
    return word(at) == "begin" && !is(at + 1, Kind::Semicolon) && !is(at + 1, Kind::Command) &&
           !is_among(word(at + 1), "transaction tran work deferred immediate exclusive isolation read distributed");
  }
  [[nodiscard]] bool closes_body(std::size_t at) const {
    return word(at) == "end" && !(is_among(word(at + 1), "if loop while repeat for") && !tokens_[at + 1].opens_line);
  }

  /// Whether a routine has `IS n NUMBER;` ahead of its BEGIN.
  [[nodiscard]] bool declares_before_begin(std::size_t first, std::size_t limit) const {
    std::size_t at = first;
    while (at < limit && !is(at, Kind::Semicolon) && !is_among(word(at), "as is begin select insert update")) ++at;
    if (!is_among(word(at), "as is") || word(at + 1).empty() || is_among(word(at + 1), "null not")) return false;
    while (at < limit && !opens_body(at) && word(at) != "create") ++at;
    return at < limit && opens_body(at);
  }

  /// Whether a new statement begins at `at`, although that which `verb` began had no semicolon.
  [[nodiscard]] bool begins_another(const std::string& verb, std::size_t at) const {
    if (verb.empty() || !tokens_[at].opens_line || source(at - 1) == ",") return false;
    const std::string next = word(at);
    if (next == "create") return !is_among(verb, "grant revoke") && word(at - 2) != "schema";
    if (!has_batches_ || is_among(verb, "with merge grant") ||
        is_among(word(at - 1), "then else for of after as union all except intersect") ||
        (word(at - 1) == "on" && verb != "set")) {
      return false;
    }
    if (next == "select") return is_among(verb, "select set print use exec execute drop update delete");
    if (next == "set") return !is_among(verb, "update alter");
    if (next == "alter" || next == "drop") return verb != "alter" || word(at + 1) == "table";
    return (is_among(next, kVerbs) && !(verb == "insert" && next.starts_with("exec"))) ||
           is_among(next, "if while begin return commit rollback");
  }

  std::size_t end_of_statement(std::size_t first) {
    const std::size_t limit = limit_after(first);
    const bool is_routine = defines_routine(first);
    const bool may_have_body = is_routine || is_among(word(first), "begin declare if while");
    const bool runs_to_limit =
        tokens_[first].is_delimited || (is_routine && has_batches_) || (may_have_body && source(limit) == "/");
    bool awaits_begin = is_routine && !runs_to_limit && declares_before_begin(first, limit);
    std::size_t depth = 0;
    std::string verb;
    for (std::size_t at = first; at < limit; ++at) {
      if (is(at, Kind::Delimiter)) return at + 1;
      if (runs_to_limit || tokens_[at].is_in_body) continue;
      const bool is_outside = depth == 0 && !awaits_begin;
      if (is_outside && is(at, Kind::Semicolon) && word(at + 1) != "else") return at + 1;
      if (is_outside && !is_routine && begins_another(verb, at)) return at;
      const std::string each = word(at);
      if (may_have_body && opens_body(at)) {
        awaits_begin = false;
        ++depth;
      } else if (each == "case" && word(at - 1) != "end") {
        ++depth;
      } else if (depth > 0 && closes_body(at)) {
        --depth;
      }
      if (each == "else" && depth == 0) verb.clear();
      if (verb.empty() && (is_among(each, kVerbs) || (at == first && !is_among(each, "if while explain")))) verb = each;
    }
    return limit;
  }

  /// The plain statements in a body. Those that hold others, such as IF, are left to their indentation.
  void add_inner_statements(std::size_t first, std::size_t end) {
    const bool has_body = defines_routine(first) || is_among(word(first), "do begin declare if while");
    std::size_t at = has_body ? first : end;
    while (at < end && !is(at, Kind::Quote) && !is_among(word(at), "as is begin declare")) ++at;
    while (++at < end) {
      const std::string each = word(at);
      const bool may_begin = is(at - 1, Kind::Semicolon) || is(at - 1, Kind::Quote) ||
                             is_among(word(at - 1), "begin then else loop do repeat atomic") ||
                             (is_among(each, kVerbs) && word(at - 1) != "in");
      const bool is_plain = !each.empty() && !is_among(each, kControlWords) && source(at + 1) != ":";
      const bool assigns = source(at + 1) == ":" && source(at + 2) == "=";
      const bool is_trailer = is(at - 1, Kind::Quote) && !tokens_[at].is_in_body;
      if (!may_begin || !(is_plain || assigns) || is_trailer) continue;
      const std::size_t inner_end = end_of_inner(at, end);
      survey_.extents.push_back({span_of_tokens(at, inner_end)});
      at = inner_end - 1;
    }
  }

  [[nodiscard]] std::size_t end_of_inner(std::size_t first, std::size_t end) const {
    const std::string verb = word(first);
    std::size_t cases = 0;
    for (std::size_t at = first + 1; at < end; ++at) {
      if (is(at, Kind::Semicolon)) return at + 1;
      const std::string each = word(at);
      if (is(at, Kind::Quote) || is_among(each, "begin loop")) return at;
      if (cases == 0 && (each == "end" || each == "else" || begins_another(verb, at))) return at;
      if (each == "case") ++cases;
      if (each == "end") --cases;
    }
    return end;
  }

  /// `schema.name`, without quotes, from `at` on.
  void read_name(std::size_t at, Extent& extent) const {
    while (is_among(word(at), "if not exists body concurrently only into from ignore")) ++at;
    for (; (is(at, Kind::Word) && !is_among(word(at), "on as")) || is(at, Kind::QuotedName); at += 2) {
      const std::string_view part = source(at);
      extent.title = key_name(is(at, Kind::Word) ? part : part.substr(1, part.size() - 2));
      extent.name += extent.title;
      if (source(at + 1) != ".") break;
      extent.name += '.';
    }
  }

  /// sqlc and its like name a query in a comment: `-- name: GetUser :one`.
  [[nodiscard]] std::string_view query_name_above(std::size_t first) const {
    constexpr std::string_view kMark = "-- name:";
    const std::string_view gap =
        Span{first == 0 ? 0 : tokens_[first - 1].span.end, tokens_[first].span.begin}.in(text_);
    const std::size_t mark = gap.rfind(kMark);
    if (mark == std::string_view::npos) return {};
    const std::string_view name = trim_start(gap.substr(mark + kMark.size()));
    return name.substr(0, name.find_first_of(" \t\r\n"));
  }

  [[nodiscard]] Extent described(std::size_t first, std::size_t end) const {
    Extent extent{span_of_tokens(first, end)};
    if (const std::string_view query = query_name_above(first); !query.empty()) {
      return {extent.span, BlockKind::Function, key_name(query)};
    }
    // `IF OBJECT_ID('t') IS NULL CREATE TABLE t` is there for its table.
    if (word(first) == "if") {
      while (first < end - 1 && !is_among(word(first), "create alter drop")) ++first;
    }
    const std::string verb = word(first);
    const bool changes_rows = is_among(verb, "insert update delete merge copy");
    const std::size_t object = changes_rows ? first : is_among(verb, "create alter drop") ? object_after(first) : 0;
    if (object == 0 && !changes_rows) return extent;
    read_name(object + 1, extent);
    if (extent.title.empty()) return {extent.span};
    if (verb == "create" || defines_routine(first)) {
      extent.kind = kind_of_object(word(object));
    } else {
      std::string action = verb;
      if (!changes_rows || is_among(word(first + 1), "into from"))
        action += " " + word(changes_rows ? first + 1 : object);
      std::ranges::transform(action, action.begin(), [](char c) { return is_lower(c) ? char(c - 'a' + 'A') : c; });
      extent.name = action + " " + extent.name;
    }
    return extent;
  }

  std::string_view text_;
  std::vector<SqlToken> tokens_;
  bool has_batches_ = false;  ///< It has GO, so it is for SQL Server, which needs no semicolons.
  std::size_t limit_ = 0;
  Survey survey_;
};

}  // namespace

Survey survey_sql(std::string_view text) { return SqlSurveyor(text).run(); }

}  // namespace stet::outline
