// Why an operation failed, as every front end reports it.
#pragma once
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/patch/refusal.h"
#include "frontends/operations/fields.h"

namespace stet::operations {

struct Failure {
  Failure(Error cause) : error(std::move(cause)) {}
  explicit Failure(std::vector<patch::Refusal> refused, patch::Audience audience = patch::Audience::Requester);

  Error error;
  std::vector<patch::Refusal> refusals;
};

struct QuotedLines {
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(QuotedLines, (), (start_line, end_line, text))

struct RefusedEdit {
  std::size_t index = 0;
  std::string file;
  std::string code;
  std::string message;
  std::string hint;
  std::vector<QuotedLines> candidates;
  std::vector<patch::Reading> readings;
  static constexpr auto kFields = std::to_array(
      {omitted_if_empty("readings", "Ways to read a plain block. Apply it again with the number of one.")});
};
BOOST_DESCRIBE_STRUCT(RefusedEdit, (), (index, file, code, message, hint, candidates, readings))

struct ErrorDetail {
  std::string kind;  ///< The name of an ErrorKind, or one of a front end's own, such as "unauthorized".
  std::string message;
  std::string hint;
  std::vector<RefusedEdit> edits;
  static constexpr auto kFields = std::to_array({omitted_if_empty("edits")});
};
BOOST_DESCRIBE_STRUCT(ErrorDetail, (), (kind, message, hint, edits))

struct ErrorBody {
  ErrorDetail error;
};
BOOST_DESCRIBE_STRUCT(ErrorBody, (), (error))

[[nodiscard]] ErrorBody error_body_of(const Failure& failure);

}  // namespace stet::operations
