// A notebook's cells as a DocumentFormat. Each run of Markdown is read alone, as Jupyter does, so what one cell leaves
// open does not reach the next. A code cell is a Fence in the section above it, and holds its own definitions.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/documents/format.h"
#include "core/outline/faults.h"
#include "core/outline/grammars.h"
#include "core/outline/words.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"

namespace stet::outline {
namespace {

using CellPart = notebook::Part;

struct CellCode {
  const Language* language = nullptr;  ///< Null if it is no code that Stet knows.
  std::string text;                    ///< With the lines and offsets of the cell's body.
};

/// Each of IPython's `%magic`, `!shell` and `help?` lines becomes a number, which Python takes wherever they may stand.
std::string without_magics(std::string_view source) {
  static const Regex kMagic(
      R"(^\h*(?:[\w.,()\[\]\h]+=\h*)?(%%?[A-Za-z]|!(?!=)|\?)|^\h*([\w.*]+\?\??\s*$|(?:pip|conda|cd|ls)\h+[\w./~-]))");
  std::string text(source);
  bool continues = false;
  for (const std::string_view whole : split_lines(source)) {
    const std::string_view line = without_ending(whole);
    const auto match = continues ? std::nullopt : kMagic.search(line);
    if (!match && !continues) continue;
    const std::size_t begin = span_of(continues ? line : (*match)[(*match)[1].empty() ? 2 : 1], source).begin;
    const std::size_t size = span_of(line, source).end - begin;
    text.replace(begin, size, size, ' ');
    if (!continues) text[begin] = '0';
    continues = line.ends_with('\\');
  }
  return text;
}

bool is_python(const Language* language) {
  return language != nullptr && language->traits.grammar == &grammars::kPython;
}

CellCode code_in(const CellPart& part, std::string_view text) {
  const std::string_view source = part.body.in(text);
  const Language* language = part.is_code() ? language_named(part.word) : nullptr;
  if (language == nullptr || language->is_prose()) return {};
  if (!is_python(language)) return {language, std::string(source)};
  // Any other cell magic hands the cell to another language.
  if (const std::string_view start = trim_start(source);
      start.starts_with("%%") && !is_among(leading_identifier(start.substr(2)), "time timeit capture prun debug")) {
    return {};
  }
  return {language, without_magics(source)};
}

class NotebookOutliner {
 public:
  explicit NotebookOutliner(Builder& builder) : builder_(builder) {}

  void add(const CellPart& part) {
    const LineRange lines = builder_.index().lines_of(part.whole);
    if (part.kind == CellPart::Kind::Markdown) {
      adopt(Outline(*language_named("markdown"), part.body.in(builder_.text())), part.body, std::nullopt);
      return;
    }
    const bool is_mark = part.kind == CellPart::Kind::Mark;
    const Place cell =
        builder_.add({.kind = is_mark ? BlockKind::Comment : BlockKind::Fence, .lines = lines}, section());
    if (cell == section()) return;  // Only sections are wanted.
    if (const CellCode code = code_in(part, builder_.text()); code.language != nullptr) {
      adopt(Outline(*code.language, code.text), part.body, cell);
    }
  }

 private:
  [[nodiscard]] Place section() const { return sections_.empty() ? Place() : sections_.back(); }

  /// Of code, only definitions keep their names: a variable's would vie with a heading's, and is bound again and again.
  void adopt(const Outline& inner, Span body, Place cell) {
    const auto lines_of = [&](Span span) {
      return builder_.index().lines_of({body.begin + span.begin, body.begin + span.end});
    };
    std::vector<Place> places;
    for (const Block& block : inner.blocks()) {
      Draft draft{
          .kind = block.kind, .lines = lines_of(block.span), .head = lines_of(block.head), .level = block.level};
      draft.first_own_line = builder_.index().line_of(body.begin + block.own_begin);
      if (!block.name.empty() && block.kind != BlockKind::Variable) draft.name = block.title;
      if (block.kind == BlockKind::Variable) draft.kind = BlockKind::Statement;
      const bool is_section = block.kind == BlockKind::Section;
      while (is_section && section() && builder_.at(*section()).level >= block.level) sections_.pop_back();
      const Place parent = block.parent && !is_section ? places[*block.parent] : cell ? cell : section();
      places.push_back(builder_.add(std::move(draft), parent));
      if (is_section) sections_.push_back(places.back());
    }
  }

  Builder& builder_;
  std::vector<Place> sections_;
};

void outline_notebook(Builder& builder) {
  NotebookOutliner outliner(builder);
  for (const CellPart& part : notebook::parts_of(builder.text())) outliner.add(part);
}

Span within_part(const CellPart& part, Span span) { return {part.body.begin + span.begin, part.body.begin + span.end}; }

Prose notebook_prose(std::string_view text) {
  Prose prose;
  for (const CellPart& part : notebook::parts_of(text)) {
    if (part.kind == CellPart::Kind::Mark || (part.kind == CellPart::Kind::Fenced && part.word != "markdown")) continue;
    Prose inner = kMarkdown.prose(part.body.in(text));
    for (ProseBlock& block : inner.blocks) {
      block.span = within_part(part, block.span);
      for (ProseRun& run : block.runs) run.span = within_part(part, run.span);
      prose.blocks.push_back(std::move(block));
    }
    for (const Span comment : inner.comments) prose.comments.push_back(within_part(part, comment));
  }
  return prose;
}

std::vector<Span> notebook_literals(std::string_view text) {
  std::vector<Span> spans;
  for (const CellPart& part : notebook::parts_of(text)) {
    if (const CellCode code = code_in(part, text); code.language != nullptr) {
      for (const Literals inner(*code.language, code.text); const Span span : inner.spans())
        spans.push_back(within_part(part, span));
    } else if (part.kind == CellPart::Kind::Markdown) {
      for (const Span span : kMarkdown.literals(part.body.in(text))) spans.push_back(within_part(part, span));
    } else if (!part.is_code()) {
      spans.push_back(part.whole);
    }
  }
  return spans;
}

/// Only Python is checked: the kernels of other languages take much that their grammars do not.
Soundness notebook_soundness(std::string_view text) {
  Soundness soundness;
  for (const CellPart& part : notebook::parts_of(text)) {
    const CellCode code = code_in(part, text);
    if (!is_python(code.language)) continue;
    const auto faults = faults_in(*code.language, code.text);
    if (faults ? faults->empty() : faults.error() != NoTree::Garbled) continue;
    // What looked like a magic may have been a line of a string or of an expression.
    if (const auto as_typed = faults_in(*code.language, part.body.in(text)); as_typed && as_typed->empty()) continue;
    soundness.faults.push_back(
        {faults ? within_part(part, faults->front().span) : part.body, "a code cell no longer parses"});
  }
  return soundness;
}

}  // namespace

constinit const DocumentFormat kNotebook = {
    .outline = outline_notebook,
    .prose = notebook_prose,
    .literals = notebook_literals,
    .soundness = notebook_soundness,
    .write_heading = [](const Header& header, const Ranks& ranks, std::string_view old) {
      return kMarkdown.write_heading(header, ranks, old);
    }};

}  // namespace stet::outline
