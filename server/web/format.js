// Numbers and times, in words.

/**
 * @param {number} value
 * @param {number} [digits] Significant ones; else the value is rounded to a whole number.
 * @returns {string}
 */
export function number(value, digits) {
  return value.toLocaleString("en", digits ? { maximumSignificantDigits: digits } : { maximumFractionDigits: 0 });
}

/**
 * @param {number | null} value
 * @returns {string}
 */
export function decimal(value) {
  return value === null ? "–" : value.toFixed(2).replace("-", "−");
}

/**
 * @param {number} amount
 * @param {string} one
 * @param {string} [many]
 * @returns {string}
 */
export function count(amount, one, many = `${one}s`) {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

/**
 * @param {number} seconds
 * @returns {string}
 */
export function duration(seconds) {
  if (seconds < 59.95) return `${seconds.toFixed(1)}\u00a0s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)}\u00a0min ${whole % 60}\u00a0s`;
  return `${Math.floor(whole / 3600)}\u00a0h ${Math.floor(whole / 60) % 60}\u00a0min`;
}

/**
 * @param {number} seconds
 * @returns {string} A place in a recording, such as 1:05.
 */
export function position(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/**
 * @param {{seconds: number, words: number}} sample
 * @returns {string}
 */
export function speechAndWords({ seconds, words }) {
  if (!words) return `${duration(seconds)} of speech`;
  return seconds ? `${duration(seconds)} of speech and ${count(words, "word")}` : count(words, "word");
}

/**
 * @param {number} size
 * @returns {string}
 */
export function bytes(size) {
  return size < 1e6 ? `${number(size / 1e3, 3)}\u00a0kB` : `${number(size / 1e6, 3)}\u00a0MB`;
}

/**
 * @param {number} rate
 * @returns {string}
 */
export function oneIn(rate) {
  return `1 in ${number(1 / rate, 3)}`;
}

/**
 * @param {number | null} llr
 * @returns {string} The likelihood ratio, such as "4,000 to 1 for".
 */
export function odds(llr) {
  if (llr === null) return "–";
  const ratio = Math.exp(Math.abs(llr));
  const side = llr > 0 ? "for" : "against";
  if (ratio > 1e9) return `over a billion to 1 ${side}`;
  return ratio < 1.5 ? "about even" : `${number(ratio, 1)} to 1 ${side}`;
}

/**
 * Keeps the server's time zone, which is the one that the log's days are counted in.
 * @param {string} time ISO 8601.
 * @returns {string}
 */
export function dayAndTime(time) {
  return time.slice(0, 19).replace("T", " ");
}

/**
 * @param {string} time ISO 8601.
 * @returns {string}
 */
export function timeOfDay(time) {
  return time.slice(11, 19);
}

/**
 * The server words an error to follow the program's name. One that starts with a file's name keeps its spelling.
 * @param {string} message
 * @returns {string}
 */
export function sentence(message) {
  return message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/[^.?!]$/, "$&.");
}

/**
 * @param {{file: string, channel: number | null}} source
 * @returns {string}
 */
export function fileAndChannel({ file, channel }) {
  return channel ? `${file}, channel ${channel}` : file;
}
