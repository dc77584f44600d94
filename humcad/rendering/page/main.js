// The buttons and the keys, and starting the page.

function showTools() {
  const { piece, strips } = view;
  const unsaved = pieces.filter(isUnsaved).length;
  const warning = storageFails ? "; this browser will not keep corrections over a reload" : "";
  one("#unsaved").textContent = unsaved ? `${unsaved} not saved${warning}` : "";
  one("#checked").checked = Boolean(piece?.work?.checked);
  const usable = {
    checked: piece,
    save: piece,
    undo: steps.done.length,
    redo: steps.undone.length,
    revert: piece && isCorrected(piece),
    "save-svg": strips.length,
    print: strips.length,
  };
  for (const [id, isUsable] of Object.entries(usable)) one("#" + id).disabled = !isUsable;
  if (view.line === null) showEditor();
}

// After a piece's corrections or its mark have changed.
function showWork(piece) {
  refreshRow(piece);
  showTools();
  if (piece !== view.piece || !view.model) return;
  drawCorrections();
  drawCursor();
  drawMatch();
  refreshEditor();
}

function toggleChecked() {
  if (view.piece && settings.correctable) changeWork(view.piece, { checked: !view.piece.work?.checked });
}

function toggleHelp() {
  one("#help").hidden = !one("#help").hidden;
  one("#keys").setAttribute("aria-expanded", !one("#help").hidden);
}

// Space is for a phrase end, and in several voices for a cadence.
function markEnd() {
  if (!spineOf("ends")) focusField("cadence");
  else if (view.line !== null) toggleEnd(spineOf("ends"));
}

function deleteLabel() {
  const spine = spineOf("ends", "harm");
  if (!spine || view.line === null) return;
  if (spine.kind === "harm") correct(view.piece, [spine, "harm", placeIn(spine, "harm"), ""]);
  else if (noteAt(spine, view.line) in corrected(view.piece, spine)) toggleEnd(spine);
}

function openFirstResult() {
  if (!list.shown.length) return;
  open(list.shown[0]);
  one("#sheet").focus();
}

const BUTTONS = {
  checked: toggleChecked,
  doubt: () => stepDoubt(1),
  undo,
  redo,
  revert: () => changeWork(view.piece, { edits: {}, cells: {} }),
  save: () => save([view.piece], fileName(view.piece, ".krn")),
  "save-checked": () => save(pieces.filter((piece) => piece.work?.checked), "checked.krn"),
  "save-all": saveAll,
  "save-svg": () => download(pictureOfScore(), fileName(view.piece, ".svg")),
  print: () => print(),
  keys: toggleHelp,
  "previous-match": () => stepMatch(-1),
  "next-match": () => stepMatch(1),
};
const LIST_KEYS = { ArrowDown: () => stepPiece(1), ArrowUp: () => stepPiece(-1) };
const SEARCH_KEYS = { ...LIST_KEYS, Enter: openFirstResult };
const CONTROL_KEYS = { z: undo, Z: redo, y: redo };
const SCORE_KEYS = {
  ...LIST_KEYS,
  ArrowRight: () => stepCursor(1),
  ArrowLeft: () => stepCursor(-1),
  " ": markEnd,
  Enter: () => (spineOf("harm") ? focusField("harm") : markEnd()),
  Delete: deleteLabel,
  Backspace: deleteLabel,
  k: () => focusField("key"),
  c: () => focusField("cadence"),
  r: () => focusField("scheme", "rhyme"),
  d: () => stepDoubt(1),
  D: () => stepDoubt(-1),
  n: () => stepMatch(1),
  p: () => stepMatch(-1),
  x: toggleChecked,
  "/": () => one("#search").focus(),
  "?": toggleHelp,
};

function actionOf({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = /^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  const isTyping = target.matches("input[type=text], #search");
  if (altKey) return null;
  if (ctrlKey || metaKey) {
    if (!settings.correctable) return null;
    // A label that is being typed is saved too, unless it is refused.
    if (name === "s") return () => (target.type !== "text" || target.onchange()) && saveAll();
    return !isTyping && lookUp(CONTROL_KEYS, name);
  }
  if (isTyping) return target.id === "search" && lookUp(SEARCH_KEYS, name);
  return !(target.matches("button, input") && [" ", "Enter"].includes(key)) && lookUp(SCORE_KEYS, name);
}

async function start() {
  settings = await inflated(one("#settings").textContent).json();
  document.body.classList.toggle("single", pieces.length === 1);
  document.body.classList.toggle("read-only", !settings.correctable);
  one("#doubt").hidden = !pieces.some((piece) => piece.cells.doubts);
  for (const [id, action] of Object.entries(BUTTONS)) {
    one("#" + id).onclick = (event) => {
      // After a click the keys are the score's again.
      if (event.detail) one("#sheet").focus();
      action();
    };
  }
  document.onkeydown = (event) => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  };
  startList();
  if (settings.correctable) startCorrections();
  startSheet();
  addEventListener("hashchange", readAddress);
  one("#sheet").focus();
  await (pieces.length ? readAddress() : showNothing("There is no piece."));
  indexSlowly();
}

const started = start();
