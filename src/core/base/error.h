// Errors that users can cause are values. Exceptions are left for bugs and for running out of memory.
#pragma once
#include <expected>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/enums.h"

namespace stet {

enum class ErrorKind {
  Refused,    ///< Understood, but it could not be done safely. Nothing was written.
  Stale,      ///< The text changed after it was read, so the change needs another look.
  NeedsUser,  ///< A question, or a change that the fence held back.
  Usage,
  NotFound,
  Limit,
  Config,
  Io,
  Cancelled,
  // From a model's provider.
  Auth,
  Model,
  Context,
  Rate,
  Quota,
  Request,
  Server,
  Network,
  Reply,   ///< It answered, but with nothing usable.
  Budget,  ///< The call would have passed the cost limit.
};
BOOST_DESCRIBE_ENUM(ErrorKind, Refused, Stale, NeedsUser, Usage, NotFound, Limit, Config, Io, Cancelled, Auth, Model,
                    Context, Rate, Quota, Request, Server, Network, Reply, Budget)

struct Error {
  ErrorKind kind = ErrorKind::Io;
  std::string message;  ///< The cause, as one lower-case clause without a full stop.
  std::string hint;     ///< The way out, as a sentence.
};

template <class T = void>
using Result = std::expected<T, Error>;

[[nodiscard]] inline std::unexpected<Error> fail(ErrorKind kind, std::string message, std::string hint = {}) {
  return std::unexpected(Error{kind, std::move(message), std::move(hint)});
}

/// The error with `subject` put before its message: "logo.png" and "is a binary file".
[[nodiscard]] inline Error about(const std::string& subject, Error error) {
  error.message = subject + " " + error.message;
  return error;
}

}  // namespace stet

/// The value of a std::expected, or an early return of its error: `auto text = STET_TRY(read(path));`
#define STET_TRY(...)                                                       \
  __extension__({                                                           \
    auto stet_tried = (__VA_ARGS__);                                        \
    if (!stet_tried) return std::unexpected(std::move(stet_tried).error()); \
    *std::move(stet_tried);                                                 \
  })
