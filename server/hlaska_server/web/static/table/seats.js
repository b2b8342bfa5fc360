// The table as everyone sees it, the form for a sealed choice, and starting a game.
import { el, fill, icon, toast } from "../dom.js";
import { attempt, onSubmit } from "../forms.js";
import { watch } from "../live.js";
import { t } from "../text.js";
import { offer, words } from "./rows.js";
import { SlowForm, sendStep } from "./steps.js";

const MARKERS = ["1", "2", "3", "X"];
const secret = document.querySelector("#secret form");
const opening = document.querySelector("#new-game form");
const sealing = new SlowForm();
let game;

function armyRow({ name, life, lives, markers }) {
  const alive = lives.filter(Boolean).length;
  const left =
    lives.length === 1
      ? t("table.seat.lives", { left: lives[0], all: life })
      : t("table.seat.figures", { left: alive, all: lives.length });
  return el(
    "li",
    el(alive ? "b" : "b.dead", name),
    el("small", left),
    markers > 0 && el("span.badge.magic", t("table.seat.markers", { n: markers })),
  );
}

function details({ counters, witches, armies }) {
  if (armies) {
    const bonuses = Object.entries(counters).filter(([, value]) => value);
    const bonusRow = ([name, value]) => el("li", `${t(`table.bonus.${name}`)} ${value > 0 ? "+" : ""}${value}`);
    return el("ul.plain", armies.map(armyRow), bonuses.map(bonusRow));
  }
  return [
    el("p", t("table.seat.soumrak", counters)),
    witches.length > 0 && el("p.hint", t("table.seat.witches", { counts: witches.join(" · ") })),
  ];
}

export function seatCards(game, score = (player) => t("table.points", { n: player.total })) {
  const card = (player, seat) => {
    const badges = [
      [game.winners.includes(seat), "good", "winner"],
      [game.turn === seat, "bad", "turn"],
      [player.passed, "", "passed"],
      [game.choosing.includes(seat), ...(player.sealed ? ["good", "ready"] : ["warn", "choosing"])],
    ].map(([shown, tone, text]) => Boolean(shown) && el(`span.badge.${tone}`, t(`table.seat.${text}`)));
    return el(
      game.turn === seat ? "article.card.seat.on-turn" : "article.card.seat",
      el("div.row.spread", el("h3", player.name), badges),
      (game.full || player.total !== 0) && el("p", el("b", score(player))),
      details(player),
    );
  };
  return el("div.grid", game.players.map(card));
}

export const undoButton = (id) =>
  el(
    "button.small",
    { id, onclick: (event) => attempt(event.currentTarget, () => sendStep("undo")) },
    icon("undo"),
    t("common.undo"),
  );

function history() {
  const row = ({ text, undone }) =>
    el(undone ? "li.undone" : "li", el("span", text), undone && [" ", el("span.badge.warn", t("table.seat.undone"))]);
  return el(
    "div.card",
    el("div.row.spread", el("b", t("table.seat.history")), undoButton("undo")),
    el("ol.plain", { tabindex: 0 }, game.history.map(row)),
  );
}

function heading() {
  const counted = game.full ? "round" : game.name === "soumrak" && "battle";
  const name = t(`table.new.${game.name}`);
  return el("h2", counted ? `${name} · ${t(`table.seat.${counted}`, { n: game.round })}` : name);
}

function secretFields(player) {
  const field = (text, input) => el("label", text, input);
  if (!player.armies) {
    const hidden = { name: "mana", type: "password", inputmode: "numeric", pattern: "[0-9]{1,3}", autocomplete: "off" };
    const witches = { name: "witches", type: "number", min: 0, max: 99, required: true };
    return [
      !game.full && field(t("table.secret.witches"), el("input", witches)),
      field(t("table.secret.mana"), el("input", { ...hidden, required: true })),
    ];
  }
  const option = ({ name, lives }, value) => el("option", { value, disabled: !lives.some(Boolean) }, name);
  return MARKERS.map((mark) =>
    field(
      t("table.secret.marker", { mark }),
      el("select", { name: mark, required: true }, el("option", { value: "" }), player.armies.map(option)),
    ),
  );
}

function showSecretForm() {
  const choosing = game?.choosing ?? [];
  secret.parentElement.hidden = !choosing.length;
  offer(secret.seat, [["", ""], ...choosing.map((seat) => [seat, game.players[seat].name])]);
  const player = game?.players[secret.seat.value];
  fill(secret.querySelector(".fields"), player && secretFields(player));
}

secret.seat.addEventListener("change", () => {
  sealing.catchUp();
  showSecretForm();
});
onSubmit(secret, async (values) => {
  const seat = Number(values.seat);
  const [route, choice] =
    game.name === "soumrak"
      ? ["bid", { mana: Number(values.mana), witches: values.witches }]
      : ["markers", { armies: MARKERS.map((mark) => Number(values[mark])) }];
  await sealing.send(route, { seat, ...choice });
  secret.reset();
  showSecretForm();
  toast(t("table.secret.sealed"));
});

function showOpeningFields() {
  for (const group of opening.querySelectorAll("[data-for]")) {
    group.hidden = !words(group.dataset.for).includes(opening.kind.value);
  }
}
opening.kind.addEventListener("change", showOpeningFields);
showOpeningFields();

onSubmit(opening, async ({ kind, players, ...settings }) => {
  if (game && game.phase !== "over" && !confirm(t("table.new.replace"))) return;
  const [name, short] = kind.split(" ");
  await sendStep("start", { game: name, full: !short, players: words(players), ...settings });
  opening.parentElement.open = false;
  if (kind === "heroscape") location.hash = "armies";
});

watch("table", (view) => {
  if (game === undefined || Boolean(game) !== Boolean(view.game)) opening.parentElement.open = !view.game;
  game = view.game;
  fill(document.getElementById("seats"), game && [heading(), seatCards(game)]);
  fill(document.getElementById("history"), game?.history.length > 0 && history());
  showSecretForm();
});
