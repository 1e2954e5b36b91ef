// Text without markup: paragraphs, and nothing else.
#include "core/base/strings.h"
#include "core/outline/documents/format.h"

namespace stet::outline {
namespace {

void outline_paragraphs(Builder& builder) {
  Place open;
  for (std::size_t line = 1; line <= builder.index().count(); ++line) {
    if (is_blank(builder.line(line))) {
      open.reset();
    } else if (open) {
      builder.extend(open, line);
    } else {
      open = builder.add({.kind = BlockKind::Paragraph, .lines = {line, line}}, {});
    }
  }
}

}  // namespace

constinit const DocumentFormat kPlainText = {
    .outline = outline_paragraphs, .prose = [](std::string_view text) { return find_prose(text, ProseSyntax::Plain); }};

}  // namespace stet::outline
