// The cards that both the merchant and the king have: the shrine and the young dragon.
import { el, icon } from "../dom.js";
import { t } from "../text.js";
import { goodsText, heading, when } from "./words.js";

/** A button that makes one entry. */
export const entryButton = (desk, selector, label, fields, what, deal) =>
  el(
    selector,
    { "data-entry": JSON.stringify([fields, deal]), "data-counts": ["tears", "blood"].includes(fields.action), onclick: () => desk.enter(fields, what, deal) },
    label,
  );

export function shrineCard(desk) {
  const { town } = desk.view;
  const title = heading("tear", t("towns.shrine.title"));
  if (!town.consecrated && !town.buildings.some(({ kind }) => kind === "shrine")) {
    return [title, el("p.hint", t("towns.shrine.none"))];
  }
  if (!town.consecrated && !desk.pending({ action: "consecrate" })) {
    return [title, entryButton(desk, "button.big.primary", t("towns.shrine.consecrate"), { action: "consecrate" }, t("towns.entry.consecrate"))];
  }
  const tears = town.tears + desk.pending({ action: "tears" });
  return [
    title,
    el(
      "div.row.spread",
      el("span.figure", t("common.amount.tears", { n: tears })),
      entryButton(desk, "button.big.primary", t("towns.shrine.tear"), { action: "tears", count: 1 }, t("towns.entry.tears", { n: 1 })),
    ),
    town.next_period && el("p", t("towns.shrine.next", { goods: goodsText(town.next_period.shrine) })),
    el("p.hint", t("towns.shrine.hint")),
  ];
}

export function dragonStatus(dragon, now) {
  if (dragon.stage !== "nest") return t(`towns.dragon.${dragon.stage}`);
  return dragon.hatches_at ? t("towns.dragon.nest", { time: when(dragon.hatches_at, now) }) : t("towns.dragon.nest_unknown");
}

export function dragonCard(desk) {
  const { now, town, figures } = desk.view;
  const { dragon } = town;
  const step = (selector, label, action, deal) =>
    entryButton(desk, selector, t(`towns.dragon.${label}`), { action }, t(`towns.entry.${action}`), deal);
  const feed = (n) =>
    entryButton(desk, "button.big.primary", [icon("food"), t("towns.dragon.feed", { n })], { action: "feed", count: n }, t("towns.entry.feed", { n }), { take: { food: n } });
  const steps = {
    none: () => step("button", "win", "egg"),
    egg: () => [el("p", t("towns.dragon.cost", { goods: goodsText(figures.nest_cost) })), step("button.primary", "build", "nest", { take: figures.nest_cost })],
    nest: () => el("progress", { max: figures.hatch_minutes, value: dragon.incubated_minutes }),
    ready: () => [el("p", t("towns.dragon.swap")), step("button.big.primary", "open", "hatch")],
  };
  const growing = () => [
    el("p", el("span.ticks", Array.from({ length: Math.min(dragon.meals, 40) }, () => icon("tick"))), " ", t("towns.dragon.meals", { n: dragon.meals })),
    dragon.hunger > 0 && el("div.row", [...new Set([1, dragon.hunger])].map(feed)),
    dragon.next_meal_at && el("p.hint", t("towns.dragon.next_meal", { time: when(dragon.next_meal_at, now) })),
  ];
  return [heading("egg", t("towns.dragon.title")), el("p", el("b", dragonStatus(dragon, now))), (steps[dragon.stage] ?? growing)()];
}
