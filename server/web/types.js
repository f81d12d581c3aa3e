/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Visit
 * @property {URLSearchParams} query
 * @property {AbortSignal} left Aborts when the user leaves the page.
 */

/** @typedef {(visit: Visit) => Child[] | Promise<Child[]>} Page */

// The rest are the parts of the server's answers that the pages read. openapi.json describes them in full.

/** @typedef {"match" | "no_match" | "cannot_tell"} Decision */
/** @typedef {"same" | "different" | "unsure"} Verdict */
/** @typedef {{file: string, error: string}} Failure */
/** @typedef {{summary: string}} Change */
/** @typedef {{version: string, token_required: boolean, most_body_bytes: number}} Health */

/**
 * @typedef {object} Heard
 * @property {string} file
 * @property {number | null} channel
 * @property {{seconds: number, bandwidth_hz: number | null, snr_db: number | null}} speech
 * @property {number} words
 */

/**
 * @typedef {object} Answer
 * @property {Decision} decision
 * @property {string} reason
 * @property {number | null} llr
 * @property {number} false_accept
 * @property {boolean} extrapolated
 * @property {string | null} [speaker]
 */

/**
 * @typedef {object} Workings
 * @property {string} model
 * @property {number | null} score
 * @property {number | null} gap_years
 * @property {boolean} gap_extrapolated
 * @property {boolean} renewed
 */

/** @typedef {Answer & Workings & {recordings: Heard[]}} PairAnswer */
/** @typedef {{speaker: string, llr: number | null, score: number}} Candidate */
/** @typedef {Answer & Workings & Heard & {voice?: number, candidates: Candidate[], error?: string}} Identity */
/** @typedef {{file: string, channel: number | null, start: number, end: number, voice: number}} Turn */
/** @typedef {{results: Identity[], timeline?: Turn[], failures: Failure[]}} Identification */
/** @typedef {Answer & {id?: string, seconds: number, speech_seconds: number, enough: boolean, enough_seconds: number}} Live */

/** @typedef {{file: string, seconds: number, words: number}} Added */
/** @typedef {{added: Added[], already_enrolled: Added[], warnings: {warning: string}[], failures: Failure[]}} Enrollments */
/** @typedef {{speaker: string, recordings: number, seconds: number, words: number}} Enrolled */
/** @typedef {{model: string | null, total: number, speakers: Enrolled[]}} Roster */
/** @typedef {{speakers: {speaker: string, reasons: {reason: string}[]}[]}} DueList */

/**
 * @typedef {object} Recording
 * @property {number} id
 * @property {string} file
 * @property {number} seconds
 * @property {number} words
 * @property {string | null} date
 * @property {string} added
 * @property {boolean} audio_kept
 * @property {boolean} renewal
 */

/**
 * @typedef {object} Year
 * @property {number} year
 * @property {number | null} age
 * @property {number} recordings
 * @property {number} renewals
 * @property {number} matches
 * @property {number | null} mean_llr
 */

/**
 * @typedef {object} Person
 * @property {string} speaker
 * @property {number | null} born
 * @property {number} seconds
 * @property {number} words
 * @property {Recording[]} recordings
 * @property {Year[]} timeline
 * @property {{reason: string}[]} due
 */

/**
 * @typedef {object} Prediction
 * @property {number} as_target
 * @property {number} as_impostor
 * @property {boolean} difficult_as_target
 * @property {boolean} difficult_as_impostor
 * @property {{speaker: string, confused: boolean}[]} nearest
 * @property {string[]} warnings
 */

/**
 * @typedef {object} LogEntry
 * @property {string} time
 * @property {string} speaker
 * @property {string} file
 * @property {string | null} recorded
 * @property {"verify" | "identify" | "listen"} way
 * @property {string} model
 * @property {number} false_accept
 * @property {number} threshold
 * @property {number} rarity
 * @property {number} llr
 */

/** @typedef {{date: string, speaker: string, first: string, last: string, times: number}} LogDay */
/** @typedef {{total: number, entries?: LogEntry[], days?: LogDay[]}} Log */

/**
 * @typedef {object} Plan
 * @property {string} model
 * @property {string} time
 * @property {number} budget
 * @property {number} calls_per_day
 * @property {boolean} per_voice
 * @property {number} enrolled
 * @property {number} sample_calls
 * @property {number} threshold
 * @property {number} forecast
 * @property {number} forecast_low
 * @property {number} forecast_high
 * @property {boolean} extrapolated
 * @property {{speaker: string, threshold_raise: number, callers: number}[]} raised
 */

/**
 * @typedef {object} Alert
 * @property {number} id
 * @property {string} time
 * @property {string} speaker
 * @property {string} file
 * @property {number | null} channel
 * @property {number} start
 * @property {number} llr
 * @property {number} rarity
 * @property {number} threshold
 * @property {boolean} difficult
 * @property {boolean} enrolled_audio
 * @property {number | null} chance
 * @property {Verdict | null} verdict
 */

/** @typedef {{summary: string, waiting: number, plan: Plan | null, failures: Failure[]}} Watch */
/** @typedef {{calls: number, alerts: Alert[], failures: Failure[]}} Screening */
/** @typedef {{waiting: number, same: number, different: number, unsure: number, alerts: Alert[]}} Review */

export {};
