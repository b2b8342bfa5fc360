// What the pins stand on: a picture as it is, a picture placed on the Earth, or bare coordinates.
import * as L from "/leaflet/leaflet-src.esm.js";
import { t } from "../text.js";

// With its nearest pins closer than this, the map drops the small print.
const CROWDED_PX = 64;

export class Ground {
  /** `picture` is {url, width, height, bounds} or null. */
  constructor(element, picture, sites) {
    this.picture = picture;
    this.isFlat = Boolean(picture && !picture.bounds);
    this.points = sites.map((site) => this.place(site)).filter(Boolean);
    this.leaflet = L.map(element, {
      crs: this.isFlat ? L.CRS.Simple : L.CRS.EPSG3857,
      minZoom: this.isFlat ? -8 : 0,
      maxZoom: this.isFlat ? 3 : 21,
      zoomSnap: 0,
      zoomControl: false,
      attributionControl: false,
    });
    const titles = { zoomInTitle: t("map.zoom_in"), zoomOutTitle: t("map.zoom_out") };
    L.control.zoom({ position: "bottomleft", ...titles }).addTo(this.leaflet);
    if (!this.isFlat && this.points.length) L.control.scale({ imperial: false }).addTo(this.leaflet);
    if (picture) {
      this.bounds = L.latLngBounds(picture.bounds ?? [[-picture.height, 0], [0, picture.width]]);
      L.imageOverlay(picture.url, this.bounds).addTo(this.leaflet);
    }
    this.leaflet.on("zoomend", () => element.classList.toggle("crowded", this.#isCrowded()));
    this.fit();
    this.resizing = new ResizeObserver(() => {
      this.leaflet.invalidateSize({ animate: false });
      const zoomedIn = this.leaflet.getZoom() > this.fittedZoom + 0.1;
      if (!zoomedIn) this.fit();
    });
    this.resizing.observe(element);
  }

  /** Leaflet's coordinates for a site, or null if it has no place on this ground. */
  place(site) {
    if (!this.isFlat) return site.lat === null || site.lon === null ? null : [site.lat, site.lon];
    return site.pin && [-site.pin[1] * this.picture.height, site.pin[0] * this.picture.width];
  }

  fit() {
    if (!this.leaflet.getSize().y || !(this.bounds || this.points.length)) {
      this.leaflet.setView([0, 0], 0);
    } else if (this.isFlat || this.points.length < 2) {
      const maxZoom = this.bounds ? undefined : 16;
      this.leaflet.fitBounds(this.bounds ?? this.points, { animate: false, maxZoom });
    } else {
      this.leaflet.fitBounds(this.points, { animate: false, padding: [55, 55] });
    }
    this.fittedZoom = this.leaflet.getZoom();
  }

  #isCrowded() {
    const spots = this.points.map((point) => this.leaflet.project(point));
    const gaps = spots.map((spot) =>
      Math.min(...spots.filter((other) => other !== spot).map((other) => other.distanceTo(spot))),
    );
    return gaps.sort((a, b) => a - b)[gaps.length >> 1] < CROWDED_PX;
  }

  pin(point, html) {
    const icon = L.divIcon({ html, className: "pin-holder", iconSize: [0, 0] });
    return L.marker(point, { icon, keyboard: false, riseOnHover: true }).addTo(this.leaflet);
  }

  remove() {
    this.resizing.disconnect();
    this.leaflet.remove();
  }
}
