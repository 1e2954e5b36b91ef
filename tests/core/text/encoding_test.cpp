#include "core/text/encoding.h"

#include <gmock/gmock.h>

#include "core/base/strings.h"
#include "core/text/charset.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"
#include "core/text/snapshot.h"
#include "support/generators.h"

namespace stet {
namespace {
using namespace std::string_literals;

using testing::HasSubstr;

std::string in_set(const std::string& name, std::string_view text) { return Charset::named(name)->write(text).value(); }

Snapshot stored_as(const std::string& bytes, std::string_view named = {}) {
  return snapshot_of("a.txt", bytes, encoding_named(named, Encoding::Basis::Named)).value();
}

/// The bytes with each `from` replaced, or the refusal's message and hint.
std::string replaced_in(const Snapshot& file, std::string_view from, std::string_view to) {
  const auto bytes = bytes_after(file, diff_lines(file.text, replace_all(file.text, from, to)));
  return bytes ? *bytes : "refused: " + bytes.error().message + ". " + bytes.error().hint;
}

auto is_refused_for(const std::string& cause) {
  return testing::AllOf(testing::StartsWith("refused"), HasSubstr(cause), HasSubstr("--encoding"));
}

void check_decodes(const std::string& bytes, std::string_view text, std::string_view label) {
  const Snapshot file = stored_as(bytes);
  EXPECT_EQ(file.text, text);
  EXPECT_EQ(file.storage.encoding.label(), label);
  EXPECT_EQ(*bytes_after(file, ChangeSet({{0, text.size()}, file.text})), bytes);
}

constexpr std::string_view kRussian = "Сегодня мы обсуждали новый план работы и решили начать в понедельник.\nTODO\n";
constexpr std::string_view kJapanese = "このソフトは設定ファイルを読み込んで、結果を表示します。\nC:\\tmp TODO\n";

TEST(Encoding, ABomDecides) {
  check_decodes("\xEF\xBB\xBFé\r\n", "é\r\n", "utf-8-bom");
  check_decodes("\xFF\xFEz\0\x3D\xD8\x00\xDE"s, "z😀", "utf-16le");
  check_decodes("\xFE\xFF\0z\xD8\x3D\xDE\x00"s, "z😀", "utf-16be");
  check_decodes("\xFF\xFE\0\0z\0\0\0"s, "z", "utf-32le");
  EXPECT_EQ(stored_as("\xEF\xBB\xBFé", "cp1251").text, "é");
}

TEST(Encoding, RefusesWhatIsNotText) {
  for (const std::string& bytes : {"a\0b"s, "\xFF\xFEz"s, "\xFF\xFE\x3D\xD8z\0"s, "\x89\x01\x02\x03"s}) {
    EXPECT_FALSE(decode(bytes));
  }
}

TEST(Encoding, KnowsTheNamesThatPeopleUse) {
  for (const char* name : {"latin-1", "Shift_JIS", "euc_kr", "iso2022_jp", "UTF-16LE-BOM", "utf-8-sig", "koi8_r"}) {
    EXPECT_TRUE(encoding_named(name, Encoding::Basis::Named)) << name;
  }
  for (const char* name : {"", "-", "klingon", "ascii//TRANSLIT"}) {
    EXPECT_FALSE(encoding_named(name, Encoding::Basis::Named)) << name;
  }
}

TEST(Encoding, ShortWesternProseIsWindows1252) {
  for (const std::string text : {"café", "très bien", "ÉTÉ", "città più", "¿Qué año?", "Größe", "ação", "smørbrød på",
                                 "“hi” — it’s £5", "25 °C, ½ m²", "Zoë met Søren in São Paulo"}) {
    const std::string bytes = in_set("cp1252", text + "\nold\n");
    check_decodes(bytes, text + "\nold\n", "windows-1252");
    EXPECT_EQ(replaced_in(stored_as(bytes), "old", "é — €"), in_set("cp1252", text + "\né — €\n"));
  }
}

TEST(Encoding, NamesACharacterThatDoesNotFit) {
  EXPECT_THAT(replaced_in(stored_as("caf\xE9\nold"), "old", "字"), is_refused_for("(U+5B57) on line 2"));
  EXPECT_THAT(replaced_in(stored_as(in_set("cp1251", kRussian)), "TODO", "café"), is_refused_for("windows-1251"));
}

TEST(Encoding, AStrayByteLeavesTheRestUtf8) {
  const Snapshot file = stored_as("it’s caf\xE9\nold\n");
  EXPECT_EQ(file.text, "it’s caf\uFFFD\nold\n");
  EXPECT_EQ(replaced_in(file, "old", "é —"), "it’s caf\xE9\né —\n");
  EXPECT_EQ(replaced_in(file, "caf", "the CAF"), "it’s the CAF\xE9\nold\n");
}

TEST(Encoding, MovedLinesKeepTheirBytes) {
  const Snapshot file = stored_as("a\xE9\nb\xE8\n1\n2\n3\n", "utf-8");
  EXPECT_EQ(replaced_in(file, file.text, "1\n2\n3\nb\uFFFD\na\uFFFD\n"), "1\n2\n3\nb\xE8\na\xE9\n");
}

TEST(Encoding, WhatComesBackFromAnEarlierStateHasItsBytes) {
  const Snapshot earlier = stored_as("é\nb\xE8\n");
  EXPECT_EQ(*bytes_after(stored_as("é\nc\n"), ChangeSet({{3, 3}, "b\uFFFD\n"}), &earlier), "é\nb\xE8\nc\n");
}

TEST(Encoding, DetectsOtherScriptsAndWritesInThem) {
  const auto samples = std::to_array<std::array<std::string_view, 3>>({
      {"cp1251", kRussian, "Готово — да"},
      {"koi8-r", kRussian, "Готово"},
      {"cp932", kJapanese, "完了 × 3"},
      {"euc-jp", kJapanese, "完了"},
      {"gbk", "这个程序读取配置文件，然后显示处理的结果。\nTODO\n", "完成 — × 3"},
      {"big5", "這個程式會讀取設定檔，然後顯示處理的結果。\nTODO\n", "完成 — × 3"},
      {"euc-kr", "이 프로그램은 설정 파일을 읽고 결과를 보여 줍니다.\nTODO\n", "완료 × 3"},
      {"iso-8859-2", "Příliš žluťoučký kůň úpěl ďábelské ódy a běžel přes louku až k řece.\nTODO\n", "šest × tři"},
  });
  for (const auto& [set, text, addition] : samples) {
    const Snapshot file = stored_as(in_set(std::string(set), text));
    EXPECT_EQ(file.text, text);
    EXPECT_EQ(replaced_in(file, "TODO", addition), in_set(std::string(set), replace_all(text, "TODO", addition)));
  }
}

TEST(Encoding, RefusesACharacterThatWouldReadBackAsAnother) {
  EXPECT_THAT(replaced_in(stored_as(in_set("cp932", kJapanese)), "TODO", "—"), is_refused_for("U+2014"));
}

TEST(Encoding, RefusesWhatTwoFittingEncodingsDifferOver) {
  const Snapshot file = stored_as(in_set("iso-8859-2",
                                         "Dobrý večer, přátelé, děkuji vám. Měl bych několik dobrých zpráv: "
                                         "předně, oběd není drahý.\nTODO\n"));
  EXPECT_THAT(replaced_in(file, "TODO", "—"), is_refused_for("U+2014"));
  EXPECT_THAT(replaced_in(file, "TODO", "š"), is_refused_for("differ over"));
  EXPECT_THAT(replaced_in(file, "TODO", "ř"), testing::EndsWith("\n\xF8\n"));
}

TEST(Encoding, RefusesWhereTheDetectorMayHaveTakenASetForItsSibling) {
  // Windows-1250 has "»" where Latin-2 has "ť".
  const std::string slovak = "Súbor nemôže byť otvorený, lebo priečinok je príliš plný. Skúste počkať.\n";
  const std::string without_s = replace_all(slovak + slovak, "š", "s") + "TODO\n";
  EXPECT_THAT(replaced_in(stored_as(in_set("iso-8859-2", without_s)), "TODO", "ž"),
              testing::AnyOf(is_refused_for("U+017E"), testing::EndsWith("\n\xBE\n")));
  EXPECT_THAT(replaced_in(stored_as(in_set("mac-cyrillic", kRussian)), "TODO", "Да"), is_refused_for("only a guess"));
}

TEST(Encoding, AWeakGuessTakesOnlyAscii) {
  const std::string bytes = in_set("cp1251", "Привет\nold\n");
  EXPECT_EQ(replaced_in(stored_as(bytes), "old", "new"), in_set("cp1251", "Привет\nnew\n"));
  EXPECT_THAT(replaced_in(stored_as(bytes), "old", "мир"), is_refused_for("only a guess"));
  EXPECT_EQ(replaced_in(stored_as(bytes, "cp1251"), "old", "мир"), in_set("cp1251", "Привет\nмир\n"));
}

TEST(Encoding, ABackslashIsNotTheSecondHalfOfACharacter) {
  for (const std::string_view text : {kJapanese, std::string_view("path = \"C:\\ソフト\\a\"\n")}) {
    EXPECT_EQ(replaced_in(stored_as(in_set("cp932", text)), "\\", "/"), in_set("cp932", replace_all(text, "\\", "/")));
  }
  const Encoding doubtful{.name = "windows-1252", .doubt = "is odd"};
  EXPECT_THAT(replaced_in(*snapshot_of("a", in_set("cp932", "ソ\\a"), doubtful), "\\", "/"),
              is_refused_for("inside a"));
}

TEST(Encoding, ASecondSpellingStands) {
  EXPECT_EQ(replaced_in(stored_as("a\x87\x90z \x81\xE0", "cp932"), "a≒z", "b≒y"), "b\x87\x90y \x81\xE0");
  EXPECT_EQ(replaced_in(stored_as("a\x1B$@F|\x1B(Bz", "iso-2022-jp"), "a日z", "b日y"), "b\x1B$@F|\x1B(By");
}

TEST(Encoding, ADeclarationIsHeldAgainstPlainUtf8) {
  const auto latin1 = encoding_named("latin1", Encoding::Basis::Declared);
  EXPECT_THAT(replaced_in(*snapshot_of("a", "café old", latin1), "old", "é"), is_refused_for("looks like UTF-8"));
  EXPECT_EQ(replaced_in(*snapshot_of("a", "old", latin1), "old", "é"), "\xE9");
  EXPECT_EQ(stored_as(std::string(kRussian), "cp1251").text, kRussian);
  EXPECT_EQ(stored_as("plain\n", "utf-16").text, "plain\n");
}

RC_GTEST_PROP(Encoding, AChangeGivesWhatConvertingTheWholeTextWould, ()) {
  constexpr auto kSets = std::to_array<std::array<const char*, 4>>({{"cp1251", "ж", "Я", "—"},
                                                                    {"iso-8859-2", "š", "ř", "×"},
                                                                    {"cp1255", "ש", "\u05C1", "—"},
                                                                    {"cp932", "ソ", "表", "ｱ"},
                                                                    {"euc-jp", "é", "字", "ｱ"},
                                                                    {"gb18030", "é", "字", "😀"},
                                                                    {"big5", "功", "字", "—"},
                                                                    {"euc-kr", "한", "字", "×"},
                                                                    {"iso-2022-jp", "ソ", "字", "×"},
                                                                    {"iso-2022-jp-2", "한", "字", "×"},
                                                                    {"utf-16be", "é", "字", "😀"},
                                                                    {"utf-32le", "é", "字", "😀"}});
  const auto& [set, one, two, three] = kSets[any_below(kSets.size())];
  const auto respelled = [&, one = one, two = two, three = three](std::string_view text) {
    return replace_all(replace_all(replace_all(text, "😀", three), "字", two), "é", one);
  };
  const std::string before = any_text(30);
  const std::string after = respelled(any_change(before).apply(before));
  const Snapshot file = *snapshot_of("a", in_set(set, respelled(before)), Encoding{set});
  RC_PRE(file.text == respelled(before));
  RC_ASSERT(*bytes_after(file, ChangeSet({{0, file.text.size()}, file.text})) == file.bytes());
  const std::string bytes = bytes_after(file, diff_lines(file.text, after)).value();
  RC_ASSERT(Charset::named(set)->read(bytes).text == after);
  // It alone has two ways to write one character.
  if (set != "iso-2022-jp-2"s) RC_ASSERT(bytes == in_set(set, after));
}

RC_GTEST_PROP(Encoding, AnAsciiEditLandsAmongAnyBytesAndTheyStand, ()) {
  constexpr auto kSets = std::to_array<std::string_view>({"", "", "utf-8", "cp1252", "cp932", "gbk", "big5", "euc-kr"});
  const auto any_bytes = [] {
    std::string bytes;
    for (std::size_t left = any_below(30); left > 0; --left) {
      bytes += any_below(3) == 0 ? "\\a\n"[any_below(3)] : static_cast<char>(0x80 + any_below(0x7E));
    }
    return bytes;
  };
  const std::string head = "x" + any_bytes() + "\n  ";
  const std::string tail = "  " + any_bytes();
  const Snapshot file = stored_as(head + "<<old>>" + tail, kSets[any_below(kSets.size())]);
  RC_ASSERT(*bytes_after(file, ChangeSet({{0, file.text.size()}, file.text})) == file.bytes());
  RC_ASSERT(replaced_in(file, "<<old>>", "new\n\\~") == head + "new\n\\~" + tail);
  RC_ASSERT(StoredMap(file).to_stored(file.text.find("<<old>>")).value == head.size());
}

TEST(Offsets, CountEachEdgesOwnUnit) {
  const std::string text = std::string(300, 'a') + "é😀z";
  const std::size_t z = text.size() - 1;
  EXPECT_EQ(Utf16Map(text).to_utf16(z).value, 303);
  EXPECT_EQ(Utf16Map(text).from_utf16({303}), z);
  EXPECT_EQ(Utf16Map(text).from_utf16({302}), 302) << "inside the emoji means its start";
  EXPECT_EQ(Utf16Map(text).from_utf16({999}), text.size());
  EXPECT_EQ(StoredMap(stored_as("\xEF\xBB\xBF" + text)).to_stored(z).value, z + 3);
  const Snapshot wide = stored_as("\xFF\xFE" + in_set("utf-16le", text));
  EXPECT_EQ(StoredMap(wide).to_stored(z).value, 608);
  EXPECT_EQ(StoredMap(wide).from_stored({608}), z);
  EXPECT_EQ(StoredMap(stored_as("\xE9\xE9")).to_stored(2).value, 1);
}

TEST(Lines, EndInLfCrlfOrCr) {
  EXPECT_THAT(split_lines("a\nb\r\nc\rd"), testing::ElementsAre("a\n", "b\r\n", "c\r", "d"));
  EXPECT_EQ(LineIndex("a\nb\r\n").count(), 2);
  EXPECT_EQ(LineIndex("").count(), 0);
  EXPECT_EQ(line_around("a\r\nb", 2), (Span{0, 3}));
  EXPECT_EQ(ending_near("a\r\nb", 4), "\r\n");
}

}  // namespace
}  // namespace stet
