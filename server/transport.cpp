#include "server/transport.h"

#include <array>
#include <atomic>
#include <set>
#include <utility>  // Boost 1.74 forgets it

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/error.h"
#include "server/pages.h"

namespace earmark::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

// A socket, with TLS or without. Handlers are erased, so that the two share one copy of all that is built on it.
class Wire {
 public:
  using Done = std::function<void(error_code, size_t)>;

  Wire(tcp::socket socket, std::optional<asio::ssl::context>& tls) : socket_(std::move(socket)) {
    std::ignore = socket_.set_option(tcp::no_delay(true), ignored_);
    if (tls) secure_.emplace(socket_, *tls);
  }

  void greet(const Done& done) {
    if (!secure_) return done({}, 0);
    secure_->async_handshake(asio::ssl::stream_base::server, [done](error_code error) { done(error, 0); });
  }

  void read(asio::mutable_buffer into, Done done) {
    secure_ ? secure_->async_read_some(into, std::move(done)) : socket_.async_read_some(into, std::move(done));
  }

  void write(asio::const_buffer bytes, Done done) {
    secure_ ? secure_->async_write_some(bytes, std::move(done)) : socket_.async_write_some(bytes, std::move(done));
  }

  void interrupt() { std::ignore = socket_.cancel(ignored_); }
  void end_sending() { std::ignore = socket_.shutdown(tcp::socket::shutdown_send, ignored_); }

 private:
  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> secure_;
  error_code ignored_;
};

struct Workers {
  explicit Workers(int count) : pool(static_cast<size_t>(count)) {}

  asio::thread_pool pool;
  std::atomic<size_t> waiting = 0;
};

class Connection;

// All but `stopping` and the workers are touched by one thread.
struct Station {
  static constexpr int kRemovalsAtOnce = 16;

  Station(const Service& service, int workers)
      : service(service), lanes{Workers(workers), Workers(workers), Workers(kRemovalsAtOnce)} {}

  const Service& service;
  std::set<Connection*> connections;
  size_t body_bytes = 0;
  std::atomic<bool> stopping = false;
  std::optional<asio::ssl::context> tls;
  asio::io_context events{1};
  std::array<Workers, 3> lanes;
};

std::string head_of(const Response& response, bool keep_alive) {
  const char* extra = response.status == 401   ? "WWW-Authenticate: Bearer\r\n"
                      : response.status == 503 ? "Retry-After: 1\r\n"
                                               : "";
  return fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n{}Cache-Control: no-store\r\n"
      "Content-Security-Policy: {}\r\nX-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n"
      "Referrer-Policy: same-origin\r\n\r\n",
      response.status, std::string(http::obsolete_reason(http::int_to_status(response.status))), response.content_type,
      response.body.size(), keep_alive ? "keep-alive" : "close", extra, content_security_policy());
}

Request request_of(const http::request<http::string_body>& head) {
  const std::string target(head.target());
  const size_t mark = std::min(target.size(), target.find('?'));
  const auto field = [&](const char* name) { return std::string(head[name]); };
  return {head.method() == http::verb::head ? "GET" : std::string(head.method_string()),
          target.substr(0, mark),
          target.substr(std::min(target.size(), mark + 1)),
          field("Host"),
          field("Origin"),
          field("Sec-Fetch-Site"),
          field("Authorization"),
          field("Content-Type")};
}

// One request at a time: read, work, write. It lives for as long as one of its steps is pending.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, Station& station)
      : station_(station), wire_(std::move(socket), station.tls), timer_(station.events) {
    station_.connections.insert(this);
  }

  ~Connection() {
    station_.connections.erase(this);
    station_.body_bytes -= body_bytes_;
  }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void start() {
    begin_transfer();
    wire_.greet(step(&Connection::on_greeted));
  }

  void stop_waiting() {
    if (!answering_) wire_.interrupt();
  }

 private:
  static constexpr size_t kChunk = 64 << 10;

  void begin_transfer() { deadline_ = Clock::now() + limits::kSilence; }

  // The next step, which is interrupted if the client is silent for too long, or has been too slow all along.
  Wire::Done step(void (Connection::*next)(error_code, size_t)) {
    timer_.expires_at(std::min(deadline_, Clock::now() + limits::kSilence));
    watch(++steps_);
    return [self = shared_from_this(), next](error_code error, size_t bytes) {
      ++self->steps_;
      self->deadline_ += std::chrono::microseconds(bytes * 1'000'000 / limits::kLeastBytesEachSecond);
      ((*self).*next)(error, bytes);
    };
  }

  // An interruption is lost if it falls between two parts of a TLS step, so it is repeated.
  void watch(size_t step) {
    timer_.async_wait([weak = weak_from_this(), step](error_code) {
      const auto self = weak.lock();
      if (!self || self->steps_ != step) return;
      self->wire_.interrupt();
      self->timer_.expires_after(std::chrono::milliseconds(100));
      self->watch(step);
    });
  }

  void on_greeted(error_code error, size_t /*bytes*/) {
    if (!error) await_request();
  }

  void await_request() {
    parser_.emplace();
    parser_->header_limit(limits::kHeaderBytes);
    // Ours is checked below, where the answer can say what it is.
    parser_->body_limit(std::numeric_limits<uint64_t>::max());
    request_.reset();
    answering_ = false;
    if (station_.connections.size() > limits::kConnections)
      return send(
          refusal(503, fmt::format("busy: there are {} connections, which is the limit", limits::kConnections)));
    begin_transfer();
    parse();
  }

  void on_read(error_code error, size_t bytes) {
    input_.commit(bytes);
    if (!error) return parse();
    if (error != asio::error::operation_aborted || !parser_->got_some() || station_.stopping) return;
    send(refusal(408, fmt::format("the request came too slowly: a pause may last {} s, and it takes {} KB a second",
                                  limits::kSilence.count(), limits::kLeastBytesEachSecond >> 10)));
  }

  void parse() {
    while (input_.size() > 0 && !parser_->is_done()) {
      error_code error;
      input_.consume(parser_->put(input_.data(), error));
      if (error == http::error::header_limit ||
          (error == http::error::need_more && input_.size() > limits::kHeaderBytes))
        return send(refusal(431, fmt::format("the headers may be {} KB at most", limits::kHeaderBytes >> 10)));
      if (error == http::error::need_more) break;
      if (error) return send(refusal(400, "this is not a request in HTTP/1.1: " + error.message()));
      if (auto early = check_so_far()) return send(*early);
    }
    if (parser_->is_done()) return queue();
    if (std::exchange(owes_continue_, false)) return write("HTTP/1.1 100 Continue\r\n\r\n");
    if (!station_.stopping) wire_.read(input_.prepare(kChunk), step(&Connection::on_read));
  }

  std::optional<Response> check_so_far() {
    if (!parser_->is_header_done()) return {};
    const size_t received = parser_->get().body().size();
    if (std::max<uint64_t>(received, parser_->content_length().value_or(0)) > limits::kBodyBytes)
      return refusal(413, fmt::format("a request's body may be {} MB at most", limits::kBodyBytes >> 20));
    station_.body_bytes += received - std::exchange(body_bytes_, received);
    if (received > 0 && station_.body_bytes > limits::kBytesOfAllBodies)
      return refusal(503, fmt::format("busy: the requests at hand hold {} MB, which is the limit",
                                      limits::kBytesOfAllBodies >> 20));
    if (request_) return {};
    request_ = request_of(parser_->get());
    owes_continue_ = boost::beast::iequals(parser_->get()["Expect"], "100-continue");
    return station_.service.receive(*request_);
  }

  void queue() {
    Workers& workers = station_.lanes[static_cast<size_t>(station_.service.lane_of(*request_))];
    if (workers.waiting >= limits::kWaitingRequests)
      return send(
          refusal(503, fmt::format("busy: {} requests are waiting, which is the limit", limits::kWaitingRequests)));
    ++workers.waiting;
    answering_ = true;
    request_->body = std::move(parser_->get().body());
    asio::post(workers.pool, [self = shared_from_this(), &workers,
                              work = asio::make_work_guard(station_.events)]() mutable {
      --workers.waiting;
      Station& station = self->station_;
      Response response =
          station.stopping ? refusal(503, "busy: the server is stopping") : station.service.perform(*self->request_);
      asio::post(station.events, [self = std::move(self), response = std::move(response)] { self->send(response); });
    });
  }

  void send(const Response& response) {
    keep_alive_ = parser_->is_done() && parser_->keep_alive() && !station_.stopping;
    std::string bytes = head_of(response, keep_alive_);
    if (!parser_->is_header_done() || parser_->get().method() != http::verb::head) bytes += response.body;
    answering_ = true;
    owes_continue_ = false;
    request_.reset();
    parser_.reset();
    station_.body_bytes -= std::exchange(body_bytes_, 0);
    begin_transfer();
    write(std::move(bytes));
  }

  void write(std::string bytes) {
    output_ = std::move(bytes);
    written_ = 0;
    on_written({}, 0);
  }

  void on_written(error_code error, size_t bytes) {
    if (error) return;
    written_ += bytes;
    if (written_ < output_.size()) return wire_.write(asio::buffer(output_) + written_, step(&Connection::on_written));
    output_ = std::string();
    if (parser_) return parse();
    if (keep_alive_) return await_request();
    wire_.end_sending();
    linger_until_ = Clock::now() + std::chrono::seconds(2);
    on_lingering({}, 0);
  }

  // Closing on bytes that were not read would reset the connection, and the client would never see the refusal.
  void on_lingering(error_code error, size_t /*bytes*/) {
    deadline_ = linger_until_;
    if (!error && Clock::now() < deadline_) wire_.read(input_.prepare(kChunk), step(&Connection::on_lingering));
  }

  Station& station_;
  Wire wire_;
  asio::steady_timer timer_;
  Clock::time_point deadline_;
  Clock::time_point linger_until_;
  size_t steps_ = 0;
  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::optional<Request> request_;
  size_t body_bytes_ = 0;
  std::string output_;
  size_t written_ = 0;
  bool owes_continue_ = false;
  bool answering_ = false;
  bool keep_alive_ = false;
};

asio::ssl::context tls_for(const Options& options) try {
  asio::ssl::context tls(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  tls.use_certificate_chain_file(options.certificate);
  tls.use_private_key_file(options.key, asio::ssl::context::pem);
  if (SSL_CTX_check_private_key(tls.native_handle()) != 1)
    throw InputError("{} is not the key of {}", options.key.string(), options.certificate.string());
  return tls;
} catch (const boost::system::system_error& error) {
  throw InputError("{} and {} have to be a certificate and its key, in PEM ({})", options.certificate.string(),
                   options.key.string(), error.what());
}

tcp::acceptor acceptor_for(const Options& options, asio::io_context& events) try {
  const auto address = asio::ip::make_address(options.host == "localhost" ? "127.0.0.1" : options.host);
  return {events, {address, static_cast<uint16_t>(options.port)}};
} catch (const boost::system::system_error& error) {
  throw InputError("cannot listen on {}, port {} ({}); --host takes an IP address, and --port 0 finds a free port",
                   options.host, options.port, error.code().message());
}

void accept(tcp::acceptor& acceptor, asio::steady_timer& pause, Station& station) {
  acceptor.async_accept([&](error_code error, tcp::socket socket) {
    if (station.stopping) return;
    // Past the limit, a few are told so, and the rest are closed.
    if (!error && station.connections.size() < 2 * limits::kConnections)
      std::make_shared<Connection>(std::move(socket), station)->start();
    // An error here is most likely a lack of descriptors, which takes a moment to pass.
    pause.expires_after(std::chrono::milliseconds(error ? 100 : 0));
    pause.async_wait([&](error_code) { accept(acceptor, pause, station); });
  });
}

}  // namespace

void listen(const Options& options, int workers, const Service& service) {
  Station station(service, workers);
  if (!options.certificate.empty()) station.tls = tls_for(options);
  tcp::acceptor acceptor = acceptor_for(options, station.events);
  asio::steady_timer pause(station.events);
  accept(acceptor, pause, station);
  asio::signal_set signals(station.events, SIGINT, SIGTERM);
  signals.async_wait([&](error_code, int) {
    // A second Ctrl-C ends the process at once. Supervisors often send their signal twice.
    signals.remove(SIGINT);
    station.stopping = true;
    acceptor.close();
    for (Connection* connection : station.connections) connection->stop_waiting();
  });
  const tcp::endpoint local = acceptor.local_endpoint();
  service.on_listening(fmt::format(fmt::runtime(local.address().is_v6() ? "{}://[{}]:{}/" : "{}://{}:{}/"),
                                   station.tls ? "https" : "http", local.address().to_string(), local.port()));
  station.events.run();
}

}  // namespace earmark::server
