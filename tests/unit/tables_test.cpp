#include <rapidcheck.h>

#include "base/text.h"
#include "data/date.h"
#include "data/manifest.h"
#include "data/table.h"
#include "data/trial_plan.h"
#include "support.h"

namespace earmark {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using namespace std::string_literals;

std::vector<Sample> manifest_of(std::string_view text, const std::vector<std::string>& where = {}) {
  const Folder folder;
  return read_manifest(folder.write("m.tsv", text), where);
}

TEST(Manifest, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "path\tspeaker\tstart\na b.wav\tZo\u00eb\t1.5\n",
           "\ufeffPath,Speaker,Start\r\na b.wav,Zo\u00eb,1.5\r\n",
           "sep=;\rpath;speaker;start;;\r;;;;\ra b.wav;Zoe\u0308;1,5;;",
           "Speaker list, by path\n\n start , \"speaker\",path \n\"1,5\", Zo\u00eb\u00a0,\"a b.wav\"\n\n",
           "path   speaker start\n\"a b.wav\"  Zo\u00eb \t1.5\n",
           "path,speaker,start,text\npath,speaker,start,text\na b.wav,Zo\u00eb,1.5,\"one, \"\"two\"\"\nthree\"\n",
           "text\tpath\tspeaker\tstart\n\"Halt, he said\ta b.wav\tZo\u00eb\t1.5\n",
       }) {
    const std::vector<Sample> samples = manifest_of(text);
    ASSERT_EQ(samples.size(), 1) << text;
    EXPECT_EQ(samples[0].id, "a b.wav") << text;
    EXPECT_EQ(samples[0].speaker, "Zo\u00eb") << text;
    EXPECT_EQ(samples[0].span.start, 1.5) << text;
  }
}

TEST(Manifest, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"file\tspeaker\na.wav\tx\n", "no column 'path'"},
      {"a.wav\tx\n", "no header"},
      {"path\n", "no recordings"},
      {"path,speaker\na,b.wav,x\n", "line 2: it has 3 cells"},
      {"path,speaker\n\"a.wav,x\nb.wav,y\n", "opens on line 2"},
      {"path,path\na,b\n", "two columns"},
      {"path,channel\na.wav,0\n", "numbered from 1"},
      {"path,start\na.wav,soon\n", "'soon' is not a number"},
      {"path,start,end\na.wav,3,2\n", "cannot start at 3"},
      {"path,speaker\na.wav,Ann\nb.wav,ann\n", "letter case"},
      {"path,speaker\na.wav,Zo\xeb\n", "line 2: this is not UTF-8"},
      {"p\0a\0t\0h\0\n\0"s, "not UTF-8"},
  };
  for (const auto& entry : cases) EXPECT_THAT([&] { manifest_of(entry.first); }, ThrowsWith(entry.second));
}

TEST(Manifest, WhereTakesAnyValueOfAColumnAndEveryColumn) {
  const char* text = "path,sex,split\na,f,eval\nb,m,Eval\nc,f,test\nd,f,other\n";
  EXPECT_EQ(manifest_of(text, {"split=eval"}).size(), 2);
  EXPECT_EQ(manifest_of(text, {"split=eval", "Split = test", "sex=f"}).size(), 2);
  EXPECT_THAT([&] { manifest_of(text, {"room=1"}); }, ThrowsWith("no column 'room'"));
  EXPECT_THAT([&] { manifest_of(text, {"sex=x"}); }, ThrowsWith("--where"));
}

TEST(Manifest, PartsOfOneFileGetTheirOwnIds) {
  const std::vector<Sample> samples = manifest_of("path,channel,start,end\na,1,,\na,2,,\nb,,0,4\nb,,4,9.5\nc,1,2,3\n");
  std::vector<std::string> ids(samples.size());
  std::ranges::transform(samples, ids.begin(), &Sample::id);
  EXPECT_THAT(ids, ElementsAre("a#1", "a#2", "b@0-4", "b@4-9.5", "c"));
}

TEST(Manifest, AFolderHasSpeakersAndSessions) {
  const Folder folder;
  for (const char* name : {"b/day1/x.wav", "a/y.FLAC", "a/notes.txt", "a/._y.FLAC", ".git/z.wav"})
    folder.write(name, "");
  const std::vector<Sample> samples = read_manifest(folder.path());
  ASSERT_EQ(samples.size(), 2);
  EXPECT_EQ(samples[0].speaker, "a");
  EXPECT_EQ(samples[1].id, "b/day1/x.wav");
  EXPECT_EQ(samples[1].session, "b/day1");
}

TEST(Manifest, AKaldiDirectoryHasSegmentsAndRunsNoCommand) {
  const Folder folder;
  folder.write("wav.scp", "r1 /calls/first call.wav\n");
  folder.write("segments", "u1 r1 0.5 2\nu2 r1 2 -1\n");
  folder.write("utt2spk", "u1 ann\nu2 bo\n");
  const std::vector<Sample> samples = read_manifest(folder.path());
  ASSERT_EQ(samples.size(), 2);
  EXPECT_EQ(samples[0].path, "/calls/first call.wav");
  EXPECT_EQ(samples[0].span, (Span{0.5, 2}));
  EXPECT_EQ(samples[1].span, Span{2});
  EXPECT_EQ(samples[1].speaker, "bo");
  folder.write("wav.scp", "r1 sox a.sph -t wav - |\n");
  EXPECT_THAT([&] { read_manifest(folder.path()); }, ThrowsWith("runs none"));
}

TEST(Trials, ComeAsATableOrAKaldiOrVoxCelebList) {
  const std::vector<Sample> samples = manifest_of("path\na\nb\nc\n");
  const Folder folder;
  for (const char* text : {"Test,Enroll,Label\nc,b,nontarget\n", "b c nontarget\n", "0 b c\n"}) {
    const TrialList list = read_trials(folder.write("t", text), samples, {});
    EXPECT_THAT(list.trials, ElementsAre(FieldsAre(0, 2, Label::nontarget))) << text;
    EXPECT_THAT(list.enrollments, ElementsAre(FieldsAre("b", ElementsAre(1)))) << text;
  }
  EXPECT_THAT([&] { read_trials(folder.write("t", "a b\na z\n"), samples, {}); },
              ThrowsWith("line 2: 'z' is not in the manifest"));
  EXPECT_THAT(read_enrollments(folder.write("e", "model\tpath\nm\ta\nm\tc\nm\ta\n"), samples),
              ElementsAre(FieldsAre("m", ElementsAre(0, 2))));
}

TEST(Trials, AllPairsLeaveOutThoseFromOneSession) {
  const std::vector<Sample> samples = manifest_of("path,speaker,session\na,x,1\nb,x,1\nc,x,2\nd,y,3\n");
  const auto pair = [](uint32_t a, uint32_t b) { return FieldsAre(a, b, Label::unknown); };
  EXPECT_THAT(TrialPlan(samples, {}).part(0), ElementsAre(pair(0, 2), pair(0, 3), pair(1, 2), pair(1, 3), pair(2, 3)));
  EXPECT_EQ(TrialPlan(samples, {.same_session = true}).part(0).size(), 6);
  const std::vector<Sample> one_each = manifest_of("path,speaker,session\na,x,1\nb,x,1\nd,y,3\n");
  EXPECT_THAT([&] { TrialPlan(one_each, {}); }, ThrowsWith("--same-session"));
}

TEST(Table, AnyCellIsReadBackAndIsNoFormula) {
  const Folder folder;
  EXPECT_TRUE(rc::check([&] {
    const auto raw = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab =+-@'\"\t,;#")));
    const std::string text(trimmed(raw));
    const std::string cell = table_cell(text);
    RC_ASSERT(cell.find_first_of("=+-@") != (cell.starts_with('"') ? 1U : 0U));
    TableReader table(folder.write("t", "x\ty\n" + cell + "\tend\n"), {"x", "y"});
    RC_ASSERT(table.next());
    RC_ASSERT(std::string(table[0]) == text);
    RC_ASSERT(std::string(table[1]) == "end");
  }));
}

TEST(Table, LinesSurviveTheEdgesOfItsBuffer) {
  const Folder folder;
  std::string text = "n\r\n";
  for (int i = 0; i < 200'000; ++i) text += std::to_string(i) + "\r\n";
  TableReader table(folder.write("t", text), {"n"});
  int count = 0;
  while (table.next()) ASSERT_EQ(table.number(0), count++);
  EXPECT_EQ(count, 200'000);
  EXPECT_THAT([&] { table.fail("x"); }, ThrowsWith("line 200001"));
  EXPECT_THAT([&] { TableReader(folder.write("t", std::string(LineReader::kLongestLine * 2, 'x')), {"n"}); },
              ThrowsWith("16 MB"));
}

TEST(Date, TakesWhatCanBeReadOnlyOneWay) {
  EXPECT_EQ(iso_date("1987"), "1987");
  EXPECT_EQ(iso_date("4/1987"), "1987-04");
  for (const char* text : {"1987-04-23", "1987/4/23", "19870423", "23.04.1987", "4/23/1987", "23 April 1987",
                           "Apr 23rd, 1987", "1987-04-23T10:30:00Z"}) {
    EXPECT_EQ(iso_date(text), "1987-04-23") << text;
  }
  EXPECT_THAT([] { iso_date("03/04/2020"); }, ThrowsWith("day first or month first"));
  for (const char* text : {"2021-02-29", "2020-13", "yesterday", "23/04/87", "43924", "2020-04-03-01"}) {
    EXPECT_THAT([&] { iso_date(text); }, ThrowsWith("not a date")) << text;
  }
}

}  // namespace
}  // namespace earmark
