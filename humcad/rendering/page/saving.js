// Giving the Humdrum back with the corrections in it, and the open score as SVG.

const columnsAt = (spine, line) => spine.columns[lastUpTo(spine.columns, line)][1];

// Of a spine that is split, the left column gets the token.
function writeToken(text, spine, line, token, blank = ".") {
  columnsAt(spine, line).forEach((column, count) => text.records[line].set(column, (!count && token) || blank));
}

function tokensOfEnds(piece, spine, edits) {
  const tokens = {};
  // A spine that is new needs every end, and not only those that were corrected.
  for (const [note, isEnd] of Object.entries(spine.added ? corrected(piece, spine) : edits)) {
    for (const line of spine.ends[note] ?? []) tokens[line] = "";
    if (isEnd) tokens[spine.ends[note]?.[0] ?? spine.notes[note][0]] = degreeOf(piece, spine, note)[0];
  }
  return tokens;
}

// Returns the new records, by the line that each is for.
function writeKeys(text, spine, edits) {
  const records = {};
  for (const [line, key] of Object.entries(edits)) {
    const own = (spine.keys[line] ?? []).map(([at]) => at);
    for (const at of key ? own.slice(-1) : own) {
      writeToken(text, spine, at, key && "*" + key, "*");
      if (text.records[at].fields.every((field) => field === "*")) text.dropped.add(at);
    }
    if (!key || own.length) continue;
    const record = text.addAbove(spine.above[line] ?? Number(line), Number(line));
    records[line] = "*" + key;
    if (!spine.added) record.set(columnsAt(spine, line)[0], records[line]);
  }
  return records;
}

// The notes of a voice at which cadences now close phrases, and those at which they no longer do.
function changedCadences(piece, spine, braces) {
  const notesOf = (labels) => {
    const closing = Object.keys(labels).filter((line) => labels[line] !== "EC");
    return closing.map((line) => Math.max(lastUpTo(braces.lines, Number(line), Number), 0));
  };
  const [before, after] = [notesOf(spine.labels), notesOf(corrected(piece, spine))];
  return [after.filter((note) => !before.includes(note)), before.filter((note) => !after.includes(note))];
}

async function correctedBytes(piece) {
  const bytes = new Uint8Array(await unpacked(piece, "source").arrayBuffer());
  if (!isCorrected(piece)) return bytes;
  const text = new Humdrum(bytes);
  const additions = [];
  for (const spine of (await modelOf(piece)).spines) {
    const edits = relabelled(piece, spine);
    const records = writeKeys(text, spine, editsIn(piece, spine, "key"));
    if (!Object.keys({ ...edits, ...records }).length) continue;
    const tokens = spine.kind === "ends" ? tokensOfEnds(piece, spine, edits) : edits;
    if (spine.added) additions.push([spine.added, tokens, records]);
    else if (spine.columns) Object.entries(tokens).forEach(([line, token]) => writeToken(text, spine, line, token));
    for (const braces of spine.braces ?? []) {
      const changes = spine.kind === "ends" ? addedAndRemoved(editsIn(piece, spine)) : changedCadences(piece, spine, braces);
      writeBraces(text, braces, ...changes);
    }
  }
  // A verse's own spines stand next to it, so they go in first.
  additions.sort((a, b) => b[0].blanks.includes("**rhyme") - a[0].blanks.includes("**rhyme"));
  additions.forEach((addition) => text.addSpine(...addition));
  return text.bytes();
}

// Pieces that came from several files are named by segment lines, as in a filter's output.
async function streamOf(chosen) {
  const parts = [];
  let isLineOpen = false;
  for (const item of chosen) {
    const isNamed = item.heading && chosen.length > 1;
    // A file that lacks its last newline must not run on into the next.
    if (isLineOpen && item.startsLine) parts.push("\n");
    if (isNamed) parts.push(await inflated(item.heading).arrayBuffer());
    const bytes = await correctedBytes(item);
    parts.push(bytes);
    isLineOpen = bytes.length > 0 && !"\r\n".includes(String.fromCharCode(bytes.at(-1)));
  }
  return new Blob(parts, { type: "application/octet-stream" });
}

function download(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function fileName(piece, suffix) {
  const [, stem, number = ""] = /([^/]*?)(?:\.[a-z]{2,8})?(#\d+)?$/i.exec(piece.name);
  return (stem || "piece") + number.replace("#", "-") + suffix;
}

async function save(chosen, name) {
  if (!chosen.length) return say("No piece is marked as checked.");
  const prints = chosen.map(fingerprint);
  one("#unsaved").textContent = "saving…";
  download(await streamOf(chosen), name);
  chosen.forEach((piece, number) => {
    if (!piece.work) return;
    piece.saved = prints[number];
    store(piece);
  });
  showTools();
}

const saveAll = () => save(items, pieces.length > 1 ? "corrected.krn" : fileName(pieces[0], ".krn"));

function pictureOfScore() {
  usePaperWidth(true);
  const boxes = view.strips.map((strip) => strip.shownBox);
  const left = Math.min(...boxes.map(([x]) => x));
  const width = Math.max(...boxes.map(([x, , own]) => x + own)) - left;
  const root = shape("svg", { color: "black", "font-family": settings.fonts }, new DocumentFragment());
  root.append(one("#glyphs style").cloneNode(true));
  const glyphs = shape("defs", {}, root);
  shape("rect", { width: "100%", height: "100%", fill: "white", "stroke-width": 0 }, root);
  let height = 0;
  for (const { svg, shownBox } of view.strips) {
    shape("g", { transform: `translate(${-left} ${height - shownBox[1]})` }, root).append(...svg.cloneNode(true).childNodes);
    height += shownBox[3];
  }
  usePaperWidth(false);
  all(".cursor, .current-match", root).forEach((node) => node.remove());
  const used = new Set(all("use", root).map((use) => use.getAttribute("href").slice(1)));
  glyphs.append(...all("#glyphs defs > g").filter(({ id }) => used.has(id)).map((glyph) => glyph.cloneNode(true)));
  root.setAttribute("viewBox", `0 0 ${width} ${height}`);
  root.setAttribute("width", Math.round(width / settings.sizes.pixel));
  root.setAttribute("height", Math.round(height / settings.sizes.pixel));
  return new Blob([new XMLSerializer().serializeToString(root), "\n"], { type: "image/svg+xml" });
}
