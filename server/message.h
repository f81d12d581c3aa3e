#pragma once

#include <chrono>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

// Requests and responses, apart from how they travel.
namespace earmark::server {

// docs/http.md states these.
namespace limits {
constexpr size_t kHeaderBytes = 16 << 10;
constexpr size_t kBodyBytes = 128 << 20;
constexpr size_t kBytesOfAllBodies = 512 << 20;
constexpr size_t kFiles = 5000;
constexpr size_t kUnzippedBytes = 1 << 30;
constexpr double kRecordingSeconds = 2 * 3600;
constexpr size_t kConnections = 512;
constexpr size_t kWaitingRequests = 64;
constexpr std::chrono::seconds kSilence{10};
constexpr size_t kLeastBytesEachSecond = 8 << 10;
constexpr size_t kStreams = 32;
constexpr std::chrono::seconds kIdleStream{30};
constexpr size_t kSecondsInAPiece = 10;
}  // namespace limits

// Headers that are absent are empty.
struct Request {
  std::string method;
  std::string path;
  std::string query;
  std::string host;
  std::string origin;
  std::string fetch_site;
  std::string authorization;
  std::string content_type;
  std::string body{};
};

struct Response {
  std::string body;
  std::string_view content_type = "application/json";
  unsigned status = 200;
};

Response refusal(unsigned status, const std::string& message);

// For a cause that has a status of its own.
class Refused : public std::runtime_error {
 public:
  Refused(unsigned status, const std::string& message) : std::runtime_error(message), status(status) {}

  unsigned status;
};

}  // namespace earmark::server
