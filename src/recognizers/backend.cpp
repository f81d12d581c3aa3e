#include "recognizers/backend.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "math/factorizations.h"
#include "models/plda.h"

namespace earmark {
namespace {

constexpr size_t kLongestWithCovariance = 2048;

// Each speaker's first row, then each one's second, and so on.
Matrix varied_rows(const Matrix& vectors, std::span<const uint32_t> speakers, size_t count) {
  std::map<uint32_t, size_t> seen;
  std::vector<std::pair<size_t, size_t>> rounds;
  rounds.reserve(vectors.rows());
  for (size_t i = 0; i < vectors.rows(); ++i) rounds.emplace_back(seen[speakers[i]]++, i);
  std::ranges::sort(rounds);
  Matrix chosen;
  for (size_t n = 0; n < std::min(count, rounds.size()); ++n) chosen.append(vectors.row(rounds[n].second));
  return chosen;
}

void save_step(const Projection& step, const std::string& name, Archive& archive) {
  archive.put(name + ".mean", step.mean);
  archive.put(name + ".factors", step.factors);
  archive.put(name + ".nuisance", step.nuisance,
              step.nuisance.columns() > kLongestWithCovariance ? Archive::Grain::coarse : Archive::Grain::fine);
  archive.put(name + ".axes", step.axes);
}

// Leaves in `dimensions` how many come out.
Projection load_step(const Archive& archive, const std::string& name, size_t& dimensions) {
  Projection step{archive.values(name + ".mean"), archive.values(name + ".factors"),
                  archive.matrix(name + ".nuisance", dimensions), archive.matrix(name + ".axes", dimensions)};
  require_whole((step.mean.empty() || step.mean.size() == dimensions) &&
                (step.factors.empty() || step.factors.size() == dimensions));
  if (step.axes.rows() > 0) dimensions = step.axes.rows();
  return step;
}

}  // namespace

Backend Backend::fit(Matrix vectors, std::span<const uint32_t> speakers, const BackendPlan& plan, int threads) {
  if (vectors.columns() > kLongestWithCovariance && (plan.lda > 0 || plan.wccn || plan.compare == Comparer::plda)) {
    throw InputError("LDA, WCCN and PLDA take up to {} dimensions, and these vectors have {}; use --nap",
                     kLongestWithCovariance, vectors.columns());
  }
  Backend backend;
  const auto add = [&](Projection step) { backend.steps.emplace_back(std::move(step)).apply(vectors, threads); };
  const auto scatter = [&] { return Scatter(vectors, speakers); };
  if (plan.scaling == Scaling::reliability) add(reliability_weights(scatter()));
  if (plan.scaling != Scaling::none)
    add(plan.scaling == Scaling::standard ? standardizing(vectors) : centering(vectors));
  if (plan.scaling == Scaling::none) add({});
  if (plan.nap > 0) add(nuisance_projection(scatter(), plan.nap, plan.nap_softness, threads));
  if (plan.lda > 0) add(discriminant_axes(scatter(), plan.lda, plan.ridge));
  if (plan.wccn) add(within_class_whitening(scatter(), plan.ridge));
  backend.dimensions = vectors.columns();
  if (plan.compare == Comparer::svm) backend.svm_background = varied_rows(vectors, speakers, plan.svm_background);
  if (plan.compare == Comparer::plda) {
    const Scatter spread = scatter();
    PldaCovariances plda = PldaCovariances::fit(spread);
    add_ridge(plda.between, plan.ridge);
    add_ridge(plda.within, plan.ridge);
    Eigenvectors axes = joint_eigenvectors(plda.between, plda.within);
    backend.plda_axes = {.mean = spread.mean, .axes = std::move(axes.rows), .unit_length = false};
    backend.plda_between = std::move(axes.values);
  }
  return backend;
}

void Backend::save(Archive& archive) const {
  archive.header["steps"] = steps.size();
  for (size_t i = 0; i < steps.size(); ++i) save_step(steps[i], fmt::format("step{}", i), archive);
  save_step(plda_axes, "plda", archive);
  archive.put("plda.between", plda_between);
  archive.put("svm", svm_background, Archive::Grain::coarse);
}

Backend Backend::load(const Archive& archive, size_t dimensions) {
  constexpr size_t kMostSteps = 8;
  Backend backend{{}, dimensions};
  const size_t steps = archive.header.value("steps", size_t{0});
  require_whole(steps <= kMostSteps);
  for (size_t i = 0; i < steps; ++i)
    backend.steps.push_back(load_step(archive, fmt::format("step{}", i), backend.dimensions));
  size_t on_axes = backend.dimensions;
  backend.plda_axes = load_step(archive, "plda", on_axes);
  backend.plda_axes.unit_length = false;
  backend.plda_between = archive.values("plda.between");
  require_whole(on_axes == backend.dimensions &&
                (backend.plda_between.empty() || backend.plda_between.size() == on_axes));
  backend.svm_background = archive.matrix("svm", backend.dimensions);
  return backend;
}

}  // namespace earmark
