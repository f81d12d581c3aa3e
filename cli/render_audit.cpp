#include "base/text.h"
#include "render.h"
#include "terminal.h"

namespace earmark::cli {
namespace {

void render_decisions(std::string_view who, const DecisionShares& shares) {
  say("  {:<14} match {:6.2f}%   no match {:6.2f}%   cannot tell {:6.2f}%", who, 100 * shares[0], 100 * shares[1],
      100 * shares[2]);
}

}  // namespace

void render(const Audit& result) {
  const Detection& found = result.detection;
  say("Equal error rate {:.2f}%, on {} same-speaker and {} different-speaker trials (column {}).",
      100 * found.eer_interpolated, with_commas(found.targets), with_commas(found.nontargets), result.column);
  say("  {:<14} {:.2f}% at {:.4g}; {:.2f}% on the convex hull", "EER", 100 * found.eer_interpolated,
      found.eer_threshold, 100 * found.eer_rocch);
  say("  {:<14} {:.4f} at a prior of 0.01, {:.4f} at 0.05, {:.4f} at SRE08's costs", "minDCF", found.min_dcf[1],
      found.min_dcf[2], found.min_dcf[0]);
  say("  {:<14} {:.4f} bits; {:.4f} at best", "Cllr", found.cllr, found.min_cllr);
  if (result.target_decisions) render_decisions("Same speaker", *result.target_decisions);
  if (result.nontarget_decisions) render_decisions("Strangers", *result.nontarget_decisions);
  if (result.unscored_targets + result.unscored_nontargets > 0) {
    say("  Left out for having no score: {} same-speaker and {} different-speaker trials.",
        with_commas(result.unscored_targets), with_commas(result.unscored_nontargets));
  }
  if (result.unlabeled > 0) say("  Left out for having no label: {} trials.", with_commas(result.unlabeled));
}

}  // namespace earmark::cli
