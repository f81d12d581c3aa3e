#include "text/text.h"

#include <rapidcheck.h>

#include "support.h"
#include "text/text_file.h"
#include "text/tokens.h"

namespace earmark {
namespace {

using testing::HasSubstr;

Text text_of(std::string_view raw) {
  Text text;
  text.add_lines(raw);
  return text;
}

std::string spelled(const Text& text, Tokens tokens, const KeyList* keys = nullptr, Cues cues = Cues::words) {
  const Stream stream = tokenize(text, tokens, keys, cues);
  return stream.spell(0, stream.size());
}

std::vector<Wording> read(const std::string& name, std::string_view content, Span span = {}) {
  const Folder folder;
  return read_words({.id = name, .path = folder.write(name, content), .span = span, .is_text = true});
}

TEST(Tokens, OfProseKeepCaseAndPunctuationButNotTypography) {
  const Text curly = text_of("\ufeff\u201cIt\u2019s a well-\r\nknown \ufb01b\u2014_isn\u2019t_ it\u2026?\u201d");
  EXPECT_EQ(spelled(curly, Tokens::prose), "\" It's a well - known fib -- isn't it . . . ? \"");
  EXPECT_EQ(spelled(text_of("'It's a well-known fib--isn't it...?'"), Tokens::prose), spelled(curly, Tokens::prose));
  EXPECT_EQ(curly.length(), 7);
}

TEST(Tokens, ComeFromAnyScript) {
  EXPECT_EQ(spelled(text_of("Мы пишем, καὶ ΛΟΓΟΣ"), Tokens::words), "<s> мы пишем καὶ λογοσ </s>\n");
  EXPECT_EQ(spelled(text_of("学而\n时习之，"), Tokens::prose), "学 而 时 习 之 ,");
  EXPECT_EQ(text_of("学而\n时习之").unwrapped(), "学而时习之");
  EXPECT_EQ(text_of("नमस्ते दुनिया").length(), 2);
}

TEST(Tokens, OfSpeechLoseARecognizersPunctuationAndKeepItsMarks) {
  const Text text = text_of("Well, th- the [noise] the END.\n\nUh-huh!");
  EXPECT_EQ(spelled(text, Tokens::words), "<s> well th- the [noise] the end </s>\n<s> uh-huh </s>\n");
  EXPECT_EQ(spelled(text, Tokens::letters), "well th the noise the end uh huh ");
  EXPECT_THAT(spelled(text, Tokens::lines), HasSubstr("<breaks off> <restarts> <repeats two words back>"));
}

TEST(KeyLists, GiveSymbolsAndGaps) {
  const KeyList paper(built_in_key_list("paper"));
  EXPECT_EQ(spelled(text_of("The cat was chased slowly, and one two three four five six ran. We\nwould"), Tokens::keys,
                    &paper),
            "<short> <passive> <ly> <comma> <logical> <long> <period> <short> <modal>");
  EXPECT_THAT([] { KeyList("# a comment\nfine a\nbroken (a"); }, ThrowsWith("line 3"));
  EXPECT_THAT([] { KeyList("empty a*"); }, ThrowsWith("matches the empty text"));
  EXPECT_THAT([] { KeyList("\n"); }, ThrowsWith("no keys"));
}

TEST(Transcripts, OfACtmHavePausesPaceAndChannels) {
  const std::string ctm = ";; x\nc A 0.9 0.8 so\nc A 0 0.2 well\nc B 1 0.2 yes\nc A 4 0.05 right 0.9\n";
  const std::vector<Wording> sides = read("c.ctm", ctm);
  ASSERT_EQ(sides.size(), 2);
  EXPECT_EQ(sides[1].channel, 2);
  const KeyList speech(built_in_key_list("speech"));
  EXPECT_EQ(spelled(sides[0].text, Tokens::pauses), "<s> well <long-pause> so </s>\n<s> right </s>\n");
  EXPECT_EQ(spelled(sides[0].text, Tokens::keys, &speech, Cues::times),
            "<opener> <long-pause> <opener> <slow> <end> <yeah> <fast> <end>");
  EXPECT_EQ(read("c.ctm", ctm, {3, 9}).front().text.spelling(), "right");
  EXPECT_THAT([&] { read("c.ctm", ctm + "c A soon 1 no\n"); }, ThrowsWith("line 6"));
  EXPECT_THAT([&] { read("x.ctm", ctm + "d A 0 1 no\n"); }, ThrowsWith("2 recordings"));
}

TEST(Transcripts, AreTheSameInEveryFormat) {
  const std::string whisper = R"({"text": "x", "segments": [
    {"words": [{"word": " Fish", "start": 0, "end": 1}, {"word": " & chips,"}]}, {"words": [{"word": "please", "start": 5, "end": 6}]}]})";
  for (const auto& [name, content] : std::vector<std::pair<std::string, std::string>>{
           {"a.txt", "Fish & chips,\rplease"},
           {"a.srt",
            "1\r\n00:00:00,000 --> 00:00:02,000\r\n<i>Fish</i> &\r\nchips,\r\n2\r\n00:00:05,000 --> "
            "00:00:06,000\r\nplease"},
           {"misnamed.txt",
            "\ufeffWEBVTT\n\nNOTE no\n\nid\n00:00.000 --> 00:02.000 align:start\n<v Ann>Fish &amp; chips,\n\n00:05.000 "
            "--> 00:06.000\nplease\n"},
           {"a.json", whisper}}) {
    EXPECT_EQ(read(name, content).front().text.spelling(), "Fish & chips,\nplease") << name;
  }
  EXPECT_EQ(read("a.json", whisper).front().text.times().size(), 4);
}

TEST(Transcripts, ThatCannotBeReadSayWhy) {
  EXPECT_THAT([] { read("a.txt", "caf\xe9"); }, ThrowsWith("encoding is not UTF-8"));
  EXPECT_THAT([] { read("a.txt", std::string_view("\xff\xfeh\0i\0", 6)); }, ThrowsWith("UTF-16"));
  EXPECT_THAT([] { read("a.txt", " ... "); }, ThrowsWith("no words"));
  EXPECT_THAT([] { read("a.json", "{\"a\": 1}"); }, ThrowsWith("Whisper"));
  EXPECT_THAT([] { read("a.srt", "no cue"); }, ThrowsWith("not subtitles"));
  EXPECT_THAT([] { read("a.vtt", "WEBVTT\n\n0:0.0 --> 0:1.0\n<v A>x <v B>y"); }, ThrowsWith("2 speakers"));
}

auto some_pieces() {
  return rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
      "the", "Cat", "don't", ",", ".", "--", "well-known", "\u2014", "\u201c", "é", "学", "7", "-", "<s>"));
}

TEST(Text, IsTheSameHoweverItIsWrapped) {
  const KeyList keys(built_in_key_list("punctuation"));
  EXPECT_TRUE(rc::check([&] {
    std::string flat;
    std::string wrapped;
    for (const std::string& piece : *some_pieces()) {
      flat += piece + ' ';
      wrapped += (piece == "well-known" && *rc::gen::arbitrary<bool>() ? "well-\nknown" : piece) +
                 *rc::gen::element<std::string>(" ", "\n", "\r\n\r\n  ", "\t");
    }
    RC_ASSERT(text_of(flat).length() == text_of(wrapped).length());
    for (const Tokens tokens : {Tokens::prose, Tokens::letters, Tokens::keys})
      RC_ASSERT(spelled(text_of(flat), tokens, &keys) == spelled(text_of(wrapped), tokens, &keys));
  }));
}

TEST(Text, KeepsItsTimesWhenCutAndStored) {
  EXPECT_TRUE(rc::check([] {
    Text text;
    for (const std::string& piece : *some_pieces())
      text.add_timed(piece, {static_cast<float>(text.times().size()), 1}, piece == ".");
    const Text cut = text.part(*rc::gen::inRange<size_t>(1, 30), *rc::gen::inRange(0, 101) / 100.0);
    RC_PRE(cut.length() > 0);
    const Text stored = Text::from_bytes(cut.to_bytes());
    RC_ASSERT(text.spelling().find(stored.spelling()) != std::string::npos);
    RC_ASSERT(stored.length() == cut.length());
    RC_ASSERT(with_marks(stored, Cues::times) == with_marks(cut, Cues::times));
  }));
}

}  // namespace
}  // namespace earmark
