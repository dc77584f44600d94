"use strict";
// Each column's least width, in ems.
const COLUMNS = { piece: 10, title: 12, matches: 6, phrases: 6, cadences: 9, key: 4, meter: 5, notes: 5, composer: 8 };
const one = (selector) => document.querySelector(selector);
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });

const pieces = [...document.querySelectorAll("script.piece")].map((node) => JSON.parse(node.textContent));
const columns = Object.keys(COLUMNS).filter((name) => pieces.some((piece) => (piece.cells[name] ?? "") !== ""));
let ordered = pieces;
let current = null;

function addRow(piece, index) {
  piece.number = index + 1;
  piece.text = folded([...Object.values(piece.cells), piece.words ?? ""].join("\n"));
  piece.row = one("tbody").appendChild(document.createElement("tr"));
  piece.row.classList.toggle("fault", "fault" in piece);
  piece.row.onclick = () => open(piece);
  for (const name of columns) {
    const cell = piece.row.insertCell();
    const value = piece.cells[name] ?? "";
    cell.title = value;
    // The end of a path tells pieces apart.
    cell.textContent = name === "piece" ? value.split("/").pop() : value;
  }
}

function addHeading(name) {
  const heading = one("thead tr").appendChild(document.createElement("th"));
  heading.appendChild(document.createElement("button")).textContent = name;
  heading.onclick = () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const value = (piece) => piece.cells[name] ?? "";
    const empty = (piece) => value(piece) === "";
    ordered = [...ordered].sort((a, b) => empty(a) - empty(b) || sign * collator.compare(value(a), value(b)));
    search();
  };
}

function search() {
  const terms = [...folded(one("#search").value).matchAll(/"([^"]*)"?|\S+/g)].map((term) => term[1] ?? term[0]);
  const rows = document.createDocumentFragment();
  one("tbody").replaceChildren();
  for (const piece of ordered) {
    if (terms.every((term) => piece.text.includes(term))) rows.append(piece.row);
  }
  one("#count").textContent = `${rows.childElementCount} of ${pieces.length}`;
  one("tbody").append(rows);
}

async function open(piece) {
  current?.row.removeAttribute("aria-current");
  current = piece;
  piece.row.setAttribute("aria-current", "true");
  piece.row.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", "#" + piece.number);
  const picture = piece.picture && (await unpacked(piece.picture));
  if (current !== piece) return;
  one("#name").textContent = piece.cells.piece;
  if (picture) one("#score").innerHTML = picture;
  else one("#score").textContent = "Not drawn: " + piece.fault;
  one("main").scrollTop = 0;
}

function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
}

function step(event) {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move) return;
  const shown = ordered.filter((piece) => piece.row.isConnected);
  const next = shown[shown.indexOf(current) + move];
  if (next) open(next);
  event.preventDefault();
}

const openLinked = () => open(pieces[Number(location.hash.slice(1)) - 1] ?? pieces[0]);
const widths = columns.map((name) => COLUMNS[name]);
const tracks = widths.map((width) => (width > 6 ? `minmax(${width}em, ${width}fr)` : `${width}em`));
one("table").style.setProperty("--columns", tracks.join(" "));
one("table").style.setProperty("--least", widths.reduce((sum, width) => sum + width) + "em");
columns.forEach(addHeading);
pieces.forEach(addRow);
search();
one("#search").oninput = search;
one("nav").onkeydown = step;
window.onhashchange = openLinked;
openLinked();
