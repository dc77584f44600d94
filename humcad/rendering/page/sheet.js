// The open piece: its systems, each a picture of its own, in the engraving that suits the window.

const SVG = "http://www.w3.org/2000/svg";
// Below this scale the labels are too small to read, and above that the notes are needlessly large.
const [LEAST_SCALE, MOST_SCALE] = [0.7, 1.15];
const view = { piece: null, model: null, layouts: [], strips: [], places: new Map(), line: null, printing: false };
let lastAsked = null;

function shape(tag, attributes, parent) {
  const made = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const pixelsOf = (strips) => strips[0].box[2] / settings.sizes.pixel;

function resetStrip(strip) {
  strip.svg.innerHTML = strip.body;
  strip.shownBox = [...strip.box];
  strip.lanes = {};
  strip.isChanged = false;
  strip.svg.setAttribute("viewBox", strip.shownBox.join(" "));
}

function showLayout(strips) {
  view.strips = strips;
  view.places = new Map(strips.flatMap((strip) => strip.moments.map(([line, x]) => [line, { strip, x }])));
  const score = one("#score");
  score.replaceChildren();
  score.style.maxWidth = MOST_SCALE * pixelsOf(strips) + "px";
  for (const strip of strips) {
    strip.svg = shape("svg", { color: "black", "font-family": settings.fonts }, score);
    strip.svg.onclick = (event) => clickAt(strip, event);
    resetStrip(strip);
  }
  drawCorrections();
  drawCursor();
  drawMatch();
}

function fitWindow() {
  const [wide, narrow = wide] = view.layouts;
  if (!wide) return;
  const fits = view.printing || one("#sheet").clientWidth >= LEAST_SCALE * pixelsOf(wide);
  const strips = fits ? wide : narrow;
  if (strips !== view.strips) showLayout(strips);
}

// Paper and saved pictures get the full width, whatever the window.
function usePaperWidth(printing) {
  view.printing = printing;
  fitWindow();
}

function showNothing(reason, piece = null, model = null) {
  Object.assign(view, { piece, model, layouts: [], strips: [], places: new Map(), line: null });
  one("#name").textContent = piece?.name ?? "";
  one("#score").textContent = reason;
  one("#sheet").scrollTop = 0;
  say("");
  markRow(piece);
  listMatches();
  showTools();
}

async function open(piece) {
  // The list moves on at once, so that a key held down is not slowed by the pictures.
  Object.assign(view, { piece: (lastAsked = piece), model: null });
  markRow(piece);
  const [model, layouts] = await Promise.all([modelOf(piece), piece.fault ? [] : unpacked(piece, "pictures").json()]);
  if (lastAsked !== piece) return;
  showNothing(piece.cells.fault ?? "", piece, model);
  document.title = piece.cells.title || piece.name;
  writeAddress();
  view.layouts = layouts;
  fitWindow();
  showTools();
  if (model.matches.length) showMatch(0);
}

function startSheet() {
  new ResizeObserver(fitWindow).observe(one("#sheet"));
  addEventListener("beforeprint", () => usePaperWidth(true));
  addEventListener("afterprint", () => usePaperWidth(false));
}
