#include "api/ledger.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "api/intake.h"
#include "api/people.h"
#include "api/profiles.h"
#include "base/bytes.h"
#include "base/error.h"
#include "data/date.h"

namespace earmark::api {

Sighting::Sighting(const std::string& speaker, const Sample& sample, const Voice& voice, const Comparison& comparison,
                   const Answer& answer, double threshold, bool may_renew)
    : entry{std::time(nullptr),  speaker,   sample.id,         sample.date,   {}, answer.model,
            answer.false_accept, threshold, comparison.rarity, comparison.llr} {
  if (!answer.voice_llr) return;
  match = {speaker, sample.date.empty() ? today() : sample.date, sha256(voice.evidence.to_bytes()), comparison.llr,
           comparison.rarity};
  if (!may_renew || !is_fit_to_renew(comparison, voice.evidence.conditions)) return;
  renewal = Recording{.speaker = speaker, .source = sample.id, .date = match->date, .renewal = true};
  speech = add_voice(voice, *renewal);
}

bool Ledger::note(const Sighting& sighting) {
  if (settings_.keep_history) {
    entries_.emplace_back(sighting.entry).way = way_;
    if (sighting.match) matches_.push_back(*sighting.match);
  }
  if (!sighting.renewal) return false;
  OpenStore store = open_store(settings_);
  const Transaction writing = store.transaction(Transaction::Kind::write);
  const std::vector<Recording> own = store.recordings_of(sighting.match->speaker);
  // They may have been forgotten meanwhile, or the recording may be enrolled already, as anyone's.
  if (own.empty() || !has_room_for_renewal(dated_speech(own), year_of(sighting.match->date)) ||
      !store.recordings_with(sighting.renewal->digest).empty())
    return false;
  const bool keeps_audio = std::ranges::any_of(own, &Recording::has_speech);
  const bool added =
      Intake(store, model_, false).add(*sighting.renewal, keeps_audio ? sighting.speech : std::nullopt).has_value();
  writing.commit();
  return added;
}

void Ledger::close() {
  if (entries_.empty() || access(settings_.store_path().c_str(), W_OK) != 0) return;
  try {
    OpenStore store = open_store(settings_);
    const Transaction writing = store.transaction(Transaction::Kind::write);
    for (const Match& match : matches_) store.add_match(match, model_.fingerprint());
    for (const LogEntry& entry : entries_) Log(store).add(entry);
    writing.commit();
  } catch (const Error& error) {
    settings_.notice(fmt::format("the match was not added to the log: {}", error.what()));
  }
}

}  // namespace earmark::api
