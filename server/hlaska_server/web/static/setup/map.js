// The map's set-up: the upload, the known points and the sites' pins.
import { send } from "../api.js";
import { el, icon, toast } from "../dom.js";
import { onSubmit } from "../forms.js";
import { t } from "../text.js";
import { saved } from "./edit.js";
import { pinboard } from "./pinboard.js";

const ICONS = { village: "house", dungeon: "door", town: "town", place: "flag" };
const FIRST_SPOTS = { A: [0.15, 0.15], B: [0.85, 0.85], C: [0.15, 0.85] };

onSubmit(document.getElementById("upload"), async (_, form) => {
  await send("/api/setup/map", new FormData(form));
  saved();
});

function wirePins(frame) {
  const board = pinboard(frame);
  const tray = document.getElementById("tray");
  const status = document.getElementById("moved");
  let sending = Promise.resolve(); // One at a time, so that the last move wins.

  function pin(site, spot) {
    function store() {
      sending = sending
        .then(() => send(`/api/setup/map/pins/${site.id}`, spot, { method: "PUT" }))
        .then(() => (status.textContent = t("setup.map.moved", site)))
        .catch((error) => toast(error.message, "bad"));
    }
    const button = el("button.pin", { type: "button" }, icon(ICONS[site.kind]), el("span", site.name));
    board.add(button, spot, store);
    return { button, store };
  }

  for (const site of JSON.parse(frame.dataset.sites)) {
    if (site.pin) {
      pin(site, { x: site.pin[0], y: site.pin[1] });
      continue;
    }
    function onclick(event) {
      const { button, store } = pin(site, board.middle());
      event.currentTarget.remove();
      tray.hidden = !tray.querySelector("button");
      button.focus();
      store();
    }
    tray.append(el("button.small", { type: "button", onclick }, icon(ICONS[site.kind]), site.name));
    tray.hidden = false;
  }
}

function wirePlacing(section) {
  const board = pinboard(document.getElementById("known"));
  const form = document.getElementById("points");
  const stored = JSON.parse(section.dataset.points);
  const points = Object.entries(FIRST_SPOTS).map(([letter, first], index) => {
    const [x, y, lat, lon] = stored[index] ?? first;
    const spot = { x, y };
    if (stored[index]) form.elements[letter].value = `${lat.toFixed(7)}, ${lon.toFixed(7)}`;
    const label = t("setup.map.marker", { letter });
    board.add(el("button.pin", { type: "button", "aria-label": label }, letter), spot);
    return { letter, spot };
  });
  onSubmit(form, async (fields) => {
    const known = points.map(({ letter, spot }) => ({ ...spot, position: fields[letter].trim() }));
    await send("/api/setup/map/points", known.filter((point) => point.position), { method: "PUT" });
    saved();
  });
}

const [pins, placing] = ["pins", "placing"].map((id) => document.getElementById(id));
if (pins) wirePins(pins);
if (placing) wirePlacing(placing);
