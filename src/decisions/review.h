#pragma once

#include <array>
#include <span>

// Which alerts most need a listener.
namespace earmark {

struct AlertStanding {
  double margin;      // of an alert's rarity over its threshold
  double difficulty;  // how much nearer strangers come to its person than to most
};

struct JudgedAlert {
  AlertStanding standing;
  bool same;
};

// The chance that an alert is true. With no verdicts it is even at the threshold; each verdict moves it.
class AlertOdds {
 public:
  explicit AlertOdds(std::span<const JudgedAlert> verdicts);

  // Whether it rests on enough verdicts to be shown.
  bool learned() const { return learned_; }
  double chance(const AlertStanding& alert) const;

  // Highest where the chance is even, and for difficult people.
  double priority(const AlertStanding& alert) const;

 private:
  std::array<float, 3> weights_;
  bool learned_;
};

}  // namespace earmark
