// Exact attack odds, and the check of a move.
import { send } from "../api.js";
import { el } from "../dom.js";
import { watch } from "../live.js";
import { language, t } from "../text.js";
import { calculate, offer, read, rows, write } from "./rows.js";

const percent = new Intl.NumberFormat(language, { style: "percent", maximumSignificantDigits: 3 });
const decimal = new Intl.NumberFormat(language, { maximumFractionDigits: 2 });

// No attack is certain, so no chance may be rounded up to 100 %.
const chance = (share) => (share > 0.999 ? `> ${percent.format(0.999)}` : percent.format(share));

const odds = document.getElementById("odds");
calculate(odds, async () => {
  const { dice, at_least: chances, mean } = await send("/api/table/odds", read(odds));
  const row = ({ exact, share }, index) =>
    el(
      "li.chance",
      el("div.row.spread", t("table.odds.at_least", { n: index + 1 }), el("span", el("b", chance(share)), " ", el("small", `(${exact})`))),
      el("progress", { value: share }),
    );
  return [
    el("h2", t("table.odds.dice", { attack: dice[0], defence: dice[1] })),
    el("ul.plain", chances.map(row)),
    el("p", t("table.odds.mean", { mean: decimal.format(mean) })),
  ];
});

const figure = document.getElementById("figure");
const hexes = rows("hexes", ({ level }) => ({ level }));
const enemies = rows("enemies");
hexes.set([{}, {}]);

calculate(document.getElementById("move"), async () => {
  const stats = read(figure);
  const judged = await send("/api/table/move", {
    ...stats,
    hexes: hexes.all().map((hex) => ({ ...hex, swap: hex.swap && stats.two_hex })),
    enemies: enemies.all().map((enemy) => ({ ...enemy, beside: (enemy.beside.match(/\d+/g) ?? []).map((hex) => hex - 1) })),
  });
  const { costs, allowed, faults, falls, left, engaged, range } = judged;
  const cost = costs.reduce((sum, each) => sum + each, 0);
  return [
    el("h2", t(faults.length ? "table.move.illegal" : "table.move.legal")),
    el("p.figure", t("table.move.cost", { cost, allowed })),
    costs.length > 1 && el("p.hint", costs.join(" + ")),
    faults.map(({ hex, why }) => el("p.notice.bad", t("table.move.fault", { hex: hex + 1, why }))),
    falls.map((hex) => el("p.notice.warn", t("table.move.fall", { hex: hex + 1 }))),
    left.map((enemy) => el("p.notice.warn", t("table.move.left", { enemy: enemy + 1 }))),
    el("p", engaged.length ? t("table.move.engaged", { enemies: engaged.map((enemy) => enemy + 1).join(", ") }) : t("table.move.free", { range })),
  ];
});

const source = document.getElementById("figure-card");
let cards = [];
source.addEventListener("input", () => write(figure, cards.find(({ name }) => name === source.value) ?? {}));
watch("table", (view) => {
  cards = view.army_cards;
  source.parentElement.hidden = !cards.length;
  offer(source, [["", ""], ...cards.map(({ name }) => [name, name])]);
});
