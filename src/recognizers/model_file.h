#pragma once

#include <string>

#include "recognizers/model.h"

namespace earmark {

// The name of a model that ships, or else the path of a model file.
Model load_model(const std::string& name, int threads = 1);

std::string model_to_bytes(const Model& model);
Model model_from_bytes(std::string_view bytes, const std::string& name, int threads = 1);

// A shipped model's or an outside network's, and not a file's.
bool is_model_name(const std::string& name);

}  // namespace earmark
