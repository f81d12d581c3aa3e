#include "models/svm.h"

#include <libsvm/svm.h>

#include <cmath>
#include <mutex>
#include <utility>
#include <vector>

#include "base/handle.h"

namespace earmark {

namespace {

Handle<svm_model, svm_free_and_destroy_model> solve_quietly(const svm_problem& problem,
                                                            const svm_parameter& parameters) {
  static std::once_flag silenced;
  std::call_once(silenced, svm_set_print_string_function, +[](const char*) {});
  return Handle<svm_model, svm_free_and_destroy_model>(svm_train(&problem, &parameters));
}

}  // namespace

SvmBackground::SvmBackground(Matrix vectors, int threads)
    : vectors_(std::move(vectors)), kernel_(product(vectors_, Operand(vectors_).transposed(), threads)) {}

Matrix SvmBackground::hyperplanes(const Matrix& speakers) const {
  // Such a vector is the speaker's own recording.
  constexpr float kSameCosine = 0.98F;
  // One vector against many is nearly always separable, so the margin is all but hard. A looser stop would let the last
  // bits of the input move the score.
  constexpr svm_parameter kParameters{
      .svm_type = C_SVC, .kernel_type = PRECOMPUTED, .cache_size = 40, .eps = 1e-6, .C = 100};
  // LIBSVM's row i holds the number i + 1, and then the kernel. The speaker has the last row and column.
  const size_t count = vectors_.rows();
  const size_t width = count + 3;
  std::vector<svm_node> nodes((count + 1) * width, {.index = -1, .value = 0});
  for (size_t i = 0; i <= count; ++i) {
    nodes[i * width] = {0, static_cast<double>(i + 1)};
    for (size_t j = 0; j <= count; ++j)
      nodes[i * width + 1 + j] = {static_cast<int>(j + 1), i < count && j < count ? kernel_.row(i)[j] : 0};
  }
  svm_node* const own = &nodes[count * width];

  const Matrix cosines = row_products(speakers, vectors_);
  Matrix planes(speakers.rows(), speakers.columns() + 1);
  Matrix weights(speakers.rows(), count);
  for (size_t s = 0; s < speakers.rows(); ++s) {
    std::vector<svm_node*> rows = {own};
    own[1 + count].value = dot(speakers.row(s), speakers.row(s));
    for (size_t i = 0; i < count; ++i) {
      own[1 + i].value = nodes[i * width + 1 + count].value = cosines.row(s)[i];
      if (cosines.row(s)[i] < kSameCosine) rows.push_back(&nodes[i * width]);
    }
    if (rows.size() == 1) continue;
    std::vector<double> labels(rows.size(), -1);
    labels[0] = 1;
    const svm_problem problem{static_cast<int>(rows.size()), labels.data(), rows.data()};
    const auto model = solve_quietly(problem, kParameters);
    for (int v = 0; v < model->l; ++v) {
      const auto index = static_cast<size_t>(model->SV[v]->value) - 1;
      if (index == count) {
        add_scaled(planes.row(s).first(speakers.columns()), speakers.row(s), model->sv_coef[0][v]);
      } else {
        weights.row(s)[index] = static_cast<float>(model->sv_coef[0][v]);
      }
    }
    planes.row(s).back() = static_cast<float>(-model->rho[0]);
  }
  multiply(weights, vectors_, planes.values().data(), planes.columns(), 1);
  return planes;
}

double KernelMachine::operator()(std::span<const float> x) const {
  double sum = bias;
  for (size_t i = 0; i < weights.size(); ++i) {
    const double product = dot(vectors.row(i), x);
    sum += weights[i] * (degree == 1 ? product : std::pow(1 + product / static_cast<double>(x.size()), degree));
  }
  return sum;
}

KernelMachine train_svm(const Matrix& examples, const std::vector<bool>& of_first_kind, int degree, double cost) {
  const size_t width = examples.columns() + 1;
  std::vector<svm_node> nodes(examples.rows() * width, {.index = -1, .value = 0});
  std::vector<svm_node*> rows(examples.rows());
  std::vector<double> labels(examples.rows());
  for (size_t i = 0; i < examples.rows(); ++i) {
    rows[i] = &nodes[i * width];
    labels[i] = of_first_kind[i] ? 1 : -1;
    for (size_t j = 0; j < examples.columns(); ++j) rows[i][j] = {static_cast<int>(j + 1), examples.row(i)[j]};
  }
  const double gamma = 1 / static_cast<double>(examples.columns());
  const auto model = solve_quietly({static_cast<int>(rows.size()), labels.data(), rows.data()}, {.svm_type = C_SVC,
                                                                                                 .kernel_type = POLY,
                                                                                                 .degree = degree,
                                                                                                 .gamma = gamma,
                                                                                                 .coef0 = 1,
                                                                                                 .cache_size = 100,
                                                                                                 .eps = 1e-3,
                                                                                                 .C = cost,
                                                                                                 .shrinking = 1});
  // LIBSVM's decision is positive for whichever label it lists first. The weights sum to zero, so the 1 in a kernel of
  // degree 1 drops out.
  const double sign = model->label[0];
  KernelMachine machine{.degree = degree, .bias = static_cast<float>(-sign * model->rho[0])};
  for (int v = 0; v < model->l; ++v) {
    machine.vectors.append(examples.row(static_cast<size_t>(model->sv_indices[v] - 1)));
    machine.weights.push_back(static_cast<float>(sign * model->sv_coef[0][v] * (degree == 1 ? gamma : 1)));
  }
  return machine;
}

}  // namespace earmark
