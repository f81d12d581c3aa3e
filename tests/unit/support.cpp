#include "support.h"

#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "audio/decoder.h"
#include "base/bytes.h"
#include "math/cpu.h"

namespace earmark {

Path shared_data(const std::string& relative) { return Path(EARMARK_SOURCE) / "../shared/data" / relative; }

Path campplus_file() { return Path(EARMARK_SOURCE) / "build/test-models/campplus_cn_en_common.pt"; }

Sound voice(size_t person, const std::string& prompt) {
  constexpr std::array kPeople = {"en_US_f_Allison", "fr_CA_f_June", "it_IT_m_Carlo", "ru_RU_f_IvrvoiceRU"};
  return read_sound(Path("/usr/share/asterisk/sounds") / kPeople.at(person) / (prompt + ".g722"));
}

Matrix read_npy(const Path& path, size_t columns) {
  const MappedFile file(path);
  return {columns, values_of<float>(file.bytes().substr(file.bytes().find('\n') + 1))};
}

double cosine(std::span<const float> a, std::span<const float> b) {
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

std::vector<float> random_values(size_t count, Random& random, double low, double high) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.uniform(low, high));
  return values;
}

void on_every_instruction_set(const std::function<void()>& check) {
  for (const std::string& name : kernels::instruction_sets()) {
    SCOPED_TRACE(name);
    kernels::use_instruction_set(name);
    check();
  }
  kernels::use_instruction_set(kernels::instruction_sets().front());
}

Folder::Folder() {
  std::string name = (std::filesystem::temp_directory_path() / "earmark-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw FileError("cannot create {}", name);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Folder::write(const std::string& name, std::string_view bytes) const {
  Path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace earmark
