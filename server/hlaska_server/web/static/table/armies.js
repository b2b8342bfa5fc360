// The cards that players have typed in, and the draft.
import { el, fill, toast } from "../dom.js";
import { attempt, onSubmit } from "../forms.js";
import { watch } from "../live.js";
import { t } from "../text.js";
import { write } from "./rows.js";
import { seatCards, undoButton } from "./seats.js";
import { sendStep } from "./steps.js";

const STATS = ["figures", "life", "move", "range", "attack", "defence", "height"];
const form = document.getElementById("army-card");

// `data-sends` lets `fill` see that a button now means something else.
const sender = (selector, label, route, data, question) =>
  el(
    selector,
    {
      "data-sends": JSON.stringify(data),
      onclick: (event) =>
        (!question || confirm(question)) && attempt(event.currentTarget, () => sendStep(route, data)),
    },
    label,
  );

function armyCard(card, seat) {
  const { name } = card;
  const edit = () => {
    write(form, card);
    form.elements.points.focus();
  };
  return el(
    "article.army-card",
    el("div.row.spread", el("h3", name), el("b", t("table.points", { n: card.points }))),
    el("p.hint", [t(`table.army.${card.rarity}`), ...STATS.map((stat) => `${t(`table.army.${stat}`)}\u00a0${card[stat]}`)].join(" · ")),
    el(
      "div.row",
      seat !== null && sender("button.primary", t("table.army.pick"), "pick", { seat, name }),
      el("button.small.quiet", { onclick: edit }, t("table.army.edit")),
      sender("button.small.quiet", t("table.remove"), "army-cards/forget", { name }, t("table.army.forget", { name })),
    ),
  );
}

function draft(game) {
  if (game?.name !== "heroscape" || !game.full) return el("p.notice", t("table.army.no_draft"));
  const { limit } = game.settings;
  const spent = (player) => (limit ? `${player.spent} / ${limit}` : t("table.points", { n: player.spent }));
  const picker = game.phase === "draft" && game.players[game.turn];
  return [
    el(
      "div.row.spread",
      el("h2", picker ? t("table.army.picks", picker) : t("table.tab.armies")),
      picker
        ? el("div.row", sender("button", t("table.army.done", picker), "done", { seat: game.turn }), undoButton("undo-pick"))
        : el("a.button", { href: "#play" }, t("table.tab.play")),
    ),
    seatCards(game, spent),
  ];
}

onSubmit(form, async (card) => {
  await sendStep("army-cards", card);
  form.reset();
  form.elements.name.focus();
  toast(t("common.saved"));
});

watch("table", ({ game, army_cards: cards }) => {
  const seat = game?.phase === "draft" ? game.turn : null;
  fill(document.getElementById("draft"), draft(game));
  const shown = cards.length ? cards.map((card) => armyCard(card, seat)) : el("p.empty", t("table.army.none"));
  fill(document.getElementById("army-cards"), shown);
});
