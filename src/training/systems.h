#pragma once

#include "recognizers/system.h"
#include "recognizers/training_set.h"

namespace earmark {

// With its cohort, if the recipe has a norm.
System train_system(const TrainingSet& set, const SystemRecipe& recipe);

// `system` under the norm of `recipe`, with a cohort that holds as many of the set's speakers as it can.
System with_cohort_from(const TrainingSet& set, const System& system, const SystemRecipe& recipe);

}  // namespace earmark
