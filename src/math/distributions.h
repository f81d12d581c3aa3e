#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace earmark {

// The chance of a greater value.
double chi_square_tail(double x, double df);
double f_tail(double x, double df_between, double df_within);
double t_tail(double x, double df);

double beta_quantile(double a, double b, double probability);

// Successes in `trials` that are only worth `independent` independent ones. The same with every standard library.
size_t draw_clustered_count(size_t trials, double independent, double rate, std::mt19937_64& engine);

}  // namespace earmark
