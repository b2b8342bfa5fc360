// The king's page: sieges first, then his purse, the shrine and the dragons.
import { el, fill, icon, nationTag } from "../dom.js";
import { canSound, play } from "../sound.js";
import { t } from "../text.js";
import { dragonCard, entryButton, shrineCard } from "./cards.js";
import { openDesk, part } from "./desk.js";
import { heading, when } from "./words.js";

const HORN = [[587, 280], [784, 280], [587, 280], [784, 560]];
const HORN_EVERY_MS = 2500;

let horn;

function blow() {
  play(HORN, { wave: "sawtooth", volume: 1 });
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([400, 150, 400]);
}

/** The horn repeats until the king says that he has heard it. */
function sound(wanted) {
  if (wanted === Boolean(horn)) return;
  clearInterval(horn);
  horn = wanted && setInterval(blow, HORN_EVERY_MS);
  if (!wanted) return;
  blow();
  scrollTo(0, 0);
}

// A battle that is moved is news again, so its time is part of the name.
const heardSlot = (siege) => `heard ${part("desk").dataset.run} ${siege.village} ${siege.battle_at}`;
const isHeard = (siege) => siege.heard || localStorage.getItem(heardSlot(siege));

function siegeAlert(desk, siege) {
  const { now, nations } = desk.view;
  const heard = isHeard(siege);
  const unsent = desk.outbox.cutOff && desk.outbox.waiting.some((entry) => entry.body.siege === siege.id);
  const hear = () => {
    localStorage.setItem(heardSlot(siege), "yes");
    desk.outbox.tell("/api/told", { siege: siege.id }, `${siege.name}: ${t("king.siege.heard")}`);
  };
  return el(
    `div.siege.${heard ? "" : "loud"}`,
    { role: "alert", "data-village": siege.village },
    el("h2", icon("swords"), " ", t("king.siege.alert", { village: siege.name })),
    el("p.figure", t("king.siege.battle", { time: when(siege.battle_at, now) })),
    el("p", t("king.siege.by"), " ", nationTag(nations[siege.attackers]), siege.overdue && ` · ${t("king.siege.due")}`),
    !heard && el("button.big", { onclick: hear }, t("king.siege.heard")),
    unsent && el("p.notice.warn", t("king.siege.unsent")),
  );
}

function alerts(desk) {
  const { now, nations, sieges, villages, town } = desk.view;
  const against = sieges.filter((siege) => siege.attackers !== desk.id);
  const ours = sieges.filter((siege) => siege.attackers === desk.id);
  const silent = villages.filter((village) => village.silent).map(({ name }) => name);
  sound(against.some((siege) => !isHeard(siege)));
  return [
    against.map((siege) => siegeAlert(desk, siege)),
    ours.map((siege) => el("p.notice", icon("flag"), t("king.siege.ours", { village: siege.name, time: when(siege.battle_at, now) }))),
    silent.length > 0 && el("p.notice.warn", icon("radio"), t("king.siege.silent", { villages: silent.join(", ") })),
    town.captive && el("p.notice.bad", t("king.captive.title", { n: town.captive.ransom }), " ", nationTag(nations[town.captive.by])),
    canSound()
      ? el("p.hint", icon("bell"), " ", t("king.siege.sound_on"), " ", !against.length && t("king.siege.none"))
      : // Any touch lets a browser make sound; this button only asks for one.
        el("button.arm", { onclick: () => setTimeout(() => draw(desk), 200) }, icon("bell"), t("king.siege.sound")),
  ];
}

function purseCard(desk) {
  const { town } = desk.view;
  const periods = [town.this_period, town.next_period];
  const row = (name, cell) =>
    el("tr", el("th", { scope: "row" }, t(`king.purse.${name}`)), periods.map((period) => el("td.number", period ? cell(period) : "–")));
  const award = (n) => entryButton(desk, "button", t("king.purse.award", { n }), { action: "award", count: n }, t("towns.entry.award", { n }), { give: { xp: n } });
  return [
    heading("crown", t("king.purse.title")),
    el(
      "table.tight",
      el("thead", el("tr", el("td"), el("th.number", t("king.purse.this")), el("th.number", t("king.purse.next")))),
      el("tbody", row("taxes", (period) => t("towns.gr", { n: period.taxes })), row("xp", (period) => period.xp), row("shrine", (period) => t("king.purse.reward", period.shrine))),
    ),
    el("div.row.spread.awarding", el("span", el("span.figure", town.xp_to_award), el("br"), el("small", t("king.purse.left"))), el("span.row", award(1), award(5))),
  ];
}

function villagesCard({ view: { villages, now } }) {
  function status({ uncollected, lapses_at }) {
    if (uncollected === null) return null;
    if (!uncollected) return el("span.badge.good", icon("tick"), t("king.villages.collected"));
    return el("span.badge.warn", icon("hourglass"), lapses_at ? t("king.villages.lapses", { time: when(lapses_at, now) }) : t("king.villages.waiting"));
  }
  const row = (village) => el("li", el("b", village.name), status(village));
  return [heading("house", t("king.villages.title")), villages.length ? el("ul.plain.lines", villages.map(row)) : el("p.empty", t("king.villages.none"))];
}

function bloodCard(desk) {
  const { town, figures, now } = desk.view;
  const blood = town.blood + desk.pending({ action: "blood" });
  let next = el("p", town.lair_at ? t("towns.blood.beaten", { time: when(town.lair_at, now) }) : t("towns.blood.lair_known"));
  if (town.next_reading > town.blood) next = el("p", t("towns.blood.needs", { n: town.next_reading }));
  else if (town.next_reading) {
    next = el("div.notice.magic", el("p", t("towns.blood.may_read")), entryButton(desk, "button", t("towns.blood.read"), { action: "reading" }, t("towns.entry.reading")));
  }
  return [
    heading("heart", t("towns.blood.title")),
    el("div.row.spread", el("span.figure", blood), entryButton(desk, "button.big", t("towns.blood.add"), { action: "blood", count: 1 }, t("towns.entry.blood", { n: 1 }))),
    el("p.hint", t("towns.blood.readings", { used: town.readings, limit: figures.blood_thresholds.length })),
    next,
  ];
}

const CARDS = { alerts, purse: purseCard, villages: villagesCard, shrine: shrineCard, blood: bloodCard, dragon: dragonCard };

function draw(desk) {
  for (const [id, card] of Object.entries(CARDS)) fill(part(id), card(desk));
}

openDesk(draw, { hidden: true });
