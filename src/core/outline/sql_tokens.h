// The tokens of an SQL script, in the dialects of PostgreSQL, MySQL, SQLite, SQL Server and Oracle at once.
#pragma once
#include <cstddef>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace stet::outline {

struct SqlToken {
  enum class Kind {
    Word,
    QuotedName,
    Semicolon,
    Delimiter,  ///< The one that DELIMITER chose.
    Command,    ///< A line for the client: GO, `/`, DELIMITER, `\connect`, `.mode`.
    Quote,      ///< Either dollar quote of a routine's body, whose tokens lie between them.
    Other,      ///< A string, a sign, or parentheses with all that they hold.
  };
  Span span;
  Kind kind = Kind::Other;
  bool opens_line = false;
  bool is_in_body = false;    ///< Between two Quotes.
  bool is_delimited = false;  ///< DELIMITER has chosen something other than the semicolon.
};

struct SqlTokens {
  std::vector<SqlToken> tokens;
  std::vector<Span> literals;
};

[[nodiscard]] SqlTokens sql_tokens(std::string_view text);

}  // namespace stet::outline
