// The phone keeps the fight, and HQ only judges it. Each change sends the whole sheet, so a retry
// cannot count twice and a restart of HQ loses nothing.
import { CutOff, Refused, ask } from "../api.js";
import { language } from "../text.js";

const RETRY_MS = 2000;
const { dataset } = document.getElementById("referee-tab");
const SLOT = `fight ${dataset.run}`;

export const lists = JSON.parse(dataset.lists);
export const emptyLineup = () => ({ creatures: [], tagger: 0, threat: "timed" });

function stored() {
  try {
    const earlier = JSON.parse(localStorage.getItem(SLOT));
    return earlier?.format === 1 ? earlier : {};
  } catch {
    return {};
  }
}

/** `sheet` is what HQ accepted and `fight` its verdict; `wanted` is a sheet with no answer yet. */
export const kept = { format: 1, lineup: emptyLineup(), sheet: null, fight: null, wanted: null, language, ...stored() };
/** Why `wanted` is held up: a `Refused` or a `CutOff`. */
export let trouble = null;
let listener, retry;

export const keep = () => localStorage.setItem(SLOT, JSON.stringify(kept));

function changed() {
  keep();
  listener();
}

async function deliver(wanted) {
  clearTimeout(retry);
  try {
    const { terms, fight } = await ask("/api/fight", wanted);
    if (kept.wanted !== wanted) return;
    Object.assign(kept, { sheet: { ...wanted, terms }, fight, wanted: null, language });
    trouble = null;
  } catch (error) {
    if (!(error instanceof Refused || error instanceof CutOff)) throw error;
    if (kept.wanted !== wanted) return;
    trouble = error;
    if (error instanceof CutOff) retry = setTimeout(() => kept.wanted === wanted && deliver(wanted), RETRY_MS);
  }
  changed();
}

function propose(sheet) {
  kept.wanted = sheet;
  trouble = null;
  changed();
  deliver(sheet);
}

const unlessWaiting = (make) => (argument) => (kept.wanted && !(trouble instanceof Refused)) || propose(make(argument));

export const start = unlessWaiting(() => ({ format: 1, lineup: structuredClone(kept.lineup), moves: [] }));
export const play = unlessWaiting((move) => ({ ...kept.sheet, moves: [...kept.sheet.moves, move] }));
export const undo = unlessWaiting(() => ({ ...kept.sheet, moves: kept.sheet.moves.slice(0, -1) }));

export function override(reason) {
  const sheet = structuredClone(kept.wanted);
  (sheet.moves.at(-1) ?? sheet.lineup).override = reason;
  propose(sheet);
}

export function withdraw() {
  kept.wanted = trouble = null;
  changed();
}

export function discard() {
  kept.sheet = kept.fight = null;
  withdraw();
}

export function follow(callback) {
  listener = callback;
  const unsent = kept.wanted ?? (kept.language !== language && kept.sheet);
  if (unsent) propose(unsent);
  else callback();
}
