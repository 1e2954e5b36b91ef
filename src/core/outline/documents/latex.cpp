// LaTeX, read as its authors write it and without expanding anything. Braces, environments and formulas go on one
// stack. The arguments of a command are taken for prose only if the command is known to print them.
#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/outline/documents/latex_syntax.h"
#include "core/outline/documents/surveyor.h"

namespace stet::outline {
namespace latex {
namespace {

constexpr std::string_view kVerbatimEnvironments =
    "lstlisting minted comment filecontents semiverbatim tcblisting pycode pyconsole luacode sagesilent asy "
    "CCSXML macrocode Sinput Soutput Scode";
constexpr std::string_view kVerbatimMakers =
    "lstnewenvironment DefineVerbatimEnvironment CustomVerbatimEnvironment newtcblisting excludecomment";
constexpr std::string_view kMathEnvironments =
    "math displaymath equation align alignat flalign gather multline eqnarray IEEEeqnarray dmath empheq";
constexpr std::string_view kDrawnEnvironments =
    "tikzpicture tikzcd picture pspicture circuitikz forest algorithmic algorithm alltt thebibliography";
constexpr std::string_view kListEnvironments = "itemize enumerate description list compactitem compactenum";
constexpr std::string_view kTableEnvironments = "tabular tabularx tabulary longtable tabu tblr tabbing";

/// They print the group after them as part of the sentence, or change only how what follows looks.
constexpr std::string_view kStyleCommands =
    "textbf textsc textsf textrm textup textmd textnormal underline uline mbox hl alert bf sc sf rm it em bfseries "
    "itshape scshape normalfont tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge noindent "
    "indent centering raggedright protect relax xspace";
constexpr std::string_view kEmphasisCommands = "emph textit textsl enquote";
/// The group after them is prose, but apart from the sentence around it.
constexpr std::string_view kAsideCommands =
    "footnote footnotetext thanks caption subcaption marginpar title subtitle frametitle framesubtitle abstract";
/// Their first argument is not printed, and their second is.
constexpr std::string_view kWrapperCommands = "textcolor colorbox foreignlanguage";
constexpr std::string_view kUnprintedCommands = "label index vspace hspace color nocite maketitle";
constexpr std::string_view kBackMatterCommands =
    "bibliography printbibliography appendix appendices frontmatter mainmatter backmatter printindex printglossary "
    "printglossaries";
constexpr std::string_view kSpacerCommands =
    "bibliographystyle nocite newpage clearpage cleardoublepage pagebreak vfill balance FloatBarrier phantomsection "
    "addcontentsline small footnotesize";

bool defines_something(std::string_view command) {
  const std::string name = to_lower(command);
  return name.ends_with("def") || name.contains("command") || name.contains("environment") ||
         name.starts_with("declare") || name == "newcolumntype";
}

bool refers_to_label(std::string_view command) {
  return command.ends_with("ref") || command.ends_with("refrange") || command.contains("cite") || command == "Ref" ||
         command == "hyperlink";
}

class LatexScanner {
 public:
  explicit LatexScanner(std::string_view text) : text_(text), out_(text) {}

  Reading run() && {
    while (at_ < text_.size()) step();
    abandon_down_to(0);
    if (part_ == Part::Body) out_.unclosed(document_);
    Reading reading = std::move(out_).finish();
    rank_sections(reading);
    return reading;
  }

 private:
  enum class Part { Fragment, Preamble, Body, End };
  struct Manner {
    bool unread = false;
    bool defining = false;  ///< Only braces need to pair here: the rest takes effect where the macro is used.
    bool math = false;
    bool emphasised = false;
  };
  struct Frame {
    Span opener;
    std::string_view closer;  ///< "}", "$", "\]", or an environment's name.
    Manner manner;
    bool takes_more = false;  ///< An argument, which more of its kind may follow.
    bool ends_prose = false;
    std::optional<std::size_t> container;
    std::size_t group_depth = 0;  ///< How many frames there are up to the innermost that keeps its lines together.
  };

  void step() {
    const char c = text_[at_];
    if (c == '\r' || c == '\n') return end_line();
    if (c == '%') return read_comment();
    if (is_space(c)) return void(++at_);
    if (c == '\\') {
      read_command();
    } else if (c == '{') {
      push({.opener = take(1), .closer = "}", .manner = manner()});
    } else if (c == '}') {
      close(take_closer(1), "}");
    } else if (c == '$' && !manner().defining) {
      read_dollar();
    } else if (short_verbs_.contains(c) && !manner().defining && !manner().math) {
      read_verbatim_word(at_);
    } else {
      read_words();
    }
    line_is_empty_ = false;
  }

  void end_line() {
    at_ += rest().starts_with("\r\n") ? 2 : 1;
    if (!std::exchange(line_is_empty_, true)) return;
    while (!stack_.empty() && stack_.back().closer == "$") abandon_down_to(stack_.size() - 1);
    in_quotes_ = false;
    in_group() ? out_.end_prose() : out_.end_paragraph();
  }

  void read_comment() {
    const Span comment{at_, line_end(at_)};
    const std::string_view words = comment.in(text_);
    out_.comment_text({at_ + std::min(words.find_first_not_of('%'), words.size()), comment.end});
    if (line_is_empty_ && !in_group() && at_ >= heading_end_) out_.comment_block(comment);
    at_ = comment.end;
    line_is_empty_ = false;
  }

  void read_words() {
    if (rest().starts_with("``") || rest().starts_with("''")) {
      in_quotes_ = text_[at_] == '`';
      take(2);
    } else if (text_[at_] == '~' || text_[at_] == '&') {
      if (take(1).in(text_) == "&" && !manner().unread) out_.end_prose();
    } else {
      std::size_t end = at_ + 1;
      while (end < text_.size() && !ends_words(end)) ++end;
      say(take(trim_end(Span{at_, end}.in(text_)).size()));
    }
  }

  [[nodiscard]] bool ends_words(std::size_t at) const {
    const char c = text_[at];
    if (is_alnum(c) || c == ' ') return false;
    if (c == '`' || c == '\'') return at + 1 < text_.size() && text_[at + 1] == c;
    return std::string_view("\\%{}$~&\r\n").contains(c) || short_verbs_.contains(c);
  }

  void read_dollar() {
    const bool closes_inline = !stack_.empty() && stack_.back().closer == "$";
    const std::string_view sign = rest().starts_with("$$") && !closes_inline ? "$$" : "$";
    if (!stack_.empty() && stack_.back().closer == sign) return close(take_closer(sign.size()), sign);
    open_formula(sign.size(), sign);
  }

  void open_formula(std::size_t size, std::string_view closer) {
    const Span opener = take(size);
    hide(opener);
    push({.opener = opener, .closer = closer, .manner = {.unread = true, .math = true}});
  }

  void read_symbol() {
    const char sign = at_ + 1 < text_.size() ? text_[at_ + 1] : ' ';
    if (is_space(sign)) return void(take(1));
    if (!manner().defining) {
      if (sign == '(') return open_formula(2, "\\)");
      if (sign == '[') return open_formula(2, "\\]");
      if (sign == ')' || sign == ']') return close(take_closer(2), sign == ')' ? "\\)" : "\\]");
    }
    const Span symbol = take(1 + code_point_at(text_, at_ + 1).size);
    if (std::string_view("%&#$_{}").contains(sign)) return say({symbol.begin + 1, symbol.end});
    if (sign == '\\') return skip_options();
    if (!std::string_view(",;:!/-").contains(sign)) hide(symbol);
  }

  void read_command() {
    const std::string_view name = command_at(text_, at_);
    if (name.empty()) return read_symbol();
    if (read_verbatim_command(name) || (!manner().defining && read_structure(name))) return;
    const Span command = take(1 + name.size());
    if (is_among(name, "let futurelet string noexpand")) return skip_names(name.ends_with("let") ? 2 : 1);
    note_declaration(name);
    note_label(name);
    if (is_among(name, kStyleCommands)) return;
    if (is_among(name, kEmphasisCommands) || is_among(name, kAsideCommands)) return open_prose(name, command);
    const bool wraps = is_among(name, kWrapperCommands) || name == "hyperlink";
    if (!wraps && !is_among(name, kUnprintedCommands)) hide(command);
    const bool defines = defines_something(name);
    if (defines) skip_defined_name(name);
    open_argument(defines || part_ == Part::Preamble, !wraps);
  }

  /// Headings, environments, items and back matter.
  bool read_structure(std::string_view name) {
    if (name == "begin" || name == "end") {
      const auto argument = argument_at(text_, past_gap(text_, at_ + 1 + name.size()));
      if (!argument) return false;
      const Span whole{at_, argument->end + 1};
      name == "begin" ? begin_environment(whole, argument->in(text_)) : end_environment(whole, argument->in(text_));
      return true;
    }
    if (name == "documentclass" && stack_.empty() && part_ == Part::Fragment && !has_class_) {
      has_class_ = true;
      if (rest().contains("\\begin{document}")) part_ = Part::Preamble;
    }
    if (name == "iffalse" && line_is_empty_) return skip_false_branch();
    if (part_ == Part::Preamble || at_ < heading_end_) return false;
    if (const auto heading = line_is_empty_ || !manner().unread ? heading_at(text_, at_) : std::nullopt) {
      begin_section(*heading);
      return true;
    }
    if (in_group()) return false;
    if (name == "item") {
      out_.item({at_, at_ + 1 + name.size()}, 0);
      at_ += 1 + name.size();
      skip_options();
      return true;
    }
    if (name == "endinput" && line_is_empty_ && stack_.empty() && part_ == Part::Fragment) {
      end_document();
      return true;
    }
    return read_back_matter(name);
  }

  void begin_section(const Heading& heading) {
    while (manner().math) abandon_down_to(stack_.size() - 1);
    out_.heading({at_, heading.end}, heading.rank, title_of(heading, text_));
    settled_ = stack_.size();
    heading_end_ = heading.end;
    at_ = heading.title.begin - 1;
    push({.opener = take(1), .closer = "}", .ends_prose = true});
  }

  bool read_back_matter(std::string_view name) {
    const bool is_back = is_among(name, kBackMatterCommands);
    if (!is_back && !(line_is_empty_ && is_among(name, kSpacerCommands))) return false;
    std::size_t end = at_ + 1 + name.size();
    for (;;) {
      const auto argument = argument_at(text_, end, text_.substr(end).starts_with('[') ? '[' : '{');
      if (!argument) break;
      end = argument->end + 1;
    }
    const std::string_view after = trim_start(Span{end, is_back ? end : line_end(end)}.in(text_));
    if (!after.empty() && !after.starts_with('%')) return false;
    out_.dedent(0);
    out_.leaf(is_back ? BlockKind::BackMatter : BlockKind::Statement, {at_, end}, Piece::Role::Spacer);
    at_ = end;
    return true;
  }

  void begin_environment(Span opener, std::string_view name) {
    const std::string_view family = name.substr(0, name.find('*'));
    if (name == "document" && stack_.empty() && part_ != Part::Body) return begin_document(opener);
    if (is_among(family, kVerbatimEnvironments) || to_lower(family).contains("verbatim") || verbatim_.contains(name)) {
      return skip_verbatim(opener, name);
    }
    Frame frame{.opener = opener, .closer = name, .manner = manner()};
    frame.manner.math = frame.manner.math || is_among(family, kMathEnvironments);
    frame.manner.unread = frame.manner.unread || frame.manner.math || is_among(family, kDrawnEnvironments);
    if (in_group() || at_ < heading_end_) {
      take(opener.size());
    } else {
      frame.container = out_.open(kind_of_environment(family), opener);
      at_ = opener.end;
    }
    push(frame);
    if (!frame.manner.math || family == "array")
      open_argument(is_among(family, kTableEnvironments) || family == "array", true);
  }

  static BlockKind kind_of_environment(std::string_view family) {
    if (is_among(family, kListEnvironments)) return BlockKind::List;
    if (is_among(family, kTableEnvironments)) return BlockKind::Table;
    if (is_among(family, "quote quotation verse displayquote")) return BlockKind::Quote;
    return family == "thebibliography" ? BlockKind::BackMatter : BlockKind::Environment;
  }

  void end_environment(Span closer, std::string_view name) {
    if (name != "document" || open_counts_[name] > 0) return close(take_closer(closer.size()), name);
    if (part_ != Part::Body) out_.unopened(closer);
    abandon_down_to(0);
    for (const std::string_view again : {"\n\\end{document}", "\r\\end{document}"}) {
      if (const std::size_t at = text_.find(again, closer.end); at != std::string_view::npos) {
        out_.fault(closer, R"("\end{document}" comes twice, so what lies between is lost)");
      }
    }
    end_document();
  }

  void begin_document(Span opener) {
    out_.enclose_all(BlockKind::FrontMatter, opener);
    part_ = Part::Body;
    document_ = opener;
    at_ = opener.end;
  }

  void end_document() {
    out_.dedent(0);
    out_.leaf(BlockKind::BackMatter, span_of(trim_end(rest()), text_));
    part_ = Part::End;
    at_ = text_.size();
  }

  void skip_verbatim(Span opener, std::string_view name) {
    const std::string closer = "\\end{" + std::string(name) + "}";
    const std::size_t found = text_.find(closer, opener.end);
    if (found == std::string_view::npos) out_.unclosed(opener);
    skip_block(name == "comment", found == std::string_view::npos ? trim_end(text_).size() : found + closer.size());
  }

  /// `\iffalse ... \fi` is how a long passage is commented out.
  bool skip_false_branch() {
    std::size_t depth = 0;
    for (std::size_t at = at_; at < text_.size() && !lacks_fi_; at = text_.find_first_of("\\%", at)) {
      const std::string_view name = text_[at] == '%' ? "" : command_at(text_, at);
      at = text_[at] == '%' ? line_end(at) : std::min(at + 1 + std::max<std::size_t>(name.size(), 1), text_.size());
      if (name.starts_with("if") && name != "iff" && !text_.substr(at).starts_with('{')) ++depth;
      if (name == "fi") --depth;
      if ((name == "fi" && depth == 0) || (name == "else" && depth == 1)) {
        skip_block(true, at);
        return true;
      }
    }
    if (!std::exchange(lacks_fi_, true)) out_.unclosed({at_, at_ + std::string_view("\\iffalse").size()});
    return false;
  }

  void skip_block(bool is_comment, std::size_t end) {
    const Span block{at_, end};
    if (!is_comment) out_.literal(block);
    if (in_group() || at_ < heading_end_) return void(take(block.size()));
    is_comment ? out_.comment_block(block) : out_.leaf(BlockKind::Fence, block);
    at_ = end;
  }

  bool read_verbatim_command(std::string_view name) {
    const bool is_code = is_among(name, "verb Verb lstinline mintinline");
    if (!is_code && !is_among(name, "url href path nolinkurl")) return false;
    std::size_t at = at_ + 1 + name.size();
    if (is_code && text_.substr(at).starts_with('*')) ++at;
    if (const auto options = name == "verb" ? std::nullopt : argument_at(text_, at, '[')) at = options->end + 1;
    if (const auto language = name == "mintinline" ? argument_at(text_, at) : std::nullopt) at = language->end + 1;
    if (at == text_.size() || is_space(text_[at]) || (text_[at] != '{' && (!is_code || manner().defining)))
      return false;
    read_verbatim_word(at, name != "verb");
    return true;
  }

  /// From the cursor to the sign that closes the one at `open`. Only braces may hold a line break.
  void read_verbatim_word(std::size_t open, bool pairs_braces = false) {
    const bool braced = pairs_braces && text_[open] == '{';
    const std::string_view sign = braced ? "}" : text_.substr(open, code_point_at(text_, open).size);
    std::size_t end = open + sign.size();
    for (std::size_t depth = 0; end < text_.size() && (braced || (text_[end] != '\r' && text_[end] != '\n')); ++end) {
      if (braced && text_[end] == '{') ++depth;
      if (!text_.substr(end).starts_with(sign) || depth-- > 0) continue;
      const Span word = take(end + sign.size() - at_);
      out_.literal(word);
      return hide(word);
    }
    out_.unclosed({at_, open + sign.size()});
    take(trim_end(Span{at_, line_end(open)}.in(text_)).size());
    // Nothing closes this brace, so to look again for each later one would take quadratic time.
    if (braced) at_ = text_.size();
  }

  /// What makes later text verbatim.
  void note_declaration(std::string_view name) {
    if (is_among(name, kVerbatimMakers)) {
      if (const auto made = first_argument()) verbatim_.insert(made->in(text_));
    } else if (is_among(name, "MakeShortVerb DefineShortVerb lstMakeShortInline")) {
      const std::size_t at = past_options(at_ + (rest().starts_with('*') ? 1 : 0));
      const std::size_t sign = text_.substr(0, at + 3).find_first_not_of("{\\", at);
      if (sign != std::string_view::npos && std::string_view("|\"!+@").contains(text_[sign]) &&
          !short_verbs_.contains(text_[sign])) {
        short_verbs_ += text_[sign];
        if (sign == at) take(sign + 1 - at_);
      }
    } else if (is_among(name, "DeleteShortVerb UndefineShortVerb lstDeleteShortInline")) {
      short_verbs_.clear();
    }
  }

  void note_label(std::string_view name) {
    const bool defines = is_among(name, "label bibitem hypertarget");
    if (!defines && !refers_to_label(name)) return;
    const auto names = name == "hyperref" ? argument_at(text_, at_, '[') : first_argument();
    if (!names) return;
    for (const std::string_view each : split(names->in(text_), ',')) {
      defines ? out_.label(*names, std::string(trim(each))) : out_.reference(*names, std::string(trim(each)));
    }
  }

  [[nodiscard]] std::optional<Span> first_argument() const {
    return argument_at(text_, past_options(at_ + (rest().starts_with('*') ? 1 : 0)));
  }

  [[nodiscard]] std::size_t past_options(std::size_t at) const {
    while (const auto options = argument_at(text_, at, '[')) at = options->end + 1;
    return at;
  }

  /// In a formula a bracket is a bracket.
  void skip_options() {
    if (rest().starts_with('*')) take(1);
    if (!manner().math) take(past_options(at_) - at_);
  }

  void skip_names(std::size_t count) {
    for (; count > 0; --count) {
      const std::size_t at = text_.find_first_not_of(" =", at_);
      if (at >= text_.size() - 1 || text_[at] != '\\' || is_space(text_[at + 1])) return;
      take(at + 1 + std::max(command_at(text_, at).size(), code_point_at(text_, at + 1).size) - at_);
    }
  }

  /// The name of a new macro, and after `\def` its parameters.
  void skip_defined_name(std::string_view definer) {
    constexpr std::size_t kLongestParameters = 80;
    if (rest().starts_with('*')) take(1);
    skip_names(1);
    if (!definer.ends_with("def")) return;
    const std::string_view near = rest().substr(0, kLongestParameters);
    const std::size_t body = near.find_first_of("{}%\r\n");
    if (body != std::string_view::npos && near[body] == '{' && !near.substr(0, body).ends_with('\\')) take(body);
  }

  void open_prose(std::string_view name, Span command) {
    const bool is_aside = is_among(name, kAsideCommands);
    skip_options();
    if (!rest().starts_with('{')) return;
    Frame frame{.closer = "}", .manner = manner()};
    frame.manner.emphasised = !is_aside;
    if (is_aside && part_ == Part::Preamble && stack_.empty()) frame.manner.unread = false;
    // A footnote stands inside its sentence, and the rest are blocks of their own.
    frame.ends_prose = is_aside && name != "footnote";
    if (frame.ends_prose) out_.end_prose();
    if (name == "footnote") hide(command);
    frame.opener = take(1);
    push(frame);
  }

  void open_argument(bool defining, bool takes_more) {
    skip_options();
    for (std::size_t next = at_; defining;) {
      next = past_gap(text_, next);
      if (text_.substr(next).starts_with('{')) take(next - at_);
      if (past_options(next) == next) break;
      next = past_options(next);
    }
    if (!rest().starts_with('{')) return;
    Manner inside = manner();
    inside.unread = true;
    inside.defining = inside.defining || defining;
    push({.opener = take(1), .closer = "}", .manner = inside, .takes_more = takes_more});
  }

  void push(Frame frame) {
    const bool is_environment = frame.opener.in(text_).starts_with("\\begin");
    frame.group_depth = !is_environment ? stack_.size() + 1 : stack_.empty() ? 0 : stack_.back().group_depth;
    ++open_counts_[frame.closer];
    stack_.push_back(frame);
  }

  void close(Span closer, std::string_view name) {
    if (open_counts_[name] == 0) {
      out_.unopened(closer);
      return touch(closer);
    }
    while (stack_.back().closer != name) abandon_down_to(stack_.size() - 1);
    const bool held_a_heading = stack_.size() <= settled_;
    const Frame frame = pop();
    if (frame.container) {
      out_.close(*frame.container, closer);
    } else if (held_a_heading && line_is_empty_) {
      out_.leaf(BlockKind::Environment, closer, Piece::Role::Edge);
    } else {
      touch(closer);
    }
    if (frame.ends_prose) out_.end_prose();
    if (frame.takes_more) open_argument(frame.manner.defining, true);
  }

  void abandon_down_to(std::size_t size) {
    while (stack_.size() > size) {
      const Frame frame = pop();
      out_.unclosed(frame.opener);
      if (frame.container) out_.close(*frame.container);
    }
  }

  Frame pop() {
    const Frame frame = stack_.back();
    stack_.pop_back();
    --open_counts_[frame.closer];
    settled_ = std::min(settled_, stack_.size());
    return frame;
  }

  /// The highest command that the document uses is level 1, or else `\section` is.
  static void rank_sections(Reading& reading) {
    constexpr std::size_t kSection = 2;
    std::vector<std::size_t> levels(kSectionCommands.size());
    for (const Piece& piece : reading.pieces) {
      if (piece.kind == BlockKind::Section) levels[piece.level] = 1;
    }
    for (std::size_t rank = 0; rank < levels.size(); ++rank) {
      if (levels[rank] > 0 || rank >= kSection) reading.ranks.emplace_back(kSectionCommands[rank]);
      levels[rank] = reading.ranks.size();
    }
    for (Piece& piece : reading.pieces) {
      if (piece.kind == BlockKind::Section) piece.level = levels[piece.level];
    }
  }

  /// Moves on by `size` bytes, which are part of a paragraph.
  Span take(std::size_t size) {
    const Span span = take_closer(size);
    touch(span);
    return span;
  }
  Span take_closer(std::size_t size) {
    at_ += size;
    return {at_ - size, at_};
  }
  void touch(Span span) {
    if (!span.empty() && span.begin >= heading_end_) out_.paragraph(span);
  }
  void say(Span span) {
    if (!manner().unread) out_.words(span, manner().emphasised || in_quotes_);
  }
  void hide(Span span) {
    if (!manner().unread) out_.opaque(span);
  }

  [[nodiscard]] Manner manner() const {
    return stack_.empty() ? Manner{.unread = part_ == Part::Preamble} : stack_.back().manner;
  }
  [[nodiscard]] bool in_group() const { return !stack_.empty() && stack_.back().group_depth > settled_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] std::size_t line_end(std::size_t at) const {
    return std::min(text_.find_first_of("\r\n", at), text_.size());
  }

  std::string_view text_;
  Surveyor out_;
  std::size_t at_ = 0;
  std::vector<Frame> stack_;
  std::unordered_map<std::string_view, std::size_t> open_counts_;  ///< By closer.
  std::size_t settled_ = 0;  ///< The frames below this have held a heading, and keep no lines together.
  std::size_t heading_end_ = 0;
  Part part_ = Part::Fragment;
  Span document_;
  std::set<std::string_view> verbatim_;
  std::string short_verbs_;
  bool line_is_empty_ = true;
  bool in_quotes_ = false;
  bool has_class_ = false;
  bool lacks_fi_ = false;
};

Reading scan(std::string_view text) { return LatexScanner(text).run(); }

}  // namespace
}  // namespace latex

constinit const DocumentFormat kLatex = surveyed<latex::scan>({.read_heading = latex::read_heading,
                                                               .write_heading = latex::write_heading,
                                                               .attached_size = latex::attached_size,
                                                               .visible_title = latex::visible_title,
                                                               .deepest_level = latex::kSectionCommands.size(),
                                                               .has_ranks = true,
                                                               .title_is_a_heading = false});

}  // namespace stet::outline
