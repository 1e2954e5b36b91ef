#include "core/base/codec.h"

#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace stet {
namespace {

enum class Shade { Light, VeryDark };
BOOST_DESCRIBE_ENUM(Shade, Light, VeryDark)

struct Stroke {
  std::string old_text;
  std::uint8_t width = 1;
  bool operator==(const Stroke&) const = default;

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "old_text", .presence = Presence::Required}});
};
BOOST_DESCRIBE_STRUCT(Stroke, (), (old_text, width))

struct Drawing {
  bool visible = true;
  int offset = 0;
  double scale = 1;
  Shade shade = Shade::Light;
  std::optional<std::size_t> layer;
  std::vector<Stroke> strokes;
  std::map<std::string, std::set<int>> groups;
  std::string scratch;  ///< Not described.
  bool operator==(const Drawing&) const = default;

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "offset", .key = "x_offset"}});
};
BOOST_DESCRIBE_STRUCT(Drawing, (), (visible, offset, scale, shade, layer, strokes, groups))

struct Sparse {
  bool flag = false;
  std::string text;
  std::vector<int> list;
  std::optional<int> maybe;

  static constexpr auto kFields = std::to_array<FieldNote>({
      {.member = "flag", .presence = Presence::OmitEmpty},
      {.member = "text", .presence = Presence::OmitEmpty},
      {.member = "list", .presence = Presence::OmitEmpty},
      {.member = "maybe", .presence = Presence::OmitEmpty},
  });
};
BOOST_DESCRIBE_STRUCT(Sparse, (), (flag, text, list, maybe))

std::string complaint_about(std::string_view text, Strictness strictness = Strictness::Typed) {
  const auto read = from_json<Drawing>(parse_json(text).value(), strictness);
  return read ? "" : read.error().message;
}

Drawing leniently(std::string_view text) { return from_json_leniently<Drawing>(parse_json(text).value()); }

TEST(Codec, WritesDescribedMembersAndReadsThemBack) {
  Drawing drawing{false, -3, 0.5, Shade::VeryDark, 0, {{"é", 2}}, {{"a", {2, 1}}}, "left out"};
  const std::string text = write_json(to_json(drawing));
  EXPECT_EQ(text, R"({"visible":false,"x_offset":-3,"scale":0.5,"shade":"very_dark","layer":0,)"
                  R"("strokes":[{"oldText":"é","width":2}],"groups":{"a":[1,2]}})");
  drawing.scratch.clear();
  EXPECT_EQ(from_json<Drawing>(parse_json(text).value(), Strictness::Closed).value(), drawing);
}

TEST(Codec, KeepsTheDefaultOfAFieldThatIsAbsentOrNull) {
  EXPECT_EQ(from_json<Drawing>(parse_json(R"({"visible":null})").value()).value(), Drawing{});
}

TEST(Codec, NamesTheFieldInAnError) {
  EXPECT_EQ(complaint_about("[]"), "it must be an object");
  EXPECT_EQ(complaint_about(R"({"visible":1})"), "the field `visible` must be true or false");
  EXPECT_EQ(complaint_about(R"({"x_offset":1.5})"), "the field `x_offset` must be a whole number");
  EXPECT_EQ(complaint_about(R"({"layer":-1})"), "the field `layer` must be a whole number, 0 or more");
  EXPECT_EQ(complaint_about(R"({"shade":1})"), "the field `shade` must be one of light, very_dark");
  EXPECT_EQ(complaint_about(R"({"groups":{"a":[1,"2"]}})"), "the field `groups.a[1]` must be a whole number");
  EXPECT_EQ(complaint_about(R"({"strokes":[{"oldText":""},{}]})"),
            "the field `strokes[1].oldText` is missing, and must be a string");
}

TEST(Codec, RefusesANumberThatItsMemberCannotHold) {
  EXPECT_TRUE(complaint_about(R"({"strokes":[{"oldText":"","width":256}]})").contains("`strokes[0].width`"));
}

TEST(Codec, RefusesAnUnknownFieldOnlyWhenClosed) {
  constexpr std::string_view kText = R"({"strokes":[{"oldText":"","colour":1}]})";
  EXPECT_EQ(complaint_about(kText), "");
  EXPECT_EQ(complaint_about(kText, Strictness::Closed), "there is no field `strokes[0].colour`");
}

TEST(Codec, ReadsAnEnumByItsNumberWhenLenient) {
  EXPECT_EQ(leniently(R"({"shade":1})").shade, Shade::VeryDark);
  EXPECT_EQ(leniently(R"({"shade":"very_dark"})").shade, Shade::VeryDark);
  EXPECT_EQ(leniently(R"({"shade":2})").shade, Shade::Light);
}

TEST(Codec, PassesOverWhatIsWrongWhenLenient) {
  EXPECT_EQ(leniently("7"), Drawing{});
  EXPECT_EQ(leniently(R"({"visible":"no","scale":2,"strokes":[3,{"width":4}]})"),
            (Drawing{.scale = 2, .strokes = {{"", 4}}}));
}

TEST(Codec, OmitsEmptyFieldsButNotAnOptionalThatHoldsZero) {
  EXPECT_EQ(write_json(to_json(Sparse{})), "{}");
  EXPECT_EQ(write_json(to_json(Sparse{true, "a", {0}, 0})), R"({"flag":true,"text":"a","list":[0],"maybe":0})");
}

}  // namespace
}  // namespace stet
