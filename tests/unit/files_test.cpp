#include <rapidcheck.h>

#include "base/container.h"
#include "neural/embedded.h"
#include "neural/pickle.h"
#include "recognizers/model_file.h"
#include "recognizers/shipped.h"
#include "support.h"

namespace earmark {
namespace {

using namespace std::string_literals;

TEST(Container, TellsItsFaultsApart) {
  const std::string bytes = Container{{{"a", 1}}, {{"x", "\n\0y"s}, {"z", "w"}}}.to_bytes("model", 2);
  const auto read = [](const std::string& file, int version = 2) {
    return Container::from_bytes(file, "model", version, "f");
  };
  EXPECT_EQ(read(bytes, 3).blobs.at("x"), "\n\0y"s);
  EXPECT_EQ(read(bytes).blobs.at("z"), "w");
  EXPECT_THAT([&] { read(bytes, 1); }, ThrowsWith("update Earmark"));
  EXPECT_THAT([&] { read("RIFF"); }, ThrowsWith("not an Earmark model"));
  for (size_t size = 14; size < bytes.size(); ++size)
    EXPECT_THAT([&] { read(bytes.substr(0, size)); }, ThrowsWith("unfinished"));
  std::string flipped = bytes;
  flipped[20] ^= 1;
  EXPECT_THAT([&] { read(flipped); }, ThrowsWith("damaged"));
}

TEST(ModelFile, RoundTrips) {
  for (const ShippedModel& shipped : shipped_models()) {
    EXPECT_TRUE(model_to_bytes(load_model(std::string(shipped.name))) == shipped.bytes()) << shipped.name;
  }
}

TEST(ModelFile, OfDownloadedWeightsShipsNoVectors) {
  EXPECT_TRUE(Container::from_bytes(find_shipped("campplus")->bytes(), "model", 1, "").blobs.empty());
}

TEST(ModelFile, ForAnotherFrontEndIsRefused) {
  Container file = Container::from_bytes(find_shipped("builtin")->bytes(), "model", 1, "");
  Container other = file;
  other.header["systems"][0]["fingerprint"] = "builtin/0/embedded";
  EXPECT_THAT([&] { model_from_bytes(other.to_bytes("model", 1), "f"); }, ThrowsWith("calibrate again"));
  file.blobs["cohort"].resize(1000);
  EXPECT_THAT([&] { model_from_bytes(file.to_bytes("model", 1), "f"); }, ThrowsWith("do not fit"));
}

TEST(Pickle, KeepsACallAsData) {
  const Folder folder;
  const std::string command = "touch " + (folder.path() / "ran").string();
  const std::string pickle =
      "\x80\x02"
      "cos\nsystem\nX"s +
      static_cast<char>(command.size()) + "\0\0\0"s + command + "\x85R.";
  std::string_view rest = pickle;
  EXPECT_THAT([&] { read_pickled_tensors(rest, ""); }, ThrowsWith("damaged"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "ran"));
}

TEST(Weights, AnyBytesAreReadOrRefused) {
  EXPECT_TRUE(rc::check([] {
    const auto bytes = *rc::gen::container<std::string>(rc::gen::elementOf("(KX)}]tuasRQqhb.\x85\x86\0\1"s));
    RC_ASSERT_THROWS_AS(Weights::from_checkpoint("}.}.}." + bytes)["x"], ModelError);
    RC_ASSERT_THROWS_AS(Weights::from_checkpoint("PK" + bytes), ModelError);
    RC_ASSERT_THROWS_AS(Weights::from_safetensors(bytes)["x"], ModelError);
  }));
}

TEST(Weights, CutShortAreRefused) {
  const std::string file = silero_weights().to_safetensors();
  EXPECT_EQ(Weights::from_safetensors(file)["conv1.weight"].shape, (std::vector<size_t>{128, 129, 3}));
  EXPECT_THAT([&] { Weights::from_safetensors(std::string_view(file).substr(0, file.size() - 4)); },
              ThrowsWith("cut short"));
}

TEST(OutputFile, LeavesTheOldContentsUntilCommitted) {
  const Folder folder;
  const Path path = folder.write("out", "old");
  std::filesystem::permissions(path, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  OutputFile(path).write("abandoned");
  EXPECT_EQ(MappedFile(path).bytes(), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  OutputFile file(path);
  file.write("new");
  file.commit();
  EXPECT_EQ(MappedFile(path).bytes(), "new");
  EXPECT_EQ(std::filesystem::status(path).permissions() & std::filesystem::perms::others_read,
            std::filesystem::perms::none);
}

}  // namespace
}  // namespace earmark
