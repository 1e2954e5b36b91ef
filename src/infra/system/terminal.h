// The three standard streams, and the terminal that they may lead to.
#pragma once
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

namespace stet {

enum class StandardStream { Input, Output, Errors };

/// Points a standard stream that the caller closed at /dev/null. Otherwise the next file to be opened would take its
/// number, and receive what is printed.
void fill_closed_streams();

/// Gives the system's error, or 0. After Ctrl-C it no longer waits for a reader that takes nothing.
int write_fully(StandardStream stream, std::string_view bytes);
/// Whether standard input has a byte, or has ended. Waits a moment for that.
[[nodiscard]] bool wait_for_key();
/// One byte of standard input. Nothing at its end.
[[nodiscard]] std::optional<char> read_key();

[[nodiscard]] bool is_terminal(StandardStream stream);
/// 0 if it is no terminal, or does not say.
[[nodiscard]] std::size_t terminal_columns(StandardStream stream);
void drop_unread_keys();

/// Keys are read as they are pressed, and not shown, for as long as it lives. Those pressed before are dropped.
class SingleKeys {
 public:
  SingleKeys();
  SingleKeys(const SingleKeys&) = delete;
  ~SingleKeys();

 private:
  struct Settings;
  std::unique_ptr<Settings> saved_;  ///< Null if standard input is no terminal.
};

}  // namespace stet
