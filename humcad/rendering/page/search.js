// What a search asks for. Degrees, cadence types and keys match whole; other words match anywhere.

const INDEXED_AT_ONCE = 200;

function plain(text) {
  return text
    .replace(/[‘’‚‛`´ʼ′]/g, "'")
    .replace(/[“”„‟«»″]/g, '"')
    .replace(/[‐‑‒–—−]/g, "-")
    .replaceAll("♭", "b")
    .replaceAll("♯", "#")
    .replace(/\s+/g, " ");
}

const folded = (text) => plain(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");

// A cadence as the list prints it, folded: `7+`, `7#` and `♯7` are all `#7`. Null for any other word.
function cadenceWord(word) {
  const degree = /^([#b]*)([1-7])([#b+-]*)$/.exec(word);
  if (degree) return (degree[1] + degree[3]).replaceAll("+", "#").replaceAll("-", "b") + degree[2];
  return Object.hasOwn(settings.cadences, word.toUpperCase()) ? word : null;
}

// Folding thousands of songs takes a while, so it is done after the page has opened.
function indexSlowly(from = 0) {
  pieces.slice(from, from + INDEXED_AT_ONCE).forEach(indexed);
  if (from < pieces.length) setTimeout(indexSlowly, 0, from + INDEXED_AT_ONCE);
}

function indexed(piece) {
  if (piece.indexedCells === piece.cells) return piece;
  piece.indexedCells = piece.cells;
  const { title = "", composer = "", meter = "", cadences = "", fault = "" } = piece.cells;
  piece.titles = folded(`${title}\n${composer}`);
  piece.text = folded([piece.name.split("/").pop(), title, composer, meter, fault, piece.words ?? ""].join(" | "));
  piece.sequence = ` ${folded(cadences)} `;
  return piece;
}

function wholeWord(word) {
  const escaped = word.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
  return new RegExp(`(?<![\\p{L}\\p{N}#])${escaped}(?![\\p{L}\\p{N}#])`, "u");
}

function testFor(typed) {
  const term = folded(typed).trim();
  const [, column, value] = /^([a-z]+):(.+)$/.exec(term) ?? [];
  if (column === "state") {
    const has = (piece, state) => (piece.cells.state ?? "").includes(state);
    return (piece) => (value === "unchecked" ? !has(piece, "checked") : has(piece, value));
  }
  if (COLUMNS.includes(column)) return (piece) => folded(String(piece.cells[column] ?? "")) === value;
  const word = wholeWord(term);
  const cadences = term.split(/[ ,]+/).map(cadenceWord);
  if (!cadences.includes(null)) {
    const sequence = ` ${cadences.join(" ")} `;
    return (piece) => piece.sequence.includes(sequence) || (cadences.length === 1 && word.test(piece.titles));
  }
  if (/^[A-Ga-g][#b-]?$/.test(typed)) {
    const key = typed.replace("-", "b");
    // "ab" is also a word; "a" is in too many songs to be worth finding.
    return (piece) => plain(piece.cells.key ?? "").split(" ")[0] === key || (key.length > 1 && word.test(piece.text));
  }
  return (piece) => piece.text.includes(term) || (piece.cells.key ?? "").endsWith(" " + term);
}

function matcher(query) {
  const text = plain(query).replace(/(^| )'([^' ]+(?: [^' ]+)+)'(?= |$)/g, '$1"$2"');
  const terms = [...text.matchAll(/([a-z]+:)?"([^"]*)"?|[^ "]+/g)];
  const tests = terms.map(([whole, column = "", quoted]) => testFor(quoted === undefined ? whole : column + quoted));
  return (piece) => tests.every((test) => test(indexed(piece)));
}
