// Soumrak's final scoring, for a seat of the game in play or for nobody; and its catalysts.
import { get, send } from "../api.js";
import { el, toast } from "../dom.js";
import { onSubmit } from "../forms.js";
import { watch } from "../live.js";
import { t } from "../text.js";
import { calculate, offer, read, rows, words, write } from "./rows.js";
import { SlowForm } from "./steps.js";

const form = document.getElementById("score");
const head = document.getElementById("sheet");
const places = rows("places");
const entering = new SlowForm();
// The parts of the sheet that were typed and not yet entered. The others follow the game.
const typedParts = new Set();
let stored = {};
let overtaken = false; // Whether the game has changed a typed part since.
let game = null;
places.set([{}]);

function sheet() {
  const { track, council, stones, double_ritual } = read(head);
  const listed = places.all().map(({ value, ritual, type }) => [value, ritual, type]);
  return { track, council, double_ritual, stones: words(stones), places: listed };
}

calculate(form, async () => {
  const typed = sheet();
  const { total, doubled } = await send("/api/table/score", typed);
  const advice = (index) => el("p", t("table.score.stone_on", { place: index + 1, type: typed.places[index][2] }));
  return [el("p.figure", t("table.points", { n: total })), doubled.length ? doubled.map(advice) : el("p", t("table.score.no_stone"))];
});

function showWhose() {
  const nobody = form.seat.value === "";
  document.getElementById("enter-sheet").disabled = nobody;
  // A game has this as a setting of its own.
  form.double_ritual.disabled = !nobody;
  const player = game?.players[form.seat.value];
  document.getElementById("in-game").textContent = player ? t("table.score.in_game", { ...player, track: player.counters.points }) : "";
}

function storedSheet() {
  const player = game?.players[form.seat.value];
  if (!player) return {};
  const { council, stones, places } = player.sheet;
  return { track: player.counters.points, council, stones: stones.join(", "), double_ritual: game.settings.double_ritual, places };
}

/** Copies in what has changed in the game. Returns whether any of it was also typed here. */
function follow() {
  const before = stored;
  stored = storedSheet();
  const changed = Object.keys(stored).filter((part) => JSON.stringify(stored[part]) !== JSON.stringify(before[part]));
  for (const part of changed.filter((part) => !typedParts.has(part))) {
    if (part === "places") places.set(stored.places.map(([value, ritual, type]) => ({ value, ritual, type })));
    else write(head, { [part]: stored[part] });
  }
  if (changed.length) form.dispatchEvent(new Event("input"));
  return changed.some((part) => typedParts.has(part));
}

function beginSheet() {
  stored = {};
  follow();
  overtaken = false;
  entering.catchUp();
}

document.getElementById("places").addEventListener("input", () => typedParts.add("places"));
head.addEventListener("input", ({ target }) => {
  if (target === form.seat) {
    showWhose();
    beginSheet();
  } else if (target !== form.double_ritual) typedParts.add(target.name);
});

onSubmit(form, async ({ seat }) => {
  await entering.send("sheet", { seat: Number(seat), sheet: sheet() });
  typedParts.clear();
  overtaken = false;
  entering.catchUp();
  toast(t("common.saved"));
});

watch("table", (view) => {
  game = view.game?.name === "soumrak" ? view.game : null;
  form.seat.parentElement.hidden = document.getElementById("enter-sheet").hidden = !game;
  offer(form.seat, [["", t("table.score.nobody")], ...(game?.players ?? []).map(({ name }, seat) => [seat, name])]);
  showWhose();
  overtaken = follow() || overtaken;
  if (!overtaken) entering.catchUp();
});

const catalysts = document.getElementById("catalysts");
calculate(catalysts, async () =>
  el("p", t("table.score.made", await get(`/api/table/catalysts?${new URLSearchParams(read(catalysts))}`))),
);
