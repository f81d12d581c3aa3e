#pragma once

#include <string>

#include "recognizers/model.h"

namespace earmark {

// A method's name gives the model that ships with it; anything else is the path of a model file.
Model load_model(const std::string& name);

std::string model_to_bytes(const Model& model);
Model model_from_bytes(std::string_view bytes, const std::string& name);

}  // namespace earmark
