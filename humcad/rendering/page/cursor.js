// The place in the score that the user is at, and going from doubt to doubt.

// How far from a note a click may be, across and above or below its staff.
const [REACH, STAFF_REACH] = [330, 350];

const spineOf = (...kinds) => view.model?.spines.find((spine) => kinds.includes(spine.kind));
const noteAt = (spine, line) => Math.max(lastUpTo(spine.notes, line), 0);

// Where only a melody's phrases and rhymes can be corrected, the cursor passes over rests and ties.
function stops() {
  const melody = !spineOf("harm", "cadence") && view.model.spines.filter(({ kind }) => kind === "ends");
  return (melody.length === 1 ? melody[0].notes : view.model.moments).map(([line]) => line);
}

function drawCursor() {
  one(".cursor")?.remove();
  const place = view.places.get(view.line);
  if (!place) return null;
  const { note, hook } = settings.sizes;
  const heights = Object.values(place.strip.staves).flat();
  const [top, bottom] = heights.length ? [Math.min(...heights), Math.max(...heights)] : [0, place.strip.box[3]];
  const box = { x: place.x - hook, y: top - 2 * hook, width: note + 2 * hook, height: bottom - top + 4 * hook };
  return shape("rect", { class: "cursor", rx: 60, ...box }, place.strip.svg);
}

function moveCursor(line, scrolls = true) {
  view.line = line;
  say("");
  const cursor = drawCursor();
  showEditor();
  if (scrolls) cursor?.ownerSVGElement.scrollIntoView({ block: "nearest" });
}

function stepCursor(move) {
  if (!view.model) return;
  const lines = stops();
  const from = view.line ?? -1;
  const next = move > 0 ? lines.find((line) => line > from) : lines.findLast((line) => line < from || from < 0);
  if (next !== undefined) moveCursor(next);
}

function clickAt(strip, event) {
  if (!view.model?.spines.length || !strip.moments.length) return;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(strip.svg.getScreenCTM().inverse());
  const named = (name) => event.target.closest(`[data-${name}]`)?.dataset[name].split(":").map(Number);
  const [label, sung, note] = ["label", "sung", "note"].map(named);
  const distance = (line) => Math.abs(view.places.get(line).x + settings.sizes.note / 2 - x);
  const near = stops().filter((line) => view.places.get(line).strip === strip);
  const line = (label ?? sung ?? note)?.[1] ?? near.sort((a, b) => distance(a) - distance(b))[0];
  if (line === undefined) return;
  moveCursor(line, false);
  const spines = view.model.spines;
  if (label) return focusField(spines.find(({ track }) => track === label[0]));
  if (sung) return focusField(spines.find(({ verse }) => verse === sung[0]));
  const isOnStaff = (part) => {
    const [top, bottom] = strip.staves[part] ?? [];
    return note ? part === note[0] : top - STAFF_REACH < y && y < bottom + STAFF_REACH / 2 && distance(line) < REACH;
  };
  const melody = spines.find((spine) => spine.kind === "ends" && spine.parts.some(isOnStaff));
  if (melody) toggleEnd(melody);
}

// The lines of the doubtful labels that nobody has corrected.
function openDoubts(piece, { doubts, spines }) {
  const isSettled = ([line, track]) => {
    const spine = spines.find((own) => own.track === track);
    return spine && (spine.kind === "ends" ? noteAt(spine, line) : line) in editsIn(piece, spine);
  };
  return doubts.filter((doubt) => !isSettled(doubt)).map(([line]) => line);
}

// Through the list's pieces from the open one, round to its start again. Checked pieces are passed over.
async function stepDoubt(move) {
  const ordered = move > 0 ? list.shown : [...list.shown].reverse();
  const place = ordered.indexOf(view.piece);
  const round = [view.piece, ...ordered.slice(place + 1), ...ordered.slice(0, place + 1)];
  for (const [count, piece] of round.entries()) {
    if (!piece?.cells.doubts || piece.work?.checked) continue;
    const lines = openDoubts(piece, await modelOf(piece));
    const isAhead = (line) => count > 0 || view.line === null || move * (line - view.line) > 0;
    const line = move > 0 ? lines.find(isAhead) : lines.findLast(isAhead);
    if (line === undefined) continue;
    if (piece !== view.piece) await open(piece);
    return piece === view.piece && moveCursor(line);
  }
  say("No doubtful label is left in the unchecked pieces of the list.");
}
