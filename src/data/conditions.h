#pragma once

#include <array>
#include <utility>

namespace earmark {

// What is known about speech apart from who spoke it. All of it is measured from the signal.
struct Conditions {
  float seconds = 0;       // of speech
  float bandwidth_hz = 0;  // up to which there is speech; 8,000 at most
  float bass_db = 0;       // below 250 Hz, against 325 to 1,000 Hz. Telephones cut it, some steeply
  float snr_db = 0;        // the mean over bands of the speech's height above the noise floor
  float pitch_hz = 0;      // the median

  float recordings = 1;

  // Those of a clean recording of an adult.
  static Conditions unmeasured(double seconds) { return {static_cast<float>(seconds), 8000, -4, 35, 150}; }

  // Takes in more speech: amounts add up, and the rest is averaged by duration.
  void merge(const Conditions& other) {
    const float share = other.seconds / (seconds + other.seconds);
    for (const auto field :
         {&Conditions::bandwidth_hz, &Conditions::bass_db, &Conditions::snr_db, &Conditions::pitch_hz}) {
      this->*field += share * (other.*field - this->*field);
    }
    seconds += other.seconds;
  }
};

// In the order that files keep them.
constexpr std::array<std::pair<const char*, float Conditions::*>, 6> kConditionFields = {{
    {"seconds", &Conditions::seconds},
    {"bandwidth_hz", &Conditions::bandwidth_hz},
    {"bass_db", &Conditions::bass_db},
    {"snr_db", &Conditions::snr_db},
    {"pitch_hz", &Conditions::pitch_hz},

    {"recordings", &Conditions::recordings},
}};

}  // namespace earmark
