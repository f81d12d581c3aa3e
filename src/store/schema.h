#pragma once

namespace earmark {

// Version 1. docs/formats.md describes it.
constexpr const char* kStoreSchema = R"(
CREATE TABLE model (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  name TEXT NOT NULL,
  fingerprint TEXT NOT NULL);
CREATE TABLE word_model (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  name TEXT NOT NULL);
CREATE TABLE speakers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  folded_name TEXT NOT NULL,
  lot INTEGER NOT NULL,
  born INTEGER);
CREATE INDEX speakers_by_folded_name ON speakers (folded_name);
CREATE INDEX speakers_by_lot ON speakers (lot);
CREATE TABLE samples (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  speaker INTEGER NOT NULL REFERENCES speakers,
  source TEXT NOT NULL,
  date TEXT,
  added TEXT NOT NULL,
  digest TEXT NOT NULL,
  seconds REAL NOT NULL,
  renewal INTEGER NOT NULL);
CREATE INDEX samples_by_speaker ON samples (speaker);
CREATE INDEX samples_by_digest ON samples (digest);
CREATE TABLE speech (
  sample INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
  step REAL NOT NULL,
  pcm BLOB NOT NULL);
CREATE TABLE texts (
  sample INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
  words INTEGER NOT NULL,
  bytes BLOB NOT NULL);
CREATE TABLE evidence (
  sample INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  fingerprint TEXT NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (sample, fingerprint));

CREATE TABLE revision (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  edit INTEGER NOT NULL);
INSERT INTO revision VALUES (1, random());
CREATE TRIGGER sample_removed AFTER DELETE ON samples BEGIN UPDATE revision SET edit = random(); END;
CREATE TRIGGER sample_changed AFTER UPDATE ON samples BEGIN UPDATE revision SET edit = random(); END;
CREATE TRIGGER evidence_replaced AFTER DELETE ON evidence BEGIN UPDATE revision SET edit = random(); END;

CREATE TABLE matches (
  id INTEGER PRIMARY KEY,
  speaker INTEGER NOT NULL REFERENCES speakers ON DELETE CASCADE,
  date TEXT NOT NULL,
  digest TEXT NOT NULL,
  llr REAL NOT NULL,
  rarity REAL NOT NULL,
  fingerprint TEXT NOT NULL,
  enrollment INTEGER NOT NULL,
  UNIQUE (speaker, digest));
CREATE TABLE log (
  id INTEGER PRIMARY KEY,
  speaker INTEGER NOT NULL REFERENCES speakers ON DELETE CASCADE,
  time INTEGER NOT NULL,
  source TEXT NOT NULL,
  recorded TEXT NOT NULL,
  way TEXT NOT NULL,
  model TEXT NOT NULL,
  false_accept REAL NOT NULL,
  threshold REAL NOT NULL,
  rarity REAL NOT NULL,
  llr REAL NOT NULL);
CREATE INDEX log_by_speaker ON log (speaker);
CREATE INDEX log_by_time ON log (time);

CREATE TABLE watch (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  plan TEXT NOT NULL);
CREATE TABLE raises (
  speaker INTEGER PRIMARY KEY REFERENCES speakers ON DELETE CASCADE,
  amount REAL NOT NULL,
  callers INTEGER NOT NULL);
CREATE TABLE alerts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  speaker INTEGER NOT NULL REFERENCES speakers ON DELETE CASCADE,
  time INTEGER NOT NULL,
  source TEXT NOT NULL,
  channel INTEGER NOT NULL,
  start REAL NOT NULL,
  digest TEXT NOT NULL,
  llr REAL NOT NULL,
  score REAL NOT NULL,
  rarity REAL NOT NULL,
  threshold REAL NOT NULL,
  difficulty REAL NOT NULL,
  verdict TEXT NOT NULL,
  judged INTEGER NOT NULL,
  UNIQUE (speaker, digest));
CREATE TABLE clips (
  alert INTEGER PRIMARY KEY REFERENCES alerts ON DELETE CASCADE,
  step REAL NOT NULL,
  pcm BLOB NOT NULL);
)";

}  // namespace earmark
