#include "hearing/outside.h"

#include <re2/re2.h>

#include <bit>
#include <cmath>
#include <mutex>
#include <numbers>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/random.h"

namespace earmark {
namespace {

struct OutsideId {
  std::string name;
  size_t dimensions = 0;
  uint64_t signature = 0;

  static std::optional<OutsideId> parse(std::string_view text) {
    static const RE2 form(R"(outside:([\w.-]{1,64}):([1-9]\d{0,4}):([0-9a-f]{16}))");
    OutsideId id;
    if (!RE2::FullMatch({text.data(), text.size()}, form, &id.name, &id.dimensions, RE2::Hex(&id.signature))) return {};
    return id;
  }

  // Each bit that differs stands for about three degrees between the two vectors.
  bool is_like(const OutsideId& other) const {
    return name == other.name && dimensions == other.dimensions && std::popcount(signature ^ other.signature) <= 2;
  }
};

// A buzz that glides and swells, over faint noise. Files hold signatures of it, so it never changes.
Sound probe_sound() {
  Random random(1);
  Sound sound(samples_in(3));
  for (size_t i = 0; i < sound.size(); ++i) {
    const double time = seconds_of(i);
    const double phase = 2 * std::numbers::pi * (110 * time + 15 * time * time);
    double sum = 0;
    for (int harmonic = 1; harmonic <= 24; ++harmonic)
      sum += std::sin(harmonic * phase) * (1.2 + std::sin(harmonic + 9 * time)) / harmonic;
    sound[i] = static_cast<float>(0.04 * sum * (1.1 + std::sin(20 * time)) + 0.002 * random.normal());
  }
  return sound;
}

// The side of each of 64 fixed planes that the vector lies on.
uint64_t signature_of(std::span<const float> vector) {
  Random random(2);
  uint64_t bits = 0;
  for (int plane = 0; plane < 64; ++plane) {
    double side = 0;
    for (const float value : vector) side += random.uniform(-1, 1) * value;
    bits = bits << 1 | (side > 0 ? 1 : 0);
  }
  return bits;
}

void require_direction(std::span<const float> vector, const std::string& name) {
  if (!all_finite(vector) || dot(vector, vector) == 0)
    throw ModelError("{}: its embedding is empty, all zeros or not finite", name);
}

struct OutsideNetworks {
  std::mutex mutex;
  std::vector<std::pair<OutsideId, std::weak_ptr<const OutsideNetwork>>> newest_first;

  static OutsideNetworks& living() {
    static OutsideNetworks only;
    return only;
  }
};

class OutsideEmbedder : public Embedder {
 public:
  explicit OutsideEmbedder(OutsideId id) : Embedder(Pooling::direction, id.dimensions), id_(std::move(id)) {}

  std::vector<float> embed(SoundView speech, const Conditions& /*conditions*/) const override {
    std::vector<float> vector = (*find())(speech);
    if (vector.size() != width())
      throw ModelError("{}: it gave {} values, and at first {}", id_.name, vector.size(), width());
    require_direction(vector, id_.name);
    return vector;
  }

  void load(int /*threads*/) const override { find(); }

 private:
  std::shared_ptr<const OutsideNetwork> find() const {
    OutsideNetworks& all = OutsideNetworks::living();
    const std::scoped_lock lock(all.mutex);
    bool namesake = false;
    for (const auto& [id, network] : all.newest_first) {
      if (auto found = id.is_like(id_) ? network.lock() : nullptr) return found;
      namesake = namesake || (id.name == id_.name && !network.expired());
    }
    if (namesake) {
      throw ModelError(
          "{}: the model was made with a function of this name that gave other embeddings; use that "
          "one, or calibrate this one and re-embed the store",
          id_.name);
    }
    throw ModelError(
        "this model hears through the Python function '{0}'; give it as "
        "earmark.Recognizer(function, name='{0}')",
        id_.name);
  }

  OutsideId id_;
};

}  // namespace

std::shared_ptr<OutsideNetwork> OutsideNetwork::make(const std::string& name, Function function) {
  const auto probe = [&, sound = probe_sound()] {
    const std::vector<float> vector = function(sound);
    require_direction(vector, name);
    return fmt::format("outside:{}:{}:{:016x}", name, vector.size(), signature_of(vector));
  };
  auto network = std::make_shared<OutsideNetwork>();
  network->id_ = probe();
  const auto id = OutsideId::parse(network->id_);
  if (!id) {
    throw ModelError(
        "'{}': a recognizer's name has 1 to 64 letters, digits, points, hyphens or underscores, and its "
        "embedding under 100,000 values",
        name);
  }
  if (const auto again = OutsideId::parse(probe()); !again || !again->is_like(*id))
    throw ModelError("{}: it gave two embeddings for one sound; turn off its dither or dropout", name);
  network->function_ = std::move(function);
  OutsideNetworks& all = OutsideNetworks::living();
  const std::scoped_lock lock(all.mutex);
  std::erase_if(all.newest_first, [](const auto& entry) { return entry.second.expired(); });
  all.newest_first.emplace(all.newest_first.begin(), *id, network);
  return network;
}

bool is_outside_network(std::string_view id) { return id.starts_with("outside:") && OutsideId::parse(id).has_value(); }

std::unique_ptr<Embedder> outside_embedder(const std::string& id) {
  return std::make_unique<OutsideEmbedder>(OutsideId::parse(id).value());
}

}  // namespace earmark
