// HQ's page: the nations side by side, the quests, and the treasure that decides the game.
import { el, fill, icon, nationTag, toast } from "../dom.js";
import { onSubmit } from "../forms.js";
import { watch } from "../live.js";
import { t } from "../text.js";
import { dragonStatus } from "./cards.js";
import { Outbox } from "./outbox.js";
import { showTray } from "./tray.js";
import { buildingName, goodsText, when } from "./words.js";

const part = (id) => document.getElementById(id);
const outbox = new Outbox(part("nations").dataset.run);
const isOrganiser = document.body.dataset.role === "organiser";
let view;

const entryButton = (id, label, fields, what) =>
  el("button.small", { "data-town": id, onclick: () => outbox.enter(id, fields, what) }, label);
const detail = (text) => el("small.detail", text);

function buildings({ buildings: all, limit }) {
  const kinds = all.map(({ kind }) => kind);
  const named = [...new Set(kinds)].map((kind) => {
    const n = kinds.filter((each) => each === kind).length;
    return buildingName(kind) + (n > 1 ? ` ×${n}` : "");
  });
  return [el("b", t("towns.of", { used: all.length, limit })), detail(named.join(", "))];
}

function shrine(town) {
  if (!town.consecrated) return town.buildings.some(({ kind }) => kind === "shrine") ? t("towns.shrine.unconsecrated") : "–";
  return [el("b", t("common.amount.tears", { n: town.tears })), detail(goodsText(town.this_period.shrine))];
}

function lair(town, id) {
  if (town.lair_at) return [when(town.lair_at, view.now), " ", view.quests.first_in_lair === id && el("span.badge.magic", t("nations.row.first"))];
  if (!town.next_reading) return entryButton(id, t("nations.row.beat"), { action: "lair" }, t("towns.entry.lair"));
  return town.blood < town.next_reading ? "–" : entryButton(id, t("towns.blood.read"), { action: "reading" }, t("towns.entry.reading"));
}

const king = ({ captive }, id) =>
  captive
    ? [el("span.badge.bad", t("nations.row.captive", { n: captive.ransom })), detail(nationTag(view.nations[captive.by])), isOrganiser && entryButton(id, t("nations.row.paid"), { action: "ransom" }, t("towns.entry.ransom"))]
    : t("nations.row.free");

const ROWS = {
  "nations.row.villages": (_, id) => el("b", view.villages[id]),
  "nations.row.buildings": buildings,
  "nations.row.growth": (town) => el("small", goodsText(town.growth)),
  "nations.row.unpaid": (town) => (town.unpaid_lines ? t("nations.row.lines", { n: town.unpaid_lines }) : "–"),
  "towns.shrine.title": shrine,
  "towns.dragon.title": ({ dragon }) => [dragonStatus(dragon, view.now), dragon.meals > 0 && detail(t("towns.dragon.meals", { n: dragon.meals }))],
  "nations.row.artefacts": (town) => town.artefacts.map((id) => t(`towns.artefact.${id}.name`)).join(", ") || "–",
  "towns.blood.title": (town) => [el("b", town.blood), detail(t("towns.blood.readings", { used: town.readings, limit: view.quests.readings }))],
  "nations.row.lair": lair,
  "king.title": king,
};

function sideBySide() {
  const towns = Object.entries(view.towns);
  const row = ([label, cell]) => el("tr", el("th", { scope: "row" }, t(label)), towns.map(([id, town]) => el("td", cell(town, id))));
  const pages = (_, id) => el("span.row", ["merchant", "king"].map((role) => el("a", { href: `/towns/${id}/${role}` }, t(`${role}.title`))));
  return [
    view.quests.forged_twice.map((id) => el("p.notice.bad", t("nations.row.twice", { artefact: t(`towns.artefact.${id}.name`) }))),
    el(
      "table.side-by-side",
      el("thead", el("tr", el("td"), towns.map(([id]) => el("th", nationTag(view.nations[id]))))),
      el("tbody", Object.entries(ROWS).map(row), isOrganiser && row(["nations.row.pages", pages])),
    ),
  ];
}

function hobbitSites() {
  function enter({ number, name }, done) {
    const nation = part("hobbit-nation").value;
    const what = t(`towns.entry.hobbits-${done ? "done" : "declined"}`, { site: name, nation: view.nations[nation].name });
    outbox.enter("realm", { action: "hobbits", site: number, done, nation }, what);
  }
  const row = (site) =>
    el(
      "li",
      { "data-site": site.number },
      el("span", el("b", site.name), site.declined_by.length > 0 && detail(`${t("nations.hobbits.declined_by")} ${site.declined_by.map((id) => view.nations[id].name).join(", ")}`)),
      site.done_by
        ? el("span", icon("tick"), " ", nationTag(view.nations[site.done_by]))
        : el("span.row", el("button.small", { onclick: () => enter(site, true) }, t("nations.hobbits.done")), el("button.small.quiet", { onclick: () => enter(site, false) }, t("nations.hobbits.declined"))),
    );
  const sites = view.quests.hobbit_sites;
  return sites.length ? el("ul.plain.lines", sites.map(row)) : el("p.empty", t("nations.hobbits.none"));
}

function starWater() {
  const { left, used, counted_at, restock } = view.quests.star_water;
  if (left === null) return el("p", t("nations.water.unknown"));
  return [
    restock && el("p.notice.warn", icon("warning"), t("nations.water.restock")),
    el("p", t("nations.water.left", { n: left, time: when(counted_at, view.now) }), " ", used > 0 && t("nations.water.used", { n: used })),
  ];
}

function treasure() {
  const { amounts, winners } = view.treasure;
  for (const input of part("treasure")?.querySelectorAll("input") ?? []) input.defaultValue = amounts[input.name] ?? "";
  if (!winners.length) return el("p.hint", t("nations.treasure.missing"));
  return el("p.notice.good.row", icon("cup"), el("b", t("nations.treasure.winner")), winners.map((id) => nationTag(view.nations[id])));
}

function wireForms() {
  onSubmit(part("water"), ({ count }, form) => {
    outbox.enter("realm", { action: "star-water", count }, t("towns.entry.star-water", { n: count }));
    form.reset();
  });
  if (!isOrganiser) return;
  onSubmit(part("ransom"), ({ town, nation, count }) =>
    outbox.enter(town, { action: "capture", nation, count }, t("towns.entry.capture", { nation: view.nations[nation].name, n: count })),
  );
  onSubmit(part("treasure"), (amounts) => {
    for (const [id, count] of Object.entries(amounts)) {
      if (count === view.treasure.amounts[id]) continue;
      if (count === null) {
        toast(t("nations.treasure.emptied", { nation: view.nations[id].name, n: view.treasure.amounts[id] }), "warn");
        continue;
      }
      outbox.enter(id, { action: "treasure", count }, t("towns.entry.treasure", { n: count }));
    }
  });
}

showTray(outbox);
watch("nations", (newest) => {
  if (!view) wireForms();
  view = newest;
  outbox.setClock(view.now_s);
  fill(part("nations"), sideBySide());
  fill(part("hobbit-sites"), hobbitSites());
  fill(part("star-water"), starWater());
  if (isOrganiser) fill(part("winner"), treasure());
});
