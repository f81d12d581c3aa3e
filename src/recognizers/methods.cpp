#include "recognizers/methods.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/bytes.h"
#include "base/error.h"

namespace earmark {

bool Method::reads(std::string_view setting) const {
  constexpr std::string_view kShared = " method augment norm cohort cohort_top norm_column clean_weight ";
  const std::string word = fmt::format(" {} ", setting);
  return kShared.contains(word) || settings.contains(word);
}

std::span<const Method> methods() {
  static const std::array table = {embedding_method(), spectrum_method(), vq_method(),          gmm_method(),
                                   jfa_method(),       ivector_method(),  supervector_method(), glds_method(),
                                   mllr_method(),      residual_method(), prosody_method()};
  return table;
}

const Method& find_method(std::string_view name) {
  const auto found = std::ranges::find(methods(), name, &Method::name);
  if (found == methods().end()) throw InputError("there is no method '{}'", name);
  return *found;
}

std::string fingerprint_of(std::string_view kind, const nlohmann::json& settings, std::span<const float> values) {
  // Raise it whenever a change to a front end moves its features: stores then ask to be re-embedded.
  constexpr int kRevision = 1;
  return fmt::format("{}/{}/{:.16}", kind, kRevision, sha256(settings.dump().append(bytes_of(values))));
}

}  // namespace earmark
