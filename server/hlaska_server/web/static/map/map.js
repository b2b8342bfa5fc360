// The map with its pins. It draws whatever overview it is shown, live or from a replay.
import { el, fill, icon } from "../dom.js";
import { t } from "../text.js";
import { GameClock } from "./clock.js";
import { Ground } from "./ground.js";
import { facts, pinParts } from "./pins.js";

const TICK_MS = 250;

export class GameMap {
  clock = new GameClock();
  overview = null;
  #surface = el("div.surface");
  #tray = el("div.tray");
  #card = el("section.card.site-card", { hidden: true });
  #pins = new Map();
  #extensions = [];
  #listeners = { draw: [], pick: [] };
  #ground;
  #layout;
  #picked;

  constructor(element) {
    element.classList.add("game-map");
    element.append(this.#surface, this.#tray, this.#card);
    element.addEventListener("keydown", (event) => event.key === "Escape" && this.#close());
    setInterval(() => this.overview?.speed && !document.hidden && this.draw(), TICK_MS);
  }

  /** With `speed` 0 in the overview, its clock stands still. */
  show(overview) {
    this.overview = overview;
    this.clock.set(overview.now, overview.speed);
    const places = overview.sites.map(({ id, kind, pin, lat, lon }) => [id, kind, pin, lat, lon]);
    const layout = JSON.stringify([overview.picture, places]);
    if (layout !== this.#layout) this.#layOut(overview);
    this.#layout = layout;
    this.draw();
  }

  /** `extension(site)` may return {pin, card}: elements to add to that site's pin and card. */
  extend(extension) {
    this.#extensions.push(extension);
    this.draw();
  }

  /** "draw" gets the overview, several times a second; "pick" gets a clicked site's id. */
  on(event, listener) {
    this.#listeners[event].push(listener);
    this.draw();
  }

  #layOut({ picture, sites }) {
    this.#ground?.remove();
    this.#ground = new Ground(this.#surface, picture, sites);
    this.#ground.leaflet.on("click", () => this.#close());
    this.#pins.clear();
    this.#tray.replaceChildren();
    this.#tray.classList.toggle("alone", !picture && !this.#ground.points.length);
    for (const site of sites) {
      const button = el(`button.pin.${site.kind}`, { type: "button", "data-site": site.id });
      button.addEventListener("click", (event) => {
        event.stopPropagation();
        this.#picked = site.id;
        const frame = this.#card.parentElement.getBoundingClientRect();
        this.#card.classList.toggle("left", button.getBoundingClientRect().x > frame.x + frame.width / 2);
        this.draw();
        for (const listener of this.#listeners.pick) listener(site.id);
      });
      const point = this.#ground.place(site);
      // A besieged village must show even if nobody has put it on the map.
      if (!point && site.kind !== "place") this.#tray.append(button);
      this.#pins.set(site.id, { button, marker: point && this.#ground.pin(point, button) });
    }
  }

  #close() {
    if (this.#card.contains(document.activeElement)) this.#pins.get(this.#picked)?.button.focus();
    this.#picked = null;
    this.draw();
  }

  draw() {
    if (!this.overview) return;
    const { sites, nations } = this.overview;
    this.#card.hidden = !this.#pins.has(this.#picked);
    for (const site of sites) {
      const { button, marker } = this.#pins.get(site.id);
      const extras = this.#extensions.map((extension) => extension(site) ?? {});
      fill(button, pinParts(site, nations, this.clock), extras.map((extra) => extra.pin));
      button.classList.toggle("besieged", Boolean(site.siege));
      button.classList.toggle("silent", Boolean(site.box?.silent));
      const lift = site.siege ? 1000 : site.kind === "place" ? -1000 : 0;
      if (marker && marker.options.zIndexOffset !== lift) marker.setZIndexOffset(lift);
      if (site.id !== this.#picked) continue;
      const close = { id: "close-site", type: "button", "aria-label": t("common.close"), onclick: () => this.#close() };
      fill(
        this.#card,
        el("div.row.spread", el("h2", site.name), el("button.quiet.small", close, icon("cross"))),
        facts(site, nations, this.clock),
        extras.map((extra) => extra.card),
      );
    }
    for (const listener of this.#listeners.draw) listener(this.overview);
  }
}
