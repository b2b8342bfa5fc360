// The to-do list's count and top items above the map, and a way from a site to its history.
import { el, fill, icon } from "../dom.js";
import { watch } from "../live.js";
import { map } from "../map/page.js";
import { t } from "../text.js";

const TONES = { now: "bad", soon: "warn", later: "" };

document.head.append(el("link", { rel: "stylesheet", href: "/static/play/glance.css" }));
const strip = document.getElementById("heading").appendChild(el("a", { id: "glance", href: "/todo" }));

watch("glance", ({ count, urgency, top }) => {
  const badge = el(`span.badge.${TONES[urgency] ?? "good"}`, icon(count ? "bell" : "tick"), t("todo.count", { n: count }));
  fill(strip, badge, top.map((text) => el("span.top", text)));
});

map.extend(({ id, kind }) => ({ card: kind !== "place" && el("p", el("a", { id: "to-history", href: `/history?site=${id}` }, t("history.title"))) }));
