// What Gadfly says. No field can hold replacement text.
#pragma once
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/enums.h"
#include "core/text/span.h"

namespace stet::gadfly {

enum class Category { Clarity, Structure, Evidence, Tone, Logic };
BOOST_DESCRIBE_ENUM(Category, Clarity, Structure, Evidence, Tone, Logic)
enum class Severity { Low, Medium, High };
BOOST_DESCRIBE_ENUM(Severity, Low, Medium, High)

[[nodiscard]] std::optional<Category> category_named(std::string_view name);
[[nodiscard]] std::optional<Severity> severity_named(std::string_view name);

/// Who found the fault, and whose words describe it.
enum class Source {
  Builtin,     ///< The built-in critic, in the catalogue's words.
  Model,       ///< A model, in the catalogue's words.
  ModelWords,  ///< A model, in its own words, which passed the guard.
};

/// The GadflyAnnotation of the JSON, with byte offsets.
struct Annotation {
  std::string id;        ///< A hash of the rule, the quote and which occurrence in which note it is.
  std::string block_id;  ///< A hash of its paragraph's text.
  Span span;
  std::string quote;  ///< Exactly the text of `span`.
  Category category = Category::Clarity;
  Severity severity = Severity::Low;
  std::string explanation;
  std::string rule;
  std::string question;
  std::string rule_id;  ///< In the catalogue; for a rule of the model's own, the category's name.
  Source source = Source::Builtin;
  bool operator==(const Annotation&) const = default;
};

/// With each run of white space as one space, so that wrapping a line changes no quote.
[[nodiscard]] std::string on_one_line(std::string_view text);

/// The GadflyAction of the JSON.
struct Action {
  enum class Kind {
    Annotate,  ///< Adds the annotation, or replaces the one with its id.
    Clear,     ///< Only the annotation's id matters.
  };
  Kind kind = Kind::Annotate;
  Annotation annotation;
};

}  // namespace stet::gadfly
