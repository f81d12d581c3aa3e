#include "hearing/hub.h"

#include <curl/curl.h>

#include <array>
#include <string>

#include "base/bytes.h"
#include "base/error.h"
#include "base/handle.h"
#include "base/interrupt.h"

namespace earmark {
namespace {

struct Transfer {
  size_t limit;
  Progress progress;
  std::string bytes{};
};

size_t receive(char* data, size_t /*one*/, size_t size, void* context) noexcept {
  auto& transfer = *static_cast<Transfer*>(context);
  if (size > transfer.limit - transfer.bytes.size()) return 0;
  transfer.bytes.append(data, size);
  transfer.progress.advance(size);
  return size;
}

int wants_stop(void* /*context*/, curl_off_t /*down*/, curl_off_t /*downed*/, curl_off_t /*up*/,
               curl_off_t /*upped*/) noexcept {
  return is_interrupted() ? 1 : 0;
}

std::string hub_address() {
  std::string hub = environment("EARMARK_HUB");
  if (hub.ends_with('/')) hub.pop_back();
  return hub.empty() ? "https://modelscope.cn" : hub;
}

}  // namespace

Path models_folder() {
  const std::string chosen = environment("EARMARK_MODELS");
  return chosen.empty() ? data_folder() / "models" : Path(chosen);
}

bool is_offline() {
  const std::string value = environment("EARMARK_OFFLINE");
  return !value.empty() && value != "0";
}

bool is_intact(const HubFile& file) {
  const Path path = models_folder() / file.name;
  return std::filesystem::is_regular_file(path) && sha256(MappedFile(path).bytes()) == file.sha256;
}

void download(const HubFile& file, const OnProgress& on_progress) {
  if (is_offline()) throw ModelError("EARMARK_OFFLINE forbids downloading it");
  Transfer transfer{file.size, {on_progress, "Downloading", file.size}};
  transfer.bytes.reserve(file.size);
  const std::string url = hub_address() + std::string(file.address);
  std::array<char, CURL_ERROR_SIZE> detail{};
  const Handle<CURL, curl_easy_cleanup> curl(curl_easy_init());
  const auto set = [&](CURLoption option, auto value) {
    if (curl_easy_setopt(curl.get(), option, value) != CURLE_OK)
      throw ModelError("libcurl cannot be set up to download it");
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_USERAGENT, "earmark");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 10L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, 10L);
  // Give up on less than 1 KB/s for 20 s.
  set(CURLOPT_LOW_SPEED_LIMIT, 1024L);
  set(CURLOPT_LOW_SPEED_TIME, 20L);
  set(CURLOPT_ERRORBUFFER, detail.data());
  set(CURLOPT_WRITEFUNCTION, receive);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_XFERINFOFUNCTION, wants_stop);
  set(CURLOPT_NOPROGRESS, 0L);
  // libcurl itself reads no variable, and knows only where its own distribution keeps them.
  if (const std::string file = environment("SSL_CERT_FILE"); !file.empty()) set(CURLOPT_CAINFO, file.c_str());
  const CURLcode status = curl_easy_perform(curl.get());
  check_interrupt();
  if (status != CURLE_OK && status != CURLE_WRITE_ERROR) {
    throw ModelError("the download failed: {}", detail[0] != 0 ? detail.data() : curl_easy_strerror(status));
  }
  if (status != CURLE_OK || sha256(transfer.bytes) != file.sha256) {
    throw ModelError("the hub sent something else than the weights, as the checksum is wrong");
  }
  std::filesystem::create_directories(models_folder());
  OutputFile out(models_folder() / file.name);
  out.write(transfer.bytes);
  out.commit();
}

}  // namespace earmark
