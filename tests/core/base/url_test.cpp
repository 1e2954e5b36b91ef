#include "core/base/url.h"

#include <gmock/gmock.h>

namespace stet {
namespace {

TEST(Url, EncodesAllButUnreservedCharacters) { EXPECT_EQ(url_encoded("a-._~ /%41é"), "a-._~%20%2F%2541%C3%A9"); }

TEST(Url, DecodesWhatItEncodes) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  EXPECT_EQ(url_decoded(url_encoded(bytes)), bytes);
  EXPECT_EQ(url_decoded(""), "");
}

TEST(Url, LeavesABrokenEscape) { EXPECT_EQ(url_decoded("é 100%+%zz%%41%2f%4"), "é 100%+%zz%A/%4"); }

TEST(Url, ReadsTheFirstValueInAQuery) {
  constexpr std::string_view kQuery = "a=x+y%2B&a=2&&flag&odd=[é]|50%&sum=1=1&empty=";
  EXPECT_EQ(query_value(kQuery, "a"), "x y+");
  EXPECT_EQ(query_value(kQuery, "flag"), "");
  EXPECT_EQ(query_value(kQuery, "odd"), "[é]|50%");
  EXPECT_EQ(query_value(kQuery, "sum"), "1=1");
  EXPECT_EQ(query_value(kQuery, "empty"), "");
  EXPECT_EQ(query_value(kQuery, "b"), std::nullopt);
  EXPECT_EQ(query_value("", "a"), std::nullopt);
}

TEST(Url, GivesTheOrigin) {
  EXPECT_EQ(url_origin("HTTPS://Example.test/a|b?c={d}#e"), "https://example.test:443");
  EXPECT_EQ(url_origin("http://me:p^s%s!@example.test:080"), "http://example.test:80");
  EXPECT_EQ(url_origin("http://example.test?to=@other.test"), "http://example.test:80");
  EXPECT_EQ(url_origin("http://10.0.0.1.example.test:81"), "http://10.0.0.1.example.test:81");
  EXPECT_EQ(url_origin("http://my_host.bücher.test"), "http://my_host.bücher.test:80");
  EXPECT_EQ(url_origin("http://[::1]:8080/"), "http://[::1]:8080");
  EXPECT_EQ(url_origin("http://[::ffff:10.0.0.1]"), "http://[::ffff:10.0.0.1]:80");
}

TEST(Url, HasNoOriginUnlessItIsPlainlyHttp) {
  for (const auto* url : {"",
                          "a.test",
                          "http:a.test",
                          "http:/a.test",
                          "ftp://a.test",
                          "http://",
                          "http:///a.test",
                          "http://:80",
                          "http://a.test:",
                          "http://a.test:65536",
                          "http://a.test:4294967376",
                          "http://a.test:8x",
                          "http://a@b@c.test",
                          "http://a.test\\@b.test",
                          "http://a.test/ b",
                          "http://a.test/\n",
                          "http://[::1",
                          "http://[::1]x",
                          "http://localhost[a",
                          "http://localhost:1:2"}) {
    EXPECT_EQ(url_origin(url), "") << url;
  }
}

TEST(Url, KnowsLoopbackOnlyByItsPlainNames) {
  for (const auto* url : {"http://LocalHost:1/", "https://127.0.0.2", "http://127.1", "http://a@[::1]"}) {
    EXPECT_TRUE(is_loopback_url(url)) << url;
  }
  for (const auto* url : {"http://127.0.0.1.a.test", "http://localhost.a.test", "http://localhost@a.test",
                          "http://a.test#@localhost", "http://%6cocalhost", "http://127%2E0.0.1", "localhost"}) {
    EXPECT_FALSE(is_loopback_url(url)) << url;
  }
}

}  // namespace
}  // namespace stet
