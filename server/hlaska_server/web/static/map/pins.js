// How one site looks: its pin, and the card that opens from it.
import { el, icon, nationTag, shield } from "../dom.js";
import { clockTime, hasText, t } from "../text.js";

const ICONS = { village: "house", dungeon: "door", town: "town", place: "flag" };
const NAMES_ON_A_PIN = 3;

export const amounts = (goods) =>
  Object.entries(goods).map(([good, n]) => t(`common.amount.${good}`, { n })).join(", ");

export const who = (hero, nations) =>
  el("span.nation", nations[hero.nation] && shield(nations[hero.nation]), hero.name ?? nations[hero.nation]?.name);

function seal(site, nation) {
  if (site.kind === "village" && nation) return shield(nation);
  return el("span.seal", { style: nation && `--nation: ${nation.colour}` }, icon(nation?.emblem ?? ICONS[site.kind]));
}

function mark(site) {
  if (site.inside?.length) {
    return el(site.inside.some((hero) => hero.overdue) ? "span.mark.late" : "span.mark", site.inside.length);
  }
  if (site.payout === "due") return el("span.mark.due", { title: t("map.payout_due") }, icon(site.resource));
  return site.payout === "collected" && el("span.mark.paid", { title: t("map.payout_collected") }, icon("tick"));
}

function age(box, clock) {
  const text = box.complete_at ? clock.age(box.complete_at) : t("map.unheard");
  const stale = box.silent || box.stalled;
  return el(stale ? "span.age.silent" : "span.age", stale && icon("warning"), text);
}

export function pinParts(site, nations, clock) {
  const nation = nations[site.nation];
  const named = (site.inside ?? []).filter((hero) => hero.name);
  const more = named.length > NAMES_ON_A_PIN ? ", …" : "";
  return [
    el("span.crest", seal(site, nation), mark(site)),
    el("span.name", site.name),
    site.kind === "village" && el("span.unseen", nation?.name ?? t("map.unowned")),
    site.siege && el("span.countdown", shield(nations[site.siege.nation]), clock.untilBattle(site.siege)),
    named.length > 0 && el("span.inside", named.slice(0, NAMES_ON_A_PIN).map((hero) => hero.name).join(", "), more),
    site.box && age(site.box, clock),
  ];
}

function villageFacts(site, nations) {
  const nation = nations[site.nation];
  const building = (kind) => (hasText(`map.building.${kind}`) ? t(`map.building.${kind}`) : kind);
  return [
    [t("map.owner"), nation ? nationTag(nation) : t("map.unowned")],
    [t("map.steward"), site.steward],
    [t("map.yield"), amounts({ [site.resource]: site.yield })],
    [t("map.buildings"), site.buildings.map(building).join(", ")],
    [t("map.payout_due"), site.payout === "due" && amounts(site.due)],
    [t("map.payout"), site.payout === "collected" && t("map.payout_collected")],
    [t("map.attacker"), site.siege && who(site.siege, nations)],
    [t("map.battle"), site.siege && clockTime(site.siege.battle_at)],
  ];
}

function dungeonFacts(site, nations) {
  const heroes = site.inside.map((hero) =>
    el("div", who(hero, nations), " ", hero.overdue && el("span.badge.bad", t("map.too_long"))),
  );
  return [
    [t("map.inside"), heroes.length ? heroes : t("map.nobody")],
    [t("map.passes"), String(site.passes)],
    [t("map.caught"), String(site.caught)],
  ];
}

export function facts(site, nations, clock) {
  const rows = { village: villageFacts, dungeon: dungeonFacts }[site.kind]?.(site, nations) ?? [];
  if (site.box) {
    const { heard_at, battery, silent } = site.box;
    rows.push([t("map.news"), [clock.age(heard_at), " ", silent && el("span.badge.bad", t("map.silent"))]]);
    rows.push([t("map.battery"), Number.isInteger(battery) && `${battery} %`]);
  }
  return el("dl", rows.filter(([, value]) => value).map(([term, value]) => [el("dt", term), el("dd", value)]));
}
