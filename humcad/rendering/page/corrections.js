// The user's work on each piece: its corrections and its mark, with undo, kept in the browser's storage.
//
// A correction is named kind/track/place. The place is a line, or for a phrase end a note. Its value is the
// new token, empty for a deletion; for a phrase end it is true or false.

const STORE = "cadview:";
const NO_WORK = { edits: {}, checked: false, cells: {} };
const MOST_UNDONE = 200;
const piecesById = new Map(pieces.map((piece) => [piece.id, piece]));
let steps = { done: [], undone: [] };
let storageFails = false;

const editsOf = (piece) => (piece.work ?? NO_WORK).edits;
const isCorrected = (piece) => Object.keys(editsOf(piece)).length > 0;
const fingerprint = (piece) => JSON.stringify(Object.entries(editsOf(piece)).sort());
const isUnsaved = (piece) => Boolean(piece.work) && fingerprint(piece) !== (piece.saved ?? "[]");

// A spine's corrections of one kind, by their place.
function editsIn(piece, spine, kind = spine.kind) {
  const prefix = `${kind}/${spine.track}/`;
  const own = Object.entries(editsOf(piece)).filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value]));
}

function written(spine, kind) {
  if (kind === "ends") return Object.fromEntries(Object.keys(spine.ends).map((note) => [note, true]));
  if (kind === "key") return Object.fromEntries(Object.entries(spine.keys).map(([line, own]) => [line, own.at(-1)[1]]));
  return spine.labels;
}

// What a spine says with its corrections, by place.
function corrected(piece, spine, kind = spine.kind) {
  const entries = Object.entries({ ...written(spine, kind), ...editsIn(piece, spine, kind) });
  return Object.fromEntries(entries.filter(([, value]) => value));
}

function keyInForce(piece, spine, line) {
  const keys = corrected(piece, spine, "key");
  return keys[ascending(Object.keys(keys)).findLast((own) => own <= line)];
}

const isMinorAt = (piece, spine, line) => keyEntry(keyInForce(piece, spine, line) ?? spine.home)?.[2] ?? false;

// A song's key at a line, if the user has corrected any. Its first record also holds before it.
function correctedSongKey(piece, line) {
  const spine = piece.model.spines.find(({ kind }) => kind === "tonic");
  if (!spine || !Object.keys(editsIn(piece, spine, "key")).length) return undefined;
  return keyEntry(keyInForce(piece, spine, line) ?? Object.values(corrected(piece, spine, "key"))[0] ?? spine.home);
}

// The token and the print of a note's scale degree.
function degreeOf(piece, spine, note) {
  const [, , , tonic, mode] = correctedSongKey(piece, spine.notes[note][0]) ?? [];
  return mode ? settings.degrees[mode][spine.fifths[note] - tonic] : spine.notes[note].slice(2);
}

// The corrections of a spine's labels, with the phrase ends that a corrected key gives another degree.
function relabelled(piece, spine) {
  const edits = editsIn(piece, spine);
  if (spine.kind !== "ends" || !spine.columns) return edits;
  const moved = Object.keys(spine.ends).filter((note) => degreeOf(piece, spine, note)[0] !== spine.notes[note][2]);
  return { ...Object.fromEntries(moved.map((note) => [note, true])), ...edits };
}

// The cells of its row that the corrections change.
function correctedCells(piece) {
  const key = correctedSongKey(piece, 0);
  const cells = key ? { key: key[1] } : {};
  const spine = piece.model.spines.findLast(({ kind }) => kind === "ends" || kind === "cadence");
  if (!spine || !Object.keys(relabelled(piece, spine)).length) return cells;
  const labels = Object.entries(corrected(piece, spine));
  const words = labels.map(([place, label]) => (spine.kind === "ends" ? degreeOf(piece, spine, place)[1] : label));
  return { ...cells, phrases: words.length, cadences: words.join(" ") };
}

// Each change is [spine, kind, place, value]. One that restores what was written is no correction.
function correct(piece, ...changes) {
  const edits = { ...editsOf(piece) };
  for (const [spine, kind, place, value] of changes) {
    const name = `${kind}/${spine.track}/${place}`;
    if ((value || "") === (written(spine, kind)[place] ?? "")) delete edits[name];
    else edits[name] = value;
  }
  changeWork(piece, { edits, cells: correctedCells({ ...piece, work: { edits } }) });
}

function changeWork(piece, change) {
  const before = piece.work ?? NO_WORK;
  const after = { ...before, ...change };
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  steps.done = [...steps.done.slice(1 - MOST_UNDONE), { id: piece.id, line: view.line, before, after }];
  steps.undone = [];
  setWork(piece, after);
}

async function retrace(from, to, side) {
  const step = steps[from].pop();
  if (!step) return;
  steps[to].push(step);
  const piece = piecesById.get(step.id);
  setWork(piece, step[side]);
  if (piece !== view.piece) await open(piece);
  if (step.line !== null) moveCursor(step.line);
}

const undo = () => retrace("done", "undone", "before");
const redo = () => retrace("undone", "done", "after");

function setWork(piece, work) {
  adopt(piece, work);
  store(piece);
  showWork(piece);
}

function adopt(piece, work) {
  piece.work = work;
  piece.written ??= piece.cells;
  const state = [work.checked && "✓ checked", isCorrected(piece) && "corrected"].filter(Boolean).join(", ");
  piece.cells = { ...piece.written, ...work.cells, state };
}

function store(piece) {
  try {
    localStorage.setItem(STORE + piece.id, JSON.stringify({ work: piece.work, saved: piece.saved }));
    sessionStorage.setItem(STORE + location.pathname, JSON.stringify(steps));
  } catch {
    storageFails = true;
  }
}

function restore(key, text) {
  const piece = key?.startsWith(STORE) && piecesById.get(key.slice(STORE.length));
  if (!piece) return null;
  const { work = NO_WORK, saved } = JSON.parse(text) ?? {};
  piece.saved = saved;
  adopt(piece, work);
  return piece;
}

function startCorrections() {
  try {
    for (const key of Object.keys(localStorage)) restore(key, localStorage.getItem(key));
    const kept = JSON.parse(sessionStorage.getItem(STORE + location.pathname)) ?? steps;
    const known = (own) => own.filter(({ id }) => piecesById.has(id));
    steps = { done: known(kept.done), undone: known(kept.undone) };
  } catch {
    storageFails = true;
  }
  // Another tab has the same piece.
  addEventListener("storage", ({ key, newValue }) => {
    const piece = newValue && restore(key, newValue);
    if (piece) showWork(piece);
  });
  addEventListener("beforeunload", (event) => {
    if (pieces.some((piece) => isUnsaved(piece) || (storageFails && piece.work?.checked))) event.preventDefault();
  });
}
