#include "core/text/charset.h"

#include <array>
#include <cerrno>
#include <cstdint>

#include "core/base/utf8.h"

namespace stet {
namespace {

constexpr std::string_view kStray = "\uFFFD";

/// Consumes `input` as far as it converts. Gives 0, EILSEQ, or EINVAL if it ends inside a character.
int convert(iconv_t converter, std::string_view& input, std::string& output) {
  std::array<char, 65536> buffer;  // With a small one, glibc converts the same input again and again.
  for (int error = 0; !input.empty(); error = 0) {
    char* from = const_cast<char*>(input.data());
    char* to = buffer.data();
    std::size_t left = input.size();
    std::size_t room = buffer.size();
    if (iconv(converter, &from, &left, &to, &room) == static_cast<std::size_t>(-1)) error = errno;
    input.remove_prefix(input.size() - left);
    output.append(buffer.data(), to);
    if (error != E2BIG) return error;
  }
  return 0;
}

/// Returns to the initial state, and gives what that takes or what was still held back.
std::string flush(iconv_t converter) {
  std::array<char, 32> buffer{};
  char* to = buffer.data();
  std::size_t room = buffer.size();
  iconv(converter, nullptr, nullptr, &to, &room);
  return {buffer.data(), to};
}

/// Byte by byte, as glibc would otherwise join a letter and its accent in Windows-1255 and 1258.
std::vector<std::string> characters_by_byte(iconv_t reader) {
  std::vector<std::string> characters(256);
  for (std::size_t value = 0; value < characters.size(); ++value) {
    const auto byte = static_cast<char>(value);
    std::string_view input(&byte, 1);
    const int error = convert(reader, input, characters[value]);
    characters[value] += flush(reader);
    if (error != EILSEQ && characters[value].empty()) return {};
  }
  return characters;
}

}  // namespace

std::optional<Charset> Charset::named(const std::string& name) {
  const auto open = [](const char* to, const char* from) {
    iconv_t opened = iconv_open(to, from);
    return Converter(reinterpret_cast<std::intptr_t>(opened) == -1 ? nullptr : opened, iconv_close);
  };
  if (name == "utf-8") return Charset({nullptr, iconv_close}, {nullptr, iconv_close});
  Charset charset(open("UTF-8", name.c_str()), open(name.c_str(), "UTF-8"));
  if (!charset.reader_ || !charset.writer_) return std::nullopt;
  charset.by_byte_ = characters_by_byte(charset.reader_.get());
  return charset;
}

Charset::Reading Charset::read(std::string_view bytes) {
  Reading reading;
  reading.text.reserve(bytes.size());
  if (!reader_ || is_single_byte()) {
    read_each(bytes, [&](std::string_view text, std::size_t stored_size) {
      reading.text += text;
      reading.strays += text == kStray && stored_size == 1 ? 1 : 0;
    });
    return reading;
  }
  while (convert(reader_.get(), bytes, reading.text) != 0) {
    reading.text += kStray;
    ++reading.strays;
    bytes.remove_prefix(bytes.empty() ? 0 : 1);
  }
  reading.text += flush(reader_.get());
  return reading;
}

void Charset::read_each(std::string_view bytes, const Visit& visit) {
  std::string text;
  for (std::size_t size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
    size = 1;
    if (is_single_byte()) {
      const std::string& character = by_byte_[static_cast<unsigned char>(bytes.front())];
      visit(character.empty() ? kStray : character, size);
    } else if (!reader_) {
      const CodePoint character = code_point_at(bytes, 0);
      size = character.size;
      visit(character.value == U'\uFFFD' ? kStray : bytes.substr(0, size), size);
    } else {
      text.clear();
      std::string_view input = bytes.substr(0, size);
      int error = 0;
      while ((error = convert(reader_.get(), input, text)) == EINVAL && input.size() == size && size < bytes.size()) {
        input = bytes.substr(0, ++size);
      }
      const bool is_stray = error != 0 && input.size() == size;
      size = is_stray ? 1 : size - input.size();
      visit(is_stray ? kStray : text, size);
    }
  }
  if (reader_) flush(reader_.get());
}

std::optional<std::string> Charset::write(std::string_view text) {
  if (!writer_) return std::string(text);
  // Some sets begin their output with a signature, which a piece of a file must not repeat.
  std::string bytes;
  std::string_view input = "\n";
  convert(writer_.get(), input, bytes);
  bytes.clear();
  input = text;
  const int error = convert(writer_.get(), input, bytes);
  bytes += flush(writer_.get());
  if (error != 0 || read(bytes).text != text) return std::nullopt;
  return bytes;
}

}  // namespace stet
