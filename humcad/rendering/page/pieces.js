// The pieces that Python wrote into the page, and unpacking them.

const one = (selector) => document.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const say = (message) => (one("#message").textContent = message);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Every stretch of the input, in order. The comment after its row holds its Humdrum, its model and its pictures.
const items = all("script.piece").map((node) => ({ cells: {}, ...JSON.parse(node.textContent), node }));
const pieces = items.filter((item) => !item.hidden);
const PARTS = ["source", "model", "pictures"];
let settings;

function inflated(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

const unpacked = (item, part) => inflated(item.node.nextSibling.data.split(" ")[PARTS.indexOf(part)]);

async function modelOf(piece) {
  if (piece.fault) return { spines: [], moments: [], doubts: [], matches: [] };
  return (piece.model ??= await unpacked(piece, "model").json());
}

// The index of the last entry whose key is at most the value, or -1.
function lastUpTo(entries, value, key = (entry) => entry[0]) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(entries[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const ascending = (numbers) => [...numbers].map(Number).sort((a, b) => a - b);
