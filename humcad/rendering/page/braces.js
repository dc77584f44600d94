// Keeping a voice's { } in step with corrected phrase ends.

// The notes that open and close phrases, once some ends are added and others removed.
function rebraced(braces, added, removed) {
  const before = new Set(ascending(Object.keys(braces.closing)));
  const changed = [...added.filter((note) => !before.has(note)), ...removed.filter((note) => before.has(note))];
  const ends = ascending(new Set([...before, ...added])).filter((note) => !removed.includes(note));
  const starts = new Set(ascending(Object.keys(braces.opening)));
  // Each phrase that a change touches is left with one start, and what follows the last end with none.
  [-1, ...ends].forEach((previous, number) => {
    const end = ends[number] ?? Infinity;
    if (!changed.some((note) => previous <= note && note <= end)) return;
    const inside = ascending(starts).filter((note) => previous < note && note <= end);
    inside.forEach((note) => starts.delete(note));
    const keepsStart = before.has(previous) || previous < 0;
    if (end < Infinity) starts.add((keepsStart ? inside[0] : null) ?? previous + 1);
  });
  return { starts, ends: new Set(ends) };
}

function writeBraces(text, braces, added, removed) {
  const { starts, ends } = rebraced(braces, added, removed);
  const sides = [
    [starts, braces.opening, braces.first, /&*\{/, (token) => "{" + token],
    [ends, braces.closing, braces.last, /&*\}/, (token) => token + "}"],
  ];
  for (const [wanted, written, places, sign, add] of sides) {
    for (const [note, own] of Object.entries(written)) {
      if (!wanted.has(Number(note))) own.forEach((place) => text.changeSubtoken(place, (token) => token.replace(sign, "")));
    }
    for (const note of wanted) if (!written[note]) text.changeSubtoken(places[note], add);
  }
}
