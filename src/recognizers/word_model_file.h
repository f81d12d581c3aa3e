#pragma once

#include <string>
#include <vector>

#include "data/archive.h"
#include "words/word_model.h"

// The parts of a model file that are not the voice's own.
namespace earmark {

// Systems are kept under `prefix` and their number.
void put_archive(const Archive& archive, const std::string& prefix, nlohmann::json& headers, Container& file);
std::vector<Archive> take_archives(const nlohmann::json& headers, const std::string& prefix, Container& file);

void put_words(const WordModel& words, const Joint& joint, Container& file);
WordModel take_words(Container& file, const std::string& name, Joint& joint);

}  // namespace earmark
