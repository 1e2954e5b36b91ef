// What Gadfly says. No field can hold replacement text.
#pragma once
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  ModelWords,  ///< A model, in its own words, less those that the guard withheld.
};

/// The fields in which a model may use words of its own.
enum class Part { Explanation, Rule, Question };
BOOST_DESCRIBE_ENUM(Part, Explanation, Rule, Question)
inline constexpr std::array kParts = {Part::Explanation, Part::Rule, Part::Question};

/// The other end of a remark: the claim that its words contradict, or the definition that comes too late.
struct Related {
  Span span;
  std::string quote;  ///< Exactly the text of `span`.

  /// For a reader, given the line that it is on.
  [[nodiscard]] std::string shown(std::size_t line) const;
  bool operator==(const Related&) const = default;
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
  std::string rule_id;  ///< In the catalogue; or see is_models_own().
  Source source = Source::Builtin;
  std::optional<Related> related;
  std::vector<Part> withheld;  ///< These are empty, since they may have offered wording.

  [[nodiscard]] std::string& words(Part part);
  /// For a reader: the words, or that they are withheld.
  [[nodiscard]] std::string shown(Part part) const;
  /// The explanation and the question as one text, which also tells of a rule that is withheld.
  [[nodiscard]] std::string message() const;
  bool operator==(const Annotation&) const = default;
};

/// A rule that a model made up has an id made from its words: "model.keep-your-promises".
inline constexpr std::string_view kModelsOwn = "model.";
[[nodiscard]] constexpr bool is_models_own(std::string_view rule_id) {
  return rule_id.starts_with(kModelsOwn) && rule_id != kModelsOwn;
}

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
