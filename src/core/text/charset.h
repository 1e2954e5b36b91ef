// One character set, as iconv converts it. It knows nothing of BOMs or of files.
#pragma once
#include <iconv.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stet {

/// Holds iconv's state, so one thread uses it at a time.
class Charset {
 public:
  /// Nothing if iconv does not know the name.
  [[nodiscard]] static std::optional<Charset> named(const std::string& name);

  struct Reading {
    std::string text;
    std::size_t strays = 0;  ///< Bytes that are part of no character. Each reads as U+FFFD.
  };
  [[nodiscard]] Reading read(std::string_view bytes);
  /// As read(), a character at a time. A sequence that only shifts the state comes with no text.
  using Visit = std::function<void(std::string_view text, std::size_t stored_size)>;
  void read_each(std::string_view bytes, const Visit& visit);
  /// Begins and ends in the initial state. Nothing if the bytes would not read back as `text`.
  [[nodiscard]] std::optional<std::string> write(std::string_view text);

  [[nodiscard]] bool is_single_byte() const { return !by_byte_.empty(); }

 private:
  using Converter = std::unique_ptr<void, int (*)(iconv_t)>;
  Charset(Converter reader, Converter writer) : reader_(std::move(reader)), writer_(std::move(writer)) {}

  Converter reader_;  ///< Both are null for UTF-8.
  Converter writer_;
  std::vector<std::string> by_byte_;  ///< Each byte's character, or "" for a stray. Only for a single-byte set.
};

}  // namespace stet
