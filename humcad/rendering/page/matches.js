// A query's matches: their list, and stepping through them from piece to piece.

let currentMatch = null;

function listMatches() {
  const { piece, model } = view;
  currentMatch = null;
  one("#matches").hidden = piece?.cells.matches === undefined;
  one("#query").textContent = (piece?.queries ?? []).map((query) => `“${query}”`).join(", ") || "Query";
  one("#match").textContent = "no match in this piece";
  const rows = (model?.matches ?? []).map(([number, place, parts], count) => {
    const words = [place, parts.join(", ")].filter(Boolean).join(" · ");
    return element("li", {}, element("button", { onclick: () => showMatch(count) }, `${number}. ${words}`));
  });
  one("#matches ol").replaceChildren(...rows);
}

function drawMatch() {
  all(".current-match").forEach((outline) => outline.remove());
  return all(`[data-match="${currentMatch}"]`).map((band) => {
    const box = Object.fromEntries(["x", "y", "width", "height", "rx"].map((name) => [name, band.getAttribute(name)]));
    return shape("rect", { class: "current-match", ...box }, band.ownerSVGElement);
  });
}

function showMatch(count) {
  currentMatch = count;
  one("#match").textContent = `${count + 1} of ${view.model.matches.length}`;
  one("#matches [aria-current]")?.removeAttribute("aria-current");
  const button = one("#matches ol").children[count].firstChild;
  button.setAttribute("aria-current", "true");
  button.scrollIntoView({ block: "nearest" });
  drawMatch()[0]?.scrollIntoView({ block: "center" });
}

async function stepMatch(move) {
  if (!view.model) return;
  if (currentMatch !== null && view.model.matches[currentMatch + move]) return showMatch(currentMatch + move);
  const ordered = move > 0 ? list.shown : [...list.shown].reverse();
  const place = ordered.indexOf(view.piece) + 1;
  const piece = [...ordered.slice(place), ...ordered.slice(0, place)].find(({ cells }) => cells.matches);
  if (!piece) return;
  if (piece !== view.piece) await open(piece);
  if (piece === view.piece) showMatch(move > 0 ? 0 : view.model.matches.length - 1);
}
