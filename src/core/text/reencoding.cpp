#include "core/text/reencoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/charset.h"
#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet {
namespace {

constexpr std::string_view kNameTheEncoding =
    "Name the file's encoding with --encoding, or with working-tree-encoding in .gitattributes.";

std::string_view body_of(const EncodedText& file) {
  return file.bytes.substr(std::min(file.encoding.bom.size(), file.bytes.size()));
}

/// A file's text, from which the bytes of any span can be had.
struct Source {
  std::string_view text;
  std::string_view bytes;
  OffsetPairs pairs;
  bool has_shifts = false;

  Source(const EncodedText& file, Charset& charset) : text(file.text), bytes(file.bytes) {
    pairs.add(0, file.bytes.size() - body_of(file).size());
    charset.read_each(body_of(file), [&](std::string_view character, std::size_t stored_size) {
      pairs.add(character.size(), stored_size);
      has_shifts |= character.empty();
    });
  }
  [[nodiscard]] std::size_t start_of(std::size_t offset) const { return pairs.to_stored(offset, Side::After); }
  [[nodiscard]] std::string_view bytes_of(Span span) const {
    return Span{start_of(span.begin), start_of(span.end)}.in(bytes);
  }
};

/// The bytes of the text that a change removes, for where it brings that text back, as a move does.
class FormerBytes {
 public:
  void add(const Source& source, Span span) {
    for (const std::string_view line : split_lines(span.in(source.text))) {
      if (std::ranges::all_of(line, is_ascii)) continue;
      const Span whole = span_of(line, source.text);
      if (line.size() > code_point_at(line, 0).size) by_text_[line].push_back(source.bytes_of(whole));
      for (std::size_t at = whole.begin; at < whole.end;) {
        const Span character{at, at + code_point_at(source.text, at).size};
        if (character.size() > 1) by_text_[character.in(source.text)].push_back(source.bytes_of(character));
        at = character.end;
      }
    }
  }

  /// Of a line or a character. Several come in their old order, and the last is then repeated.
  [[nodiscard]] std::optional<std::string_view> take(std::string_view text) {
    const auto found = by_text_.find(text);
    if (found == by_text_.end()) return std::nullopt;
    const std::string_view bytes = found->second.front();
    if (found->second.size() > 1) found->second.pop_front();
    return bytes;
  }

 private:
  std::unordered_map<std::string_view, std::deque<std::string_view>> by_text_;
};

/// A splice of a stateful encoding begins and ends beside ASCII, where the state is the initial one.
ChangeSet widened_to_ascii(std::string_view text, const ChangeSet& changes) {
  const std::string after = changes.apply(text);
  const auto is_plain = [](std::string_view in, std::size_t at) { return at >= in.size() || is_ascii(in[at]); };
  ChangeSet widened;
  std::optional<std::pair<Span, Span>> open;
  const auto close = [&] { widened.append({open->first, std::string(open->second.in(after))}); };
  for (std::size_t i = 0; i < changes.splices().size(); ++i) {
    Span old = changes.splices()[i].span;
    Span fresh = changes.span_after(i);
    const std::size_t floor = open ? open->first.end : 0;
    const std::size_t ceiling = i + 1 < changes.splices().size() ? changes.splices()[i + 1].span.begin : text.size();
    if (!is_plain(text, old.begin) || !is_plain(after, fresh.begin)) {
      for (; old.begin > floor && !is_ascii(text[old.begin - 1]); --old.begin) --fresh.begin;
    }
    if (!is_plain(text, old.end - 1) || !is_plain(after, fresh.end - 1)) {
      for (; old.end < ceiling && !is_ascii(text[old.end]); ++old.end) ++fresh.end;
    }
    if (open && old.begin == floor) {
      std::tie(old.begin, fresh.begin) = std::pair(open->first.begin, open->second.begin);
    } else if (open) {
      close();
    }
    open = {old, fresh};
  }
  if (open) close();
  return widened;
}

/// Whether a double-byte set would have the byte at `at` be the second half of a character.
bool may_split_a_character(std::string_view bytes, std::size_t at) {
  if (at == 0 || at >= bytes.size() || is_ascii(bytes[at - 1]) || !is_ascii(bytes[at])) return false;
  const Span line = line_around(bytes, at);
  return std::ranges::any_of(std::array{"cp932", "gbk", "big5"}, [&](const char* name) {
    auto charset = Charset::named(name);
    return charset && charset->read(line.in(bytes)).strays == 0 &&
           charset->read(Span{line.begin, at}.in(bytes)).strays > 0;
  });
}

class Reencoder {
 public:
  Reencoder(const EncodedText& file, Charset charset, std::string_view wanted)
      : encoding_(file.encoding), charset_(std::move(charset)), source_(file, charset_), wanted_(wanted) {
    if (!encoding_.rival.empty()) rival_ = Charset::named(encoding_.rival);
  }

  void recall(const EncodedText& earlier) {
    const Source source(earlier, charset_);
    if (source.has_shifts || source_.has_shifts) return;
    for (const ChangeSet since = diff_lines(earlier.text, source_.text); const Splice& splice : since.splices()) {
      former_.add(source, splice.span);
    }
  }

  Result<std::string> bytes_after(ChangeSet changes) {
    if (source_.has_shifts) changes = widened_to_ascii(source_.text, changes);
    for (const Splice& splice : changes.splices()) {
      if (!source_.has_shifts) former_.add(source_, splice.span);
    }
    std::string bytes(encoding_.bom);
    std::size_t copied = std::min(encoding_.bom.size(), source_.bytes.size());
    for (std::size_t i = 0; i < changes.splices().size(); ++i) {
      const Span old = stored_span(changes.splices()[i].span, copied);
      if (!encoding_.doubt.empty() && charset_.is_single_byte() && may_split_a_character(source_.bytes, old.begin)) {
        return refuse(fmt::format("{}, so line {} might be changed inside a character", encoding_.doubt,
                                  line_of(changes.span_after(i).in(wanted_))));
      }
      bytes += Span{copied, old.begin}.in(source_.bytes);
      bytes += STET_TRY(bytes_for(changes.span_after(i).in(wanted_)));
      copied = old.end;
    }
    bytes += source_.bytes.substr(copied);
    if (!reads_back(bytes))
      return refuse(fmt::format("is read as {}, and would not read back as changed", encoding_.name));
    return bytes;
  }

 private:
  /// A shift goes with the text outside ASCII that it opens or closes.
  [[nodiscard]] Span stored_span(Span span, std::size_t floor) const {
    const std::string_view text = source_.text;
    const bool opens = span.begin < text.size() && !is_ascii(text[span.begin]);
    const bool closes = span.end > 0 && !is_ascii(text[span.end - 1]);
    const std::size_t begin = std::max(floor, source_.pairs.to_stored(span.begin, opens ? Side::Before : Side::After));
    return {begin, std::max(begin, source_.pairs.to_stored(span.end, closes ? Side::After : Side::Before))};
  }

  Result<std::string> bytes_for(std::string_view text) {
    std::string bytes;
    for (const std::string_view line : split_lines(text)) {
      if (const auto former = former_.take(line)) {
        bytes += *former;
        continue;
      }
      std::size_t converted = 0;
      for (std::size_t at = 0, size = 0; at < line.size(); at += size) {
        size = code_point_at(line, at).size;
        const auto former = size > 1 ? former_.take(line.substr(at, size)) : std::nullopt;
        if (!former) continue;
        bytes += STET_TRY(converted_text(Span{converted, at}.in(line)));
        bytes += *former;
        converted = at + size;
      }
      bytes += STET_TRY(converted_text(line.substr(converted)));
    }
    return bytes;
  }

  Result<std::string> converted_text(std::string_view text) {
    if (text.empty()) return "";
    auto bytes = charset_.write(text);
    const bool is_plain = std::ranges::all_of(text, is_ascii);
    adds_only_ascii_ &= is_plain;
    if (bytes && (is_plain || (encoding_.doubt.empty() && !rival_))) return *std::move(bytes);
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
      size = code_point_at(text, at).size;
      if (size > 1 || !bytes) STET_TRY(check_character(text.substr(at, size)));
    }
    if (!bytes) return refuse(fmt::format("is in {}, which cannot hold line {}", encoding_.name, line_of(text)));
    return *std::move(bytes);
  }

  Result<> check_character(std::string_view character) {
    const auto bytes = charset_.write(character);
    const bool is_plain = character.size() == 1;
    const bool is_doubtful = !is_plain && !encoding_.doubt.empty();
    if (bytes && !is_doubtful && (is_plain || !rival_ || rival_->read(*bytes).text == character)) return {};
    const std::string what = fmt::format("\"{}\" (U+{:04X}) on line {}", character,
                                         static_cast<unsigned>(code_point_at(character, 0).value), line_of(character));
    if (is_doubtful) return refuse(fmt::format("{}, so {} cannot be written safely", encoding_.doubt, what));
    if (bytes)
      return refuse(fmt::format("may be in {} or {}, which differ over {}", encoding_.name, encoding_.rival, what));
    const bool is_guess = encoding_.basis == Encoding::Basis::Guessed;
    return fail(ErrorKind::Refused,
                fmt::format("{} in {}, which cannot hold {}", is_guess ? "seems to be" : "is", encoding_.name, what),
                "Use another character, or save the file as UTF-8 first. If it is in another encoding, name that with "
                "--encoding.");
  }

  /// An edit in ASCII lands even if the next guess will differ, as it leaves each other character's bytes alone.
  [[nodiscard]] bool reads_back(const std::string& bytes) {
    if (encoding_.basis != Encoding::Basis::Guessed || adds_only_ascii_) {
      return charset_.read(std::string_view(bytes).substr(encoding_.bom.size())).text == wanted_;
    }
    const auto again = decode(bytes);
    return again && again->text == wanted_;
  }

  [[nodiscard]] std::size_t line_of(std::string_view part) const {
    return LineIndex(wanted_).line_of(span_of(part, wanted_).begin);
  }
  static std::unexpected<Error> refuse(std::string message) {
    return fail(ErrorKind::Refused, std::move(message), std::string(kNameTheEncoding));
  }

  const Encoding& encoding_;
  Charset charset_;
  std::optional<Charset> rival_;
  Source source_;
  std::string_view wanted_;
  FormerBytes former_;
  bool adds_only_ascii_ = true;
};

}  // namespace

OffsetPairs offset_pairs_of(const EncodedText& file) {
  if (file.encoding.name == "utf-8" && body_of(file).size() == file.text.size()) {
    OffsetPairs pairs;
    pairs.add(0, file.bytes.size() - file.text.size());
    pairs.add(file.text.size(), file.text.size());
    return pairs;
  }
  Charset charset = Charset::named(file.encoding.name).value();
  return Source(file, charset).pairs;
}

Result<> check_is_text(std::string_view text) {
  if (!text.contains('\0') && is_valid_utf8(text)) return {};
  return fail(ErrorKind::Refused, "would hold a NUL or a broken character, and so no longer be text",
              "Remove it from the new text.");
}

Result<std::string> reencode(const EncodedText& file, const ChangeSet& changes, const EncodedText* earlier) {
  if (changes.empty()) return std::string(file.bytes);
  std::string wanted = changes.apply(file.text);
  STET_TRY(check_is_text(wanted));
  if (earlier != nullptr && earlier->encoding.name != file.encoding.name) earlier = nullptr;
  const auto is_clean_utf8 = [](const EncodedText& each) {
    return each.encoding.name == "utf-8" && body_of(each).size() == each.text.size();
  };
  if (is_clean_utf8(file) && (earlier == nullptr || is_clean_utf8(*earlier))) {
    return std::move(wanted.insert(0, file.encoding.bom));
  }
  Reencoder reencoder(file, Charset::named(file.encoding.name).value(), wanted);
  if (earlier != nullptr) reencoder.recall(*earlier);
  return reencoder.bytes_after(narrowed(changes, file.text));
}

}  // namespace stet
