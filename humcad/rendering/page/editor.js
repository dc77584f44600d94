// The fields under the score, in which the labels at the cursor are corrected.

function toggleEnd(spine) {
  const note = noteAt(spine, view.line);
  const ends = corrected(view.piece, spine);
  if (ends[note] && note === spine.final) {
    showEditor();
    return say("The final note always ends a phrase.");
  }
  // The first end that a song is given brings that of its final.
  const final = Object.keys(ends).length ? [] : [[spine, "ends", spine.final, true]];
  correct(view.piece, ...final, [spine, "ends", note, !ends[note]]);
}

// The line on which the spine has its label for the cursor's place: a rhyme's is at the end of its word.
function placeIn(spine, kind) {
  if (spine.words) return spine.words[lastUpTo(spine.words, view.line, ([syllables]) => syllables[0])]?.[1];
  // A song's key is corrected where it is written, so that it changes for all the notes that it governs.
  if (spine.kind === "tonic") {
    const lines = ascending(Object.keys(spine.keys));
    return lines.findLast((line) => line <= view.line) ?? lines[0] ?? view.model.moments[0]?.[0];
  }
  if (kind !== "key" && view.line in spine.labels) return view.line;
  // A grace note's label is that of the note that it leads to.
  return view.model.moments.find(([line]) => line >= view.line)?.[0];
}

// Returns whether the text could be read.
function commit(piece, spine, kind, place, input) {
  const typed = input.value.trim();
  if (typed === input.defaultValue) return true;
  try {
    const token = typed && READERS[kind](typed, kind === "harm" && isMinorAt(piece, spine, place));
    const needsKey = kind === "harm" && token && spine.added && !keyInForce(piece, spine, place);
    input.defaultValue = input.value = token;
    say("");
    correct(piece, [spine, kind, place, token], ...(needsKey ? [[spine, "key", place, spine.home]] : []));
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    input.setAttribute("aria-invalid", "true");
    say(error.message);
    return false;
  }
}

function textField(spine, kind, name) {
  const { piece } = view;
  const place = placeIn(spine, kind);
  const input = element("input", { type: "text", name: kind, spellcheck: false, disabled: place === undefined, spine });
  input.setAttribute("autocapitalize", "off");
  input.setAttribute("autocomplete", "off");
  input.refresh = () => {
    const token = corrected(piece, spine, kind)[place] ?? "";
    input.defaultValue = input.value = kind === "key" ? token.replace(/:$/, "") : token;
    input.removeAttribute("aria-invalid");
    if (kind === "key") input.placeholder = (keyInForce(piece, spine, place) ?? spine.home).replace(/:$/, "");
  };
  input.onchange = () => commit(piece, spine, kind, place, input);
  input.onkeydown = (event) => {
    if (event.key === "Escape") {
      input.refresh();
      say("");
    }
    if (["Escape", "Enter"].includes(event.key) && input.onchange()) one("#sheet").focus();
  };
  return element("label", {}, name + " ", input);
}

function endField(spine) {
  const input = element("input", { type: "checkbox", name: "ends", onchange: () => toggleEnd(spine) });
  input.refresh = () => (input.checked = noteAt(spine, view.line) in corrected(view.piece, spine));
  return element("label", {}, input, " " + spine.name);
}

function fieldsOf(spine) {
  if (spine.kind === "ends") return [endField(spine)];
  if (spine.kind === "tonic") return [textField(spine, "key", "key")];
  return [...(spine.kind === "harm" ? [textField(spine, "key", "key")] : []), textField(spine, spine.kind, spine.name)];
}

const refreshEditor = () => all("#editor input").forEach((input) => input.refresh());

function showEditor() {
  const editor = one("#editor");
  // What is being typed is kept, and the keys go on working.
  if (editor.contains(document.activeElement)) one("#sheet").focus();
  const spines = view.model?.spines ?? [];
  if (view.line === null) {
    const hint = spineOf("ends")
      ? "Click a note to add or remove a phrase end, or a word to change its rhyme."
      : "Click a note or a label to correct the analysis there.";
    return editor.replaceChildren(spines.length ? hint : "");
  }
  const where = view.model.moments.find(([line]) => line >= view.line)?.[1] ?? "";
  editor.replaceChildren(element("b", {}, where), ...spines.flatMap(fieldsOf));
  refreshEditor();
}

// The first field of one of these kinds, or that of a spine.
function focusField(...wanted) {
  if (view.line === null) stepCursor(1);
  const inputs = all("#editor input[type=text]");
  const fits = (one) => (input) => input.name === one || (one && input.spine === one && input.name !== "key");
  const input = wanted.map((one) => inputs.find(fits(one))).find(Boolean);
  input?.focus();
  input?.select();
}
