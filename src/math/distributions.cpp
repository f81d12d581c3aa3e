#include "math/distributions.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>

namespace earmark {
namespace {

namespace policies = boost::math::policies;
constexpr policies::policy<policies::promote_double<false>, policies::overflow_error<policies::ignore_error>,
                           policies::evaluation_error<policies::ignore_error>,
                           policies::domain_error<policies::ignore_error>>
    kPolicy;

}  // namespace

double chi_square_tail(double x, double df) { return x > 0 ? boost::math::gamma_q(df / 2, x / 2, kPolicy) : 1; }

double f_tail(double x, double df_between, double df_within) {
  if (x <= 0) return 1;
  return boost::math::ibeta(df_within / 2, df_between / 2, df_within / (df_within + df_between * x), kPolicy);
}

double t_tail(double x, double df) {
  const double beyond = f_tail(x * x, 1, df) / 2;
  return x > 0 ? beyond : 1 - beyond;
}

double beta_quantile(double a, double b, double probability) {
  return boost::math::ibeta_inv(a, b, probability, kPolicy);
}

size_t draw_clustered_count(size_t trials, double independent, double rate, std::mt19937_64& engine) {
  const auto count = static_cast<double>(trials);
  if (independent < count && rate > 0 && rate < 1) {
    // A beta-binomial with the variance of that many independent trials.
    const double strength = std::max(1e-2, count * (independent - 1) / (count - independent));
    const double for_it = boost::random::gamma_distribution<double>(rate * strength)(engine);
    const double against = boost::random::gamma_distribution<double>((1 - rate) * strength)(engine);
    if (for_it + against > 0) rate = for_it / (for_it + against);
  }
  return static_cast<size_t>(boost::random::binomial_distribution<int64_t>(static_cast<int64_t>(trials), rate)(engine));
}

}  // namespace earmark
