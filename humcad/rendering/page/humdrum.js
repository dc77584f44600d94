// A piece's bytes as records and fields. What is not changed here comes back as it was.

const BYTES_AT_ONCE = 8192;

class Record {
  // `parts` alternate: what stands between two fields, then a field.
  constructor(text, end) {
    this.parts = text.split(/([^\t \x1a](?:[^\t]*[^\t \x1a])?)/);
    this.end = end;
  }

  get fields() {
    return this.parts.filter((_, place) => place % 2);
  }

  set(column, token) {
    this.parts[2 * column + 1] = token;
  }

  // A new field after so many of the record's own, whose columns stay as they are.
  insert(place, token) {
    this.parts[2 * place] = this.parts[2 * place].replace(/^ *(?:\t[^\t ][^\t]*)*/, (before) => `${before}\t${token}`);
  }

  toString() {
    return this.parts.join("") + this.end;
  }
}

class Humdrum {
  // Each byte is one character, so that no encoding is assumed.
  constructor(bytes) {
    let text = "";
    for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE) {
      text += String.fromCharCode(...bytes.subarray(at, at + BYTES_AT_ONCE));
    }
    const parts = text.split(/(\r*\n|\r)/);
    this.records = [];
    for (let at = 0; at < parts.length; at += 2) this.records.push(new Record(parts[at], parts[at + 1] ?? ""));
    this.above = new Map();
    this.dropped = new Set();
  }

  // A new record of null interpretations, as wide as a line's, above the line `top`.
  addAbove(top, line) {
    const model = this.records[line];
    const record = new Record(model.fields.map(() => "*").join("\t"), this.records[line - 1].end);
    this.above.set(top, { line, record });
    return record;
  }

  // `places` and `blanks` are Python's, `tokens` are by line, and `records` by the line that a new record is for.
  addSpine({ places, blanks }, tokens, records = {}) {
    const placeAt = (line) => places[lastUpTo(places, line)][1];
    blanks.forEach((blank, line) => blank && this.records[line].insert(placeAt(line), tokens[line] || bytesOf(blank)));
    for (const { line, record } of this.above.values()) record.insert(placeAt(line), records[line] ?? "*");
  }

  changeSubtoken([line, column, place], change) {
    const subtokens = this.records[line].fields[column].split(/( +)/);
    subtokens[2 * place] = change(subtokens[2 * place]);
    this.records[line].set(column, subtokens.join(""));
  }

  bytes() {
    const lines = this.records.map((record, line) => `${this.above.get(line)?.record ?? ""}${this.dropped.has(line) ? "" : record}`);
    return Uint8Array.from(lines.join(""), (letter) => letter.charCodeAt(0));
  }
}

const bytesOf = (text) => String.fromCharCode(...new TextEncoder().encode(text));
