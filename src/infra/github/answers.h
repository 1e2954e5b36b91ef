// The parts of GitHub's answers that the client reads, under GitHub's names.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/base/shape.h"

namespace stet::github::answers {

struct Failure {
  std::string message;
  std::vector<json::value> errors;  ///< Each a sentence, or an object with a message or with a field and a code.
};
BOOST_DESCRIBE_STRUCT(Failure, (), (message, errors))

struct User {
  std::string login;
  std::string type;
};
BOOST_DESCRIBE_STRUCT(User, (), (login, type))

struct Branch {
  std::string ref;
  std::string sha;
};
BOOST_DESCRIBE_STRUCT(Branch, (), (ref, sha))

struct Pull {
  std::string title;
  std::string body;
  Branch base;
  Branch head;
  std::size_t changed_files = 0;

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "changed_files", .key = "changed_files"}});
};
BOOST_DESCRIBE_STRUCT(Pull, (), (title, body, base, head, changed_files))

struct File {
  std::string filename;
  std::optional<std::string> previous_filename;
  std::string status;
  std::optional<std::string> patch;
  std::size_t changes = 0;

  static constexpr auto kFields =
      std::to_array<FieldNote>({{.member = "previous_filename", .key = "previous_filename"}});
};
BOOST_DESCRIBE_STRUCT(File, (), (filename, previous_filename, status, patch, changes))

struct Reactions {
  std::size_t thumbs_down = 0;

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "thumbs_down", .key = "-1"}});
};
BOOST_DESCRIBE_STRUCT(Reactions, (), (thumbs_down))

/// An inline comment, or a review.
struct Comment {
  std::string body;
  User user;
  std::string author_association;
  Reactions reactions;
  std::string html_url;

  static constexpr auto kFields = std::to_array<FieldNote>({
      {.member = "author_association", .key = "author_association"},
      {.member = "html_url", .key = "html_url"},
  });
};
BOOST_DESCRIBE_STRUCT(Comment, (), (body, user, author_association, reactions, html_url))

}  // namespace stet::github::answers
