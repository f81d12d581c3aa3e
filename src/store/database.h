#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/handle.h"

// A thin, throwing layer over SQLite.
namespace earmark {

struct Blob {
  std::string_view bytes;
};

class Database;

class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  void bind(int index, int64_t value);
  void bind(int index, double value);
  void bind(int index, std::string_view text);
  void bind(int index, Blob blob);

  // False when there are no more rows.
  bool next();

  int64_t integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }
  double real(int column) const { return sqlite3_column_double(statement_.get(), column); }

  // Text or a blob; empty for NULL.
  std::string bytes(int column) const;

 private:
  const Database* database_;
  Handle<sqlite3_stmt, sqlite3_finalize> statement_;
};

class Database {
 public:
  // The file has to exist.
  explicit Database(const Path& path);

  template <typename... Values>
  Statement query(std::string_view sql, const Values&... values) const {
    Statement statement(*this, sql);
    [[maybe_unused]] int index = 0;
    (statement.bind(++index, values), ...);
    return statement;
  }

  template <typename... Values>
  void run(std::string_view sql, const Values&... values) const {
    query(sql, values...).next();
  }

  // The first column of the first row, or 0.
  template <typename... Values>
  int64_t integer(std::string_view sql, const Values&... values) const {
    Statement statement = query(sql, values...);
    return statement.next() ? statement.integer(0) : 0;
  }

  void run_script(const char* sql) const;
  size_t changed_rows() const { return static_cast<size_t>(sqlite3_changes(handle())); }
  int64_t last_id() const { return sqlite3_last_insert_rowid(handle()); }

  // Throws StoreError for anything but success.
  void check(int status) const;

  // Whether the path has since been removed, or given to another file.
  bool has_moved() const;

  sqlite3* handle() const { return handle_.get(); }
  const Path& path() const { return path_; }

 private:
  Path path_;
  Handle<sqlite3, sqlite3_close> handle_;
};

// Undone unless committed. Readers use one too, to see one state throughout.
class Transaction {
 public:
  enum class Kind : bool { read, write };

  Transaction(const Database& database, Kind kind);
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  void commit() const { database_.run("COMMIT"); }

 private:
  const Database& database_;
};

}  // namespace earmark
