// Towns on the live map: how full each is, and its shrine.
import { el, icon } from "../dom.js";
import { watch } from "../live.js";
import { map } from "../map/page.js";
import { t } from "../text.js";

let towns = {};

function links(id) {
  if (document.body.dataset.role !== "organiser") return null;
  return el("p.row", ["merchant", "king"].map((role) => el("a", { href: `/towns/${id}/${role}` }, t(`${role}.title`))));
}

map.extend(({ id, kind }) => {
  const town = kind === "town" && towns[id];
  if (!town) return null;
  const { slots_used: used, limit, tears, consecrated, artefacts, dragon } = town;
  return {
    pin: el("span.badge", icon("hammer"), `${used}/${limit}`, consecrated && [icon("tear"), tears]),
    card: [
      el("p", icon("hammer"), " ", t("towns.slots", { used, limit })),
      consecrated && el("p", icon("tear"), " ", t("towns.shrine.title"), ": ", t("common.amount.tears", { n: tears })),
      dragon > 0 && el("p", icon("egg"), " ", t("towns.dragon.title"), ": ", t("towns.dragon.meals", { n: dragon })),
      artefacts.length > 0 && el("p", icon("anvil"), " ", artefacts.map((each) => t(`towns.artefact.${each}.name`)).join(", ")),
      links(id),
    ],
  };
});

watch("town-pins", (newest) => {
  towns = newest;
  map.draw();
});
