// The list of pieces: its rows, its order, and the address that keeps them.

const COLUMNS = "title piece state composer key meter notes phrases matches doubts family firmness cadences fault".split(" ");
// Rows are made as they come into view, so that a search of thousands stays quick.
const ROWS_AT_ONCE = 60;
const collator = new Intl.Collator(undefined, { numeric: true });
const list = { columns: [], sort: "", ordered: pieces, shown: pieces };

function rowOf(piece) {
  const cells = list.columns.map((name) => element("td", { className: name }, String(piece.cells[name] ?? "")));
  piece.row = element("tr", {}, ...cells);
  if (piece === view.piece) piece.row.setAttribute("aria-current", "true");
  piece.row.onclick = ({ target }) => {
    if (target.className === "family") searchFor(`family:"${piece.cells.family}"`);
    open(piece);
  };
  return piece.row;
}

function refreshRow(piece) {
  if (piece.row?.isConnected) piece.row.replaceWith(rowOf(piece));
}

function showRows(count) {
  const body = one("tbody");
  body.append(...list.shown.slice(body.childElementCount, count).map(rowOf));
}

function markRow(piece) {
  one("tbody [aria-current]")?.removeAttribute("aria-current");
  const place = list.shown.indexOf(piece);
  if (place < 0) return;
  showRows(place + ROWS_AT_ONCE / 2);
  piece.row.setAttribute("aria-current", "true");
  piece.row.scrollIntoView({ block: "nearest" });
}

function searchFor(query) {
  if (one("#search").value !== query) one("#search").value = query;
  list.shown = list.ordered.filter(matcher(query));
  one("#count").textContent = `${list.shown.length} of ${pieces.length}`;
  one("tbody").replaceChildren();
  one("#list").scrollTop = 0;
  showRows(ROWS_AT_ONCE);
}

// `sort` is a column's name, with a minus for the descending order. Empty cells come last.
function sortBy(sort) {
  const name = sort.replace(/^-/, "");
  const sign = name === sort ? 1 : -1;
  list.sort = list.columns.includes(name) ? sort : "";
  for (const heading of all("thead th")) {
    if (heading.textContent === name) heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    else heading.removeAttribute("aria-sort");
  }
  const value = (piece) => piece.cells[name] ?? "";
  const empty = (piece) => value(piece) === "";
  const compare = (a, b) => empty(a) - empty(b) || sign * collator.compare(value(a), value(b));
  list.ordered = list.sort ? [...pieces].sort(compare) : pieces;
}

function headingOf(name) {
  const onclick = () => {
    sortBy(list.sort === name ? "-" + name : name);
    searchFor(one("#search").value);
    writeAddress();
  };
  return element("th", { onclick }, element("button", {}, name));
}

function stepPiece(move) {
  const next = list.shown[list.shown.indexOf(view.piece) + move];
  if (next) open(next);
}

const namesakes = (name) => pieces.filter((piece) => piece.name === name);

function writeAddress() {
  const nth = view.piece ? namesakes(view.piece.name).indexOf(view.piece) + 1 : 0;
  const fields = { piece: view.piece?.name, nth: nth > 1 && nth, search: one("#search").value, sort: list.sort };
  const address = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  // A browser refuses addresses that change too quickly, as under a key that is held down.
  try {
    history.replaceState(null, "", "#" + address);
  } catch {}
}

// An address names a piece, or gives its number, as in #12.
function readAddress() {
  const hash = location.hash.slice(1);
  const address = new URLSearchParams(hash);
  sortBy(address.get("sort") ?? "");
  searchFor(address.get("search") ?? "");
  const asked = /^\d+$/.test(hash) ? hash : address.get("piece");
  if (asked === null) {
    const shown = list.shown.length ? list.shown : pieces;
    return open(shown.find((piece) => piece.cells.matches) ?? shown.find((piece) => !piece.fault) ?? shown[0]);
  }
  const piece = asked === hash ? pieces[hash - 1] : namesakes(asked)[(address.get("nth") ?? 1) - 1];
  return piece ? open(piece) : showNothing(`This page has no piece ${asked}.`);
}

function startDivider() {
  const divider = one("#divider");
  const moveTo = (x) => document.body.style.setProperty("--list", x + "px");
  divider.onpointerdown = (event) => {
    divider.setPointerCapture(event.pointerId);
    event.preventDefault();
  };
  divider.onpointermove = (event) => divider.hasPointerCapture(event.pointerId) && moveTo(event.clientX);
  divider.onkeydown = (event) => {
    const move = { ArrowLeft: -40, ArrowRight: 40 }[event.key];
    if (!move) return;
    moveTo(one("nav").offsetWidth + move);
    event.stopPropagation();
  };
}

function startList() {
  for (const [name, values] of Object.entries(settings.columns)) {
    items.forEach((item, number) => (item.cells[name] = values[number] ?? ""));
  }
  for (const piece of pieces) {
    piece.cells.piece = piece.name;
    if (piece.fault) piece.cells.fault = "Not drawn: " + piece.fault;
  }
  const isUsed = (name) => pieces.some((piece) => (piece.cells[name] ?? "") !== "");
  list.columns = COLUMNS.filter((name) => (name === "state" ? settings.correctable : isUsed(name)));
  one("thead tr").append(...list.columns.map(headingOf));
  one("#search").oninput = ({ target }) => {
    searchFor(target.value);
    writeAddress();
  };
  one("#list").onscroll = ({ target }) => {
    const isNearEnd = target.scrollHeight - target.scrollTop < 3 * target.clientHeight;
    if (isNearEnd) showRows(one("tbody").childElementCount + ROWS_AT_ONCE);
  };
  startDivider();
}
