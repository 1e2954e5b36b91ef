#include "core/text/stem.h"

#include <cstddef>
#include <memory>
#include <new>

// Snowball's own interface to one stemmer. libstemmer.h would link all 29 languages, whose tables the loader then
// relocates at every start.
extern "C" {
struct SN_env {
  unsigned char* word;
  int cursor;
  int length;
};
int SN_set_current(SN_env* stemmer, int size, const unsigned char* word);
SN_env* english_UTF_8_create_env();
void english_UTF_8_close_env(SN_env* stemmer);
int english_UTF_8_stem(SN_env* stemmer);
}

namespace stet {

std::string stem_of(std::string_view word) {
  constexpr std::size_t kLongestWord = 64;
  if (word.empty() || word.size() > kLongestWord) return std::string(word);
  // A stemmer holds its last answer, so each thread needs its own.
  thread_local const std::unique_ptr<SN_env, void (*)(SN_env*)> stemmer(english_UTF_8_create_env(),
                                                                        english_UTF_8_close_env);
  const auto* bytes = reinterpret_cast<const unsigned char*>(word.data());
  if (!stemmer || SN_set_current(stemmer.get(), static_cast<int>(word.size()), bytes) != 0 ||
      english_UTF_8_stem(stemmer.get()) < 0) {
    throw std::bad_alloc();
  }
  return {reinterpret_cast<const char*>(stemmer->word), static_cast<std::size_t>(stemmer->length)};
}

}  // namespace stet
