// Drawing the corrections over the engraving, which is otherwise left as it is.

const styled = (text, style = "") => [text.replaceAll(" ", "\xa0"), settings.spans[style]];

function rhymeColour(letters) {
  const number = [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 96, 0);
  return settings.colours.rhymes.at((number - 1) % settings.colours.rhymes.length);
}

// The elements of the open score that are about to change.
function taken(selector) {
  const found = all(selector, one("#score"));
  for (const node of found) view.strips.find(({ svg }) => svg === node.ownerSVGElement).isChanged = true;
  return found;
}

function addSpans(text, spans) {
  for (const [words, attributes] of spans) shape("tspan", attributes, text).textContent = words;
}

// The baseline of a row that the engraving left no room for.
function spareLane(strip, name) {
  if (!(name in strip.lanes)) {
    strip.shownBox[3] += settings.sizes.lane;
    strip.lanes[name] = strip.shownBox[1] + strip.shownBox[3] - settings.sizes.hook;
    strip.svg.setAttribute("viewBox", strip.shownBox.join(" "));
  }
  return strip.lanes[name];
}

const baselineIn = (strip, spine) => strip.baselines[spine.track] ?? spareLane(strip, spine.track);

function phraseBaselineIn(strip, spine) {
  if (spine.track in strip.baselines) return strip.baselines[spine.track];
  if (!strip.lanes.above) {
    const { lane, hook } = settings.sizes;
    strip.lanes.above = strip.shownBox[1] + lane - 2 * hook;
    strip.shownBox[1] -= 2 * hook;
    strip.shownBox[3] += 2 * hook;
    strip.svg.setAttribute("viewBox", strip.shownBox.join(" "));
  }
  return strip.lanes.above;
}

function removeLabel(spine, line) {
  taken(`[data-label="${spine.track}:${line}"]`).forEach((label) => label.remove());
}

function drawLabel(spine, line, spans, colour, baseline = baselineIn) {
  const { strip, x } = view.places.get(Number(line));
  strip.isChanged = true;
  const others = all(`[data-label^="${spine.track}:"] text`, strip.svg);
  const group = shape("g", { "data-label": `${spine.track}:${line}` }, strip.svg);
  const text = shape("text", { x, y: baseline(strip, spine), fill: colour }, group);
  addSpans(text, spans);
  // The notes cannot move aside, so a label that finds no room goes underneath.
  const own = text.getBBox();
  const touches = (other) => {
    const box = other.getBBox();
    return other.getAttribute("y") === text.getAttribute("y") && box.x < own.x + own.width && own.x < box.x + box.width;
  };
  for (let lane = 1; spine.kind !== "ends" && others.some(touches); lane++) {
    text.setAttribute("y", spareLane(strip, `${spine.track}+${lane}`));
  }
}

function colourNotes(selector, isCadence) {
  for (const note of taken(selector)) {
    note.querySelector(":scope > title")?.remove();
    for (const name of ["fill", "color"]) note.setAttribute(name, isCadence ? settings.colours.cadence : "black");
  }
}

function drawBracket(spine, first, last, colour) {
  const { note, drop, hook } = settings.sizes;
  const [start, stop] = [view.places.get(first), view.places.get(last)];
  for (const strip of view.strips.slice(view.strips.indexOf(start.strip), view.strips.indexOf(stop.strip) + 1)) {
    const y = phraseBaselineIn(strip, spine) + drop;
    const left = strip === start.strip ? [start.x, y + hook, start.x, y] : [strip.span[0], y];
    const right = strip === stop.strip ? [stop.x + note, y, stop.x + note, y + hook] : [strip.span[1], y];
    const style = { "data-bracket": spine.track, "stroke-width": 22, fill: "none", color: colour };
    shape("polyline", { ...style, points: [...left, ...right].join(" ") }, strip.svg);
    strip.isChanged = true;
  }
}

function drawEnds(piece, spine, edits) {
  const ends = corrected(piece, spine);
  for (const note of Object.keys(edits)) {
    const [line] = spine.notes[note];
    const [, printed] = degreeOf(piece, spine, note);
    for (const own of [line, ...(spine.ends[note] ?? [])]) {
      removeLabel(spine, own);
      colourNotes(spine.parts.map((part) => `[data-note="${part}:${own}"]`).join(), own === line && ends[note]);
    }
    if (ends[note]) drawLabel(spine, line, [styled(printed, "bold")], settings.colours.cadence, phraseBaselineIn);
  }
  taken(`[data-bracket="${spine.track}"]`).forEach((bracket) => bracket.remove());
  const [braces] = spine.braces;
  const phrases = braces ? rebraced(braces, ...addedAndRemoved(editsIn(piece, spine))) : { starts: [], ends: Object.keys(ends) };
  const starts = ascending(phrases.starts);
  let first = 0;
  for (const end of ascending(phrases.ends)) {
    const start = starts.find((note) => first <= note && note <= end) ?? first;
    drawBracket(spine, spine.notes[start][0], spine.notes[end][1], settings.colours[braces ? "marks" : "cadence"]);
    first = end + 1;
  }
}

function addedAndRemoved(edits) {
  const notes = ascending(Object.keys(edits));
  return [notes.filter((note) => edits[note]), notes.filter((note) => !edits[note])];
}

function numeralSpans(token, minor) {
  try {
    return readChord(token, minor).spans;
  } catch {
    return [styled(token)];
  }
}

function drawNumerals(piece, spine, edits) {
  const [labels, keys] = [corrected(piece, spine), corrected(piece, spine, "key")];
  const lines = new Set(ascending([...Object.keys(edits), ...Object.keys(editsIn(piece, spine, "key"))]));
  // The engraving prints a key that has no chord of its own with the next chord.
  for (const line of lines.size ? ascending(Object.keys(spine.keys)) : []) {
    const next = ascending(Object.keys(spine.labels)).find((own) => own >= line);
    if (next !== line) [line, next ?? line].forEach((own) => lines.add(own));
  }
  lines.forEach((line) => removeLabel(spine, line));
  for (const line of lines) {
    const key = keys[line] ? [styled(`${keyEntry(keys[line])?.[1] ?? keys[line]}: `, "bold")] : [];
    const chord = labels[line] && labels[line] !== "r" ? numeralSpans(labels[line], isMinorAt(piece, spine, line)) : [];
    if (key.length + chord.length) drawLabel(spine, line, [...key, ...chord], settings.colours.harm);
  }
}

function drawCadenceTypes(piece, spine, edits) {
  for (const [line, type] of Object.entries(edits)) {
    removeLabel(spine, line);
    colourNotes(`[data-note$=":${line}"]`, type);
    if (type) drawLabel(spine, line, [styled(type, "bold")], settings.colours.cadence);
  }
}

function drawScheme(piece, spine, edits) {
  for (const [line, letters] of Object.entries(edits)) {
    removeLabel(spine, line);
    if (letters) drawLabel(spine, line, [styled(letters, "bold")], rhymeColour(letters));
  }
}

function drawRhymes(piece, spine, edits) {
  for (const [syllables, line] of spine.words.filter(([, line]) => line in edits)) {
    const texts = taken(syllables.map((own) => `[data-sung="${spine.verse}:${own}"]`).join());
    for (const text of texts) text.setAttribute("fill", edits[line] ? rhymeColour(edits[line]) : "black");
    texts.at(-1)?.querySelector("tspan[dy]")?.remove();
    if (texts.length && edits[line]) addSpans(texts.at(-1), [styled(edits[line], "raised")]);
  }
}

const DRAWERS = { ends: drawEnds, harm: drawNumerals, cadence: drawCadenceTypes, scheme: drawScheme, rhyme: drawRhymes };

function drawCorrections() {
  view.strips.filter((strip) => strip.isChanged).forEach(resetStrip);
  for (const spine of view.strips.length ? (view.model?.spines ?? []) : []) {
    const edits = relabelled(view.piece, spine);
    if (Object.keys(edits).length || spine.kind === "harm") DRAWERS[spine.kind](view.piece, spine, edits);
  }
}
