#include "core/anchor/locator.h"

#include <gtest/gtest.h>

#include "core/base/codec.h"
#include "support/marked.h"

namespace stet::anchor {
namespace {

/// The marked span must be found, with this status.
void check_found(Status status, const Anchor& anchor, std::string_view marked) {
  SCOPED_TRACE(marked);
  const Marked doc(marked);
  const Location location = locate(doc.text, anchor);
  EXPECT_EQ(name_of(location.status), name_of(status)) << explain(location);
  EXPECT_EQ(location.span.in(doc.text), doc.spans.at(0).in(doc.text));
  EXPECT_EQ(location.span, doc.spans.at(0));
}
void check_exact(const Anchor& anchor, std::string_view marked) { check_found(Status::Exact, anchor, marked); }
void check_same(const Anchor& anchor, std::string_view marked) { check_found(Status::Normalized, anchor, marked); }
void check_fuzzy(const Anchor& anchor, std::string_view marked) { check_found(Status::Fuzzy, anchor, marked); }

/// It must be refused for this reason; if any spans are marked, with those as the candidates.
void check_refused(Reason reason, const Anchor& anchor, std::string_view marked) {
  SCOPED_TRACE(marked);
  const Marked doc(marked);
  const Location location = locate(doc.text, anchor);
  EXPECT_FALSE(location.found());
  EXPECT_EQ(name_of(location.reason), name_of(reason));
  std::vector<Span> spans;
  spans.reserve(location.candidates.size());
  for (const Candidate& candidate : location.candidates) spans.push_back(candidate.span);
  EXPECT_TRUE(doc.spans.empty() || spans == doc.spans) << testing::PrintToString(spans);
}

void check_not_writable(const std::string& quote, std::string_view text) {
  EXPECT_FALSE(locate(text, {quote}).writable()) << text;
}

TEST(Locator, ReadsWikilinksAsTheyAreShown) {
  check_same({"We met Ann"}, "So. ⟦We met [[People/Ann Lee|Ann]]⟧ there.");
  check_same({"Ann came late"}, "So ⟦[[People/Ann Lee|Ann]] came late⟧.");
  check_same({"We met Ann Lee and Bob."}, "⟦We met [[Ann Lee]] and [[People/Robert#Work|Bob]].⟧");
  check_same({"[[Ann Lee]] and Bob came"}, "⟦[[Ann Lee]] and [[Bob]] came⟧");
  check_not_writable("We met [[People/Ann Low|Ann]] there", "We met [[People/Ann Lee|Ann]] there");
  check_not_writable("rows = [first]", "rows = [[first]]");
  check_not_writable("call(a, [first]) now", "call(a, [[first]]) now");
}

TEST(Locator, PassesOverTheMarkupOfDialects) {
  check_same({"It is true, and known"}, "⟦It is true,[^smith-20] and %%check%% known⟧");
  check_same({"Press Save to go on"}, "⟦Press <Key of={a > b}>Save</Key> {/* why */} to go on⟧");
  check_same({"Read the guide first"}, "⟦Read {{< link \"a\" >}}the guide{{< /link >}} {% icon book %} first⟧");
  check_same({"One thing. Another"}, "⟦One thing. ^a1b2\n\n> [!note]\n> Another⟧");
  check_same({"a small word matters"}, "⟦a [small]{.caps} word ==matters==⟧");
  check_not_writable("List items = all()", "List<String> items = all()");
  check_not_writable("match(/x+/) here", "match(/x[^a-z]+/) here");
  check_not_writable("if a b or c d:", "if a ==b or c ==d:");
}

TEST(Locator, ReadsContextWhateverItsSpacing) {
  const std::string text = "the camera moves. the camera turns. focus on the camera lens.";
  EXPECT_EQ(locate(text, {"camera", "on  the  ", "  lens"}).span, (Span{49, 55}));
}

TEST(Locator, FindsAQuoteWithOtherSpacing) { check_same({"quick  brown", "The ", " fox"}, "The ⟦quick brown⟧ fox"); }

TEST(Locator, PicksTheOccurrenceThatItsContextFits) {
  check_exact({"camera", "on the ", " lens"}, "the camera. The camera. the ⟦camera⟧ lens.");
  check_exact({"camera", "ON THE "}, "in a camera, on the ⟦camera⟧");
  check_exact({"x", "})\n", ""}, "]\nx\n})\n⟦x⟧");
  check_exact({"time", "", " flies", 0}, "time and again, ⟦time⟧ flies");
}

TEST(Locator, SeesThroughTypographyAndUnicodeForms) {
  check_same({"\"it's over--now...\""}, "He said ⟦“it’s over—now…”⟧ and left");
  check_same({"a café"}, "in ⟦a\u00A0cafe\u0301⟧.");
  check_same({"한글 입력"}, "x ⟦\u1112\u1161\u11AB\u1100\u1173\u11AF 입력⟧");
  check_same({"the official file"}, "see ⟦the oﬃcial ﬁle⟧");
  check_same({"an extraordinary word"}, "⟦an extra\u00ADordi\u200Bnary word⟧\u200B here");
  check_same({"ABC(12)"}, "型は⟦ＡＢＣ（１２）⟧です");
  check_same({"修复nonce查找"}, "已⟦修复 nonce 查\n找⟧问题");
  check_same({"ok ❤ fine"}, "⟦ok ❤\uFE0F fine⟧");
}

TEST(Locator, SeesThroughMarkup) {
  check_same({"use the run command"}, "Then ⟦use *the* `run` command⟧.");
  check_same({"see Ajv or Joi."}, "So ⟦see [Ajv](https://a.example/v8) or [Joi][2].⟧ More");
  check_same({"a bold move"}, "<p>⟦a <b class=\"x\">bold</b> move⟧</p>");
  check_same({"Tom & Zoé"}, "by ⟦Tom &amp;&nbsp;Zo&#233;⟧.");
  check_same({"a_b costs 2*3"}, "⟦a\\_b costs 2\\*3⟧");
  check_same({"wraps onto this line"}, "// It ⟦wraps onto\n// this line⟧.");
  check_same({"wraps\n// onto this line"}, "// It ⟦wraps onto\n// this line⟧.");
  check_same({"wraps onto this line"}, "> It ⟦wraps onto\n> this line⟧.");
  check_same({"wash it dry it"}, "1. ⟦wash it\n2. dry it⟧\n");
  check_same({"wash it dry it"}, "- ⟦wash it\n- dry it⟧\n");
  check_same({"as shown, it works"}, "⟦as shown[^12], it works⟧");
}

TEST(Locator, KeepsBothHalvesOfMarkupTogether) {
  check_same({"call run"}, "Then ⟦call `run`⟧ twice");
  check_same({"never stop"}, "Do ⟦**never** stop⟧");
  check_same({"read the guide"}, "Do ⟦read [the guide](guide.md)⟧ first");
  check_same({"a bold"}, "⟦a <b>bold</b>⟧ move");
}

TEST(Locator, NeverTakesCodeForMarkup) {
  check_not_writable("total = price count", "total = price * count");
  check_not_writable("total = price + count", "total = price - count");
  check_not_writable("value = pointer;", "value = *pointer;");
  check_not_writable("return maxsize;", "return max_size;");
  check_not_writable("std::vector items", "std::vector<int> items");
  check_not_writable("open();\nclose();", "open();\n// close();");
  check_not_writable("open();\n// close();", "open();\nclose();");
  check_not_writable("count- + 1", "count-- + 1");
  check_not_writable("see [the guide](old.md) first", "see [the guide](new.md) first");
  check_not_writable("there is no table here", "there is notable here");
}

TEST(Locator, FindsALightlyEditedQuote) {
  check_fuzzy({"the quick brwon fox"}, "See ⟦the quick brown fox⟧ jump.");
  check_fuzzy({"see [the guide](guide.md) first"}, "So ⟦see the guide first⟧.");
  check_fuzzy({"| French | [Korean](docs/raedme.kr.md)"},
              "| [French](docs/readme.fr.md) | Korean\n⟦| French | [Korean](docs/readme.kr.md)⟧");
  check_fuzzy({"a handler may return a promise instead"}, "So ⟦a handler can return a promise instead⟧.");
  check_fuzzy({"The Quick Fox"}, "See ⟦the quick fox⟧ jump.");
  check_fuzzy({"every request passes through the router", "Note that ", " before it is logged"},
              "Note that ⟦every request passes through the dispatcher⟧ before it is logged.");
  check_fuzzy({"we do not keep any of your files on our servers"}, "⟦we don't keep any of your files on our servers⟧");
}

TEST(Locator, FindsAHugeQuoteThatIsFullOfLinks) {
  std::string linked;
  std::string bare;
  for (int number = 0; number < 4000; ++number) {
    const std::string name = "item" + std::to_string(number);
    linked += "see [" + name + "](docs/" + name + ".md) and ";
    bare += "see " + name + " and ";
  }
  check_same({bare + "so on"}, "So ⟦" + linked + "so on⟧.");
  check_same({linked + "so  on"}, "So ⟦" + linked + "so on⟧.");
}

TEST(Locator, PrefersAnEditedPlaceToAnIntactTwin) {
  check_fuzzy({"the handler can also be an array of functions", "Before a response is sent, ", " that run in turn"},
              "Elsewhere the handler can also be an array of functions. Before a response is sent, "
              "⟦the handler can likewise be an array of functions⟧ that run in turn.");
}

TEST(Locator, PrefersTheWholeWordInTheQuotesCase) {
  check_exact({"time"}, "runtime, time_limit, Time, ⟦time⟧.");
  check_exact({"time", "run"}, "time, run⟦time⟧");
  check_exact({"👨"}, "👨‍👩‍👧 ⟦👨⟧");
  check_refused(Reason::NotFound, {"cat"}, "concatenate");
}

TEST(Locator, RefusesATieUnlessOnePlaceIsClearlyNearest) {
  const std::string gap(200, '.');
  check_refused(Reason::SeveralPlaces, {"the end"}, "⟦the end⟧ of ⟦the\nend⟧");
  check_refused(Reason::SeveralPlaces, {"});"}, "⟦});⟧\n⟦} );⟧");
  check_refused(Reason::SeveralPlaces, {.quote = "end", .near = 90}, "⟦end⟧" + gap + "⟦end⟧");
  check_exact({.quote = "end", .near = 190}, "end" + gap + "⟦end⟧");
}

TEST(Locator, TrustsOnlyALongQuoteWithoutItsContext) {
  check_refused(Reason::ContextDiffers, {"the server", "first restart ", " and wait"}, "Logs of ⟦the server⟧ rotate.");
  const std::string quote = "a sentence so long that it could hardly be there by chance alone, could it";
  check_exact({quote, "first restart ", " and wait"}, "Here is ⟦" + quote + "⟧?");
  EXPECT_LT(locate("Here is " + quote, {quote, "first restart "}).confidence, 0.7);
}

TEST(Locator, RefusesAnotherNumberOrANegation) {
  const auto check = [](Reason reason, const std::string& quoted, const std::string& present) {
    const std::string lead = "by default the connection to the server ";
    check_refused(reason, {lead + quoted, "Please note: ", ""}, "Please note: " + lead + present + " from now on.");
  };
  check(Reason::NumberDiffers, "waits 30 seconds", "waits 60 seconds");
  check(Reason::NumberDiffers, "waits 30 seconds", "waits 30 minutes");
  check(Reason::NumberDiffers, "waits 15 seconds", "waits 1.5 seconds");
  check(Reason::NumberDiffers, "retries three times", "retries four times");
  check(Reason::NumberDiffers, "waits 30", "waits 300");
  check(Reason::NumberDiffers, "waits 30", "waits 30.5");
  check(Reason::NumberDiffers, "gives 1 back", "gives -1 back");
  check(Reason::NumberDiffers, "takes 102 turns", "takes 10² turns");
  check(Reason::NegationDiffers, "is closed", "is never closed");
  check(Reason::NegationDiffers, "does close", "doesn’t close");
  check(Reason::NegationDiffers, "can", "can't");
  check(Reason::NegationDiffers, "is safe to use", "is unsafe to use");
  check(Reason::NegationDiffers, "is enabled here", "is disabled here");
  check(Reason::NegationDiffers, "must be closed", "may be closed");
  check(Reason::NegationDiffers, "is stopped early", "is started early");
  check(Reason::NegationDiffers, "denies access", "allows access");
  check(Reason::NegationDiffers, "is closing soon", "is opening soon");
  check(Reason::NegationDiffers, "uses the last port", "uses the first port");
  check(Reason::NegationDiffers, "if (open) ends", "if (!open) ends");
  check(Reason::NegationDiffers, "会自动关闭连接", "不会自动关闭连接");
}

TEST(Locator, ExplainsARefusalWithLines) {
  EXPECT_EQ(explain(locate("a b\n\na b\na b", {"a b"})), "the quote fits several places, on lines 1, 3 and 4");
  EXPECT_EQ(explain(locate("text", {" \u00A0\n"})), "the quote is empty");
  EXPECT_EQ(explain(locate("", {"anything at all"})), "the quote is not in the text");
}

TEST(Anchor, TakesJustEnoughContext) {
  const std::string same(50, '-');
  const Marked doc("one " + same + " word " + same + " two " + same + "⟦ word ⟧" + same);
  Anchor anchor = anchor_for(doc.text, doc.spans[0]);
  EXPECT_EQ(anchor.quote, "word");
  EXPECT_EQ(anchor.prefix.size(), 64);
  EXPECT_EQ(from_json_leniently<Anchor>(to_json(anchor)), anchor);
  anchor.near.reset();
  EXPECT_EQ(locate(doc.text, anchor).span.begin, doc.spans[0].begin + 1);
}

TEST(Anchor, IsCarriedThroughAChange) {
  const std::string text = "let it stand here";
  const ChangeSet change = *ChangeSet::from({{{0, 3}, "Please let"}, {{7, 12}, "be"}});
  EXPECT_EQ(carry({4, 12}, change).value().in(change.apply(text)), "it be");
  EXPECT_FALSE(carry({4, 12}, ChangeSet({{3, 12}, ""})));
  EXPECT_FALSE(carry({4, 12}, ChangeSet({{4, 12}, "other words"})));
}

}  // namespace
}  // namespace stet::anchor
