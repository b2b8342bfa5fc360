// A box on a page: its real pixels, its nine keys and its buzzer. It knows nothing of routes.
import { el } from "./dom.js";
import { play } from "./sound.js";
import { t } from "./text.js";

const TUNES = {
  tap: [[1800, 40]],
  yes: [[1050, 80], [1570, 140]],
  no: [[330, 140], [0, 40], [250, 220]],
  alarm: [[1400, 140], [930, 140], [1400, 140], [930, 140]],
};
// Which places of a 3 x 3 grid hold a pip.
const PIPS = { 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" };
const KEYS = ["1", "2", "3", "4", "5", "6", "back", "menu", "ok"];
const KEYBOARD = { Escape: "back", Backspace: "back", m: "menu", o: "ok" };

document.head.append(el("link", { rel: "stylesheet", href: "/static/box.css" }));

function keyButton(key, onKey) {
  const label = key in PIPS ? key : t(`box.${key}`);
  const pips = [...(PIPS[key] ?? "")].map((place) =>
    el("i", { style: `grid-area: ${Math.floor(place / 3) + 1} / ${(place % 3) + 1}` }),
  );
  const attributes = { type: "button", "data-key": key, "data-counts": true, "aria-label": label, onclick: () => onKey(key) };
  return el("button", attributes, pips.length ? el("span.pips", pips) : label);
}

function paint(canvas, base64) {
  const bytes = atob(base64);
  const image = new ImageData(128, 64);
  for (let at = 0; at < 128 * 64; at++) {
    const [x, y] = [at & 127, at >> 7];
    if ((bytes.charCodeAt((y >> 3) * 128 + x) >> (y & 7)) & 1) image.data.set([223, 244, 255, 255], at * 4);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** `show` takes {pixels: base64, text: [rows], beeps: how many so far, beep: the last kind}. */
export function boxWidget({ onKey }) {
  const canvas = el("canvas", { width: 128, height: 64, role: "img" });
  const keys = el("div.box-keys", KEYS.map((key) => keyButton(key, onKey)));
  const element = el("div.box", { tabindex: 0, role: "group", "aria-label": t("box.title") }, canvas, keys);
  let heard = null;

  element.addEventListener("keydown", (event) => {
    // The digit row of a Czech keyboard gives letters, so digits go by the key's place.
    const digit = /^(?:Digit|Numpad)([1-6])$/.exec(event.code)?.[1];
    const enter = event.key === "Enter" && event.target === element && "ok";
    const key = digit ?? KEYBOARD[event.key] ?? enter;
    if (!key || event.repeat || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    onKey(key);
  });

  function beep(kind) {
    if (kind in TUNES) play(TUNES[kind]);
    element.dataset.beep = kind;
  }

  function show(view) {
    paint(canvas, view.pixels);
    canvas.setAttribute("aria-label", view.text.join("\n"));
    if (heard !== null && view.beeps > heard) beep(view.beep);
    heard = view.beeps ?? null;
  }

  /** Call it before showing another box, so that its old beeps are not played. */
  const forget = () => (heard = null);

  return { element, show, beep, forget };
}
