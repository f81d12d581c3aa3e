#include "store/database.h"

#include "base/error.h"

namespace earmark {
namespace {

// SQLite reads a null pointer as NULL, and an empty view may hold one.
const char* start_of(std::string_view bytes) { return bytes.empty() ? "" : &bytes.front(); }

// For about a minute. SQLite's own handler backs off to 100 ms, which leaves a busy server's cores idle.
int wait_for_lock(void* /*context*/, int tries) {
  constexpr int kPauseMs = 2;
  sqlite3_sleep(kPauseMs);
  return tries < 60'000 / kPauseMs ? 1 : 0;
}

}  // namespace

Statement::Statement(const Database& database, std::string_view sql) : database_(&database) {
  sqlite3_stmt* statement = nullptr;
  database.check(sqlite3_prepare_v2(database.handle(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  statement_.reset(statement);
}

void Statement::bind(int index, int64_t value) { database_->check(sqlite3_bind_int64(statement_.get(), index, value)); }

void Statement::bind(int index, double value) { database_->check(sqlite3_bind_double(statement_.get(), index, value)); }

void Statement::bind(int index, std::string_view text) {
  database_->check(
      sqlite3_bind_text64(statement_.get(), index, start_of(text), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
  database_->check(
      sqlite3_bind_blob64(statement_.get(), index, start_of(blob.bytes), blob.bytes.size(), SQLITE_TRANSIENT));
}

bool Statement::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_->check(status);
  return status == SQLITE_ROW;
}

std::string Statement::bytes(int column) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {start, start + sqlite3_column_bytes(statement_.get(), column)};
}

Database::Database(const Path& path) : path_(path) {
  sqlite3* opened = nullptr;
  // An absolute path is never taken for ":memory:" or a URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(opened);
  check(status);
  check(sqlite3_busy_handler(opened, wait_for_lock, nullptr));
}

void Database::run_script(const char* sql) const { check(sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr)); }

bool Database::has_moved() const {
  int moved = 0;
  return sqlite3_file_control(handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved) != SQLITE_OK || moved != 0;
}

void Database::check(int status) const {
  switch (status) {
    case SQLITE_OK:
      return;
    case SQLITE_NOTADB:
      throw StoreError("{}: this is not an Earmark store", path_.string());
    case SQLITE_BUSY:
      throw StoreError("{}: another program has held the store for a minute; try again when it is done",
                       path_.string());
    case SQLITE_CORRUPT:
      throw StoreError("{}: the store is damaged; restore it from an export or a backup", path_.string());
    case SQLITE_IOERR:
      throw StoreError("{}: {}; see whether the disk is full", path_.string(), sqlite3_errmsg(handle()));
    default:
      throw StoreError("{}: {}", path_.string(), sqlite3_errmsg(handle()));
  }
}

Transaction::Transaction(const Database& database, Kind kind) : database_(database) {
  database_.run(kind == Kind::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  if (sqlite3_get_autocommit(database_.handle()) == 0)
    sqlite3_exec(database_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace earmark
