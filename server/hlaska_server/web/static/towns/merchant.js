// The merchant's page. What he does all day is on its first tab.
import { el, fill, icon } from "../dom.js";
import { t } from "../text.js";
import { buildCard, fetchOwners } from "./build.js";
import { dragonCard, shrineCard } from "./cards.js";
import { openDesk, part } from "./desk.js";
import { forgeCard, huntCard, kitCard, pricesCard, stockCard, trade, workSchool } from "./market.js";
import { goods, goodsText, heading, stuffIcon } from "./words.js";

function dueCard(desk) {
  function row({ line, payee, who, period, goods: basket, handed }) {
    const fields = { action: "hand-out", line, payee, period };
    const [paper, then] = [desk.outbox.earlier, t("merchant.due.then")];
    const done = handed && !paper;
    const waits = !done && desk.pending(fields) > 0;
    // From paper, HQ works out what was due then; now, what the merchant saw is what counts.
    const tick = () =>
      desk.enter(
        paper ? { ...fields, period: null } : { ...fields, goods: basket },
        t("towns.entry.hand-out", { who, goods: paper ? then : goodsText(basket) }),
        paper ? {} : { give: basket },
      );
    return el(
      `li.${done ? "handed" : ""}`,
      { "data-line": JSON.stringify(fields) },
      el("span", el("b", who), paper ? el("small", then) : goods(basket)),
      done
        ? el("span.done", { role: "img", "aria-label": t("merchant.due.tick", { who }) }, icon("tick"))
        : el("button.big", { "aria-label": t("merchant.due.label", { who }), disabled: waits, onclick: tick }, t(waits ? "merchant.due.waits" : "merchant.due.button")),
    );
  }
  const { due } = desk.view;
  return [heading("scroll", t("merchant.due.title")), due.length ? el("ul.plain.lines.due", due.map(row)) : el("p.empty", t("merchant.due.empty"))];
}

function buyCard(desk) {
  const { town, prices, figures } = desk.view;
  function button([ware, missing]) {
    const n = (town.bought[ware] ?? 0) + desk.pending({ action: "sell", ware });
    const name = t(`towns.stuff.${ware}`);
    return el(
      "div",
      el("button", { id: `buy-${ware}`, "data-counts": true, "aria-label": t("merchant.buy.label", { ware: name }), onclick: () => trade(desk, "sell", ware) }, el("span.figure", stuffIcon(ware), "+1"), name, el("small", t("towns.gr", { n: prices[ware].pays }))),
      el("progress", { max: figures.sets_per_slot, value: figures.sets_per_slot - missing, "aria-label": name }),
      el("small", t("merchant.buy.bought", { n })),
    );
  }
  return [
    heading("groschen", t("merchant.buy.title")),
    el("div.buying", Object.entries(town.growth).map(button)),
    el("p", t("merchant.buy.growth", { n: town.limit + 1, goods: goodsText(town.growth) })),
  ];
}

const CARDS = {
  due: dueCard,
  buy: buyCard,
  build: buildCard,
  prices: pricesCard,
  stock: stockCard,
  kit: kitCard,
  hunt: huntCard,
  dragon: dragonCard,
  shrine: shrineCard,
  forge: forgeCard,
};

function draw(desk) {
  for (const [id, card] of Object.entries(CARDS)) fill(part(id), card(desk));
  const { town, figures } = desk.view;
  part("dragon-calls").hidden = !(town.dragon.hunger || town.dragon.stage === "ready");
  fill(part("school-rate"), t("merchant.school.rate", { n: figures.school_groschen_per_xp }));
}

function showTab() {
  const links = [...document.querySelectorAll(".tabs a")];
  const chosen = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.toggleAttribute("aria-current", link === chosen);
    part(`tab-${link.hash.slice(1)}`).hidden = link !== chosen;
  }
}

addEventListener("hashchange", showTab);
showTab();
workSchool(part("school"), part("school-result"));
fetchOwners(openDesk(draw));
