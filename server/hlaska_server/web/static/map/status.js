// What stands around the map: the time strip, the sieges and the nations' standing.
import { el, fill, icon, nationTag, shield } from "../dom.js";
import { clockTime, hasText, t } from "../text.js";
import { seconds } from "./clock.js";

const fact = (selector, picture, main, small) =>
  el(selector, icon(picture), el("div", el("strong", main), small && el("small", small)));

function period({ period, period_ends, paused, resumes_at }) {
  if (period) {
    return fact("div", "hourglass", t("map.period", { n: period }), period_ends && t("map.until", { time: clockTime(period_ends) }));
  }
  const resumes = resumes_at && t("map.resumes", { time: clockTime(resumes_at) });
  return fact(paused ? "div.hot" : "div", paused ? "pause" : "moon", t(paused ? "map.paused" : "map.no_play"), resumes);
}

export function drawStatus(element, overview, clock) {
  const { pvp, threat, threat_phase, day } = overview;
  const phase = hasText(`map.phase.${threat_phase}`) ? t(`map.phase.${threat_phase}`) : t("map.threat");
  fill(
    element,
    el("div", el("span.figure", clock.time), day > 0 && el("small", t("map.day", { n: day }))),
    period(overview),
    fact(pvp ? "div.hot" : "div", pvp ? "swords" : "shield", t(pvp ? "map.pvp_open" : "map.pvp_closed")),
    threat_phase > 0 && fact("div", "skull", phase, t("map.bonus", { n: threat })),
  );
}

const battleTime = ({ siege }) => seconds(siege.battle_at);

/** The besieged villages, those with an alert first, then by the battle's time. */
export const besieged = (overview) =>
  overview.sites
    .filter((site) => site.siege)
    .sort((a, b) => b.siege.alert - a.siege.alert || battleTime(a) - battleTime(b));

export function drawSiege(element, site, nations, clock) {
  const { siege } = site;
  const battle = t("map.battle_at", { time: clockTime(siege.battle_at) });
  fill(
    element,
    el("div.row.spread", el("h3", site.name), el("strong.left", clock.untilBattle(siege))),
    el("div.sides", nationTag(nations[siege.nation]), icon("swords"), site.nation && nationTag(nations[site.nation])),
    el("small", [battle, siege.name].filter(Boolean).join(" · ")),
  );
}

export function drawNations(element, { nations, sites }) {
  const rows = Object.entries(nations).map(([id, nation]) => {
    const n = sites.filter((site) => site.kind === "village" && site.nation === id).length;
    return el("li", shield(nation), el("div", el("strong", nation.name), el("small", t("map.villages", { n }))));
  });
  fill(element, rows);
}
