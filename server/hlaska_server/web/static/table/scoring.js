// Soumrak's final scoring, for a seat of the game in play or for nobody; and its catalysts.
import { get, send } from "../api.js";
import { el, toast } from "../dom.js";
import { onSubmit } from "../forms.js";
import { watch } from "../live.js";
import { t } from "../text.js";
import { calculate, offer, read, rows, words, write } from "./rows.js";

const form = document.getElementById("score");
const head = document.getElementById("sheet");
const places = rows("places");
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
}

form.seat.addEventListener("input", () => {
  showWhose();
  const player = game?.players[form.seat.value];
  if (!player) return;
  const { council, stones } = player.sheet;
  write(head, { track: player.counters.points, council, stones: stones.join(", "), double_ritual: game.settings.double_ritual });
  places.set(player.sheet.places.map(([value, ritual, type]) => ({ value, ritual, type })));
});

onSubmit(form, async ({ seat }) => {
  await send("/api/table/sheet", { seat: Number(seat), sheet: sheet() });
  toast(t("common.saved"));
});

watch("table", (view) => {
  game = view.game?.name === "soumrak" ? view.game : null;
  form.seat.parentElement.hidden = document.getElementById("enter-sheet").hidden = !game;
  offer(form.seat, [["", t("table.score.nobody")], ...(game?.players ?? []).map(({ name }, seat) => [seat, name])]);
  showWhose();
});

const catalysts = document.getElementById("catalysts");
calculate(catalysts, async () =>
  el("p", t("table.score.made", await get(`/api/table/catalysts?${new URLSearchParams(read(catalysts))}`))),
);
