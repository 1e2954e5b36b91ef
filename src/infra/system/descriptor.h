#pragma once
#include <chrono>
#include <utility>

namespace stet {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// False if the system reported a failure, as some file systems do only now.
  bool close();

 private:
  int number_;
};

/// Lets one thread end another's wait on descriptors: once rung, it has input for good.
class WakeUp {
 public:
  WakeUp();
  /// False if the system had no descriptors to give.
  explicit operator bool() const { return static_cast<bool>(reader_); }
  [[nodiscard]] int descriptor() const { return reader_.get(); }
  void ring() const;

 private:
  Descriptor reader_;
  Descriptor writer_;
};

/// How long a wait may go on before it looks whether it should stop.
inline constexpr std::chrono::milliseconds kStopCheck{50};

/// Whether a read would return at once, with bytes or at the end. Waits up to `wait` for that, or for a signal.
[[nodiscard]] bool has_input(int descriptor, std::chrono::milliseconds wait = {});
/// The programs that Stet starts will not inherit it.
void keep_from_children(int descriptor);

}  // namespace stet
