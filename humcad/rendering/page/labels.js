// Reading a typed label by Python's tables. Each reader returns the token, or throws the cause.

class Refusal extends Error {}

const lookUp = (table, text) => (Object.hasOwn(table, text) ? table[text] : undefined);
const typedSigns = (text) => text.replace(/[°º]/g, "o").normalize("NFKC").replaceAll("♯", "#").replace(/[–−]/g, "-");

function chordIn(minor, text) {
  const table = settings.chords[Number(minor)];
  const chord = lookUp(table, text);
  if (chord) return chord;
  let known = text.length;
  while (known && !lookUp(table, text.slice(0, known))) known--;
  if (!known) throw new Refusal(`“${text}” is no numeral: a chord starts with I to VII, i to vii, N, It, Fr or Ger.`);
  throw new Refusal(
    `“${text}” is no numeral: “${text.slice(known)}” cannot follow ${text.slice(0, known)}. ` +
      "Write figures, as in ii6, V65 or viiø7, or letters, as in iib or V7b.",
  );
}

// The token and the printed spans of a chord with any targets, each of which is read in the key of the next.
function readChord(typed, minor) {
  const text = typedSigns(typed).replace(/\s+/g, "").replaceAll("♭", "b").replaceAll("%", "ø");
  const [chord, ...targets] = text.replace(/([64])\/([5432])/, "$1$2").split("/");
  const [tokens, printed] = [[], []];
  for (const target of targets.reverse()) {
    const [token, spans, isMinor] = chordIn(minor, target);
    if (isMinor === null) throw new Refusal(`“${target}” is no key: after / stands a major or minor triad, such as V or ii.`);
    tokens.unshift(token);
    printed.unshift(spans[0][0]);
    minor = isMinor;
  }
  const [token, spans] = chordIn(minor, chord);
  // The targets stand on the baseline again.
  const dy = -spans.reduce((sum, [, attributes]) => sum + Number(attributes.dy ?? 0), 0);
  const rest = printed.length ? [["/" + printed.join("/"), { ...settings.spans[""], dy }]] : [];
  return { token: [token, ...tokens].join("/"), spans: [...spans, ...rest] };
}

// Its record, its print, whether it is minor, its tonic and its mode.
function keyEntry(typed) {
  const [tonic, mode] = typedSigns(typed).replaceAll("♭", "-").replace(/^\*/, "").split(/[\s:]+/);
  return lookUp(settings.keys, mode ? `${tonic} ${mode.slice(0, 3)}`.toLowerCase() : tonic);
}

function readLetter(typed) {
  if (/^[a-z]{1,4}$/i.test(typed)) return typed.toLowerCase();
  throw new Refusal(`“${typed}” is no rhyme letter: write a to z, then aa, ab and so on.`);
}

const READERS = {
  harm: (typed, minor) => (["?", "r"].includes(typed) ? typed : readChord(typed, minor).token),
  key(typed) {
    const entry = keyEntry(typed);
    if (entry) return entry[0];
    throw new Refusal(`“${typed}” is no key: write G for major, g for minor, or Bb, f#, d dorian.`);
  },
  cadence(typed) {
    if (lookUp(settings.cadences, typed.toUpperCase())) return typed.toUpperCase();
    throw new Refusal(`“${typed}” is no cadence: write one of ${Object.keys(settings.cadences).join(", ")}.`);
  },
  rhyme: readLetter,
  scheme: readLetter,
};
