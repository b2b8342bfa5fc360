// The page of `hlaska table`: its tabs, and the virtual box with its cards.
import { CutOff, Refused, get } from "../api.js";
import { boxWidget } from "../box.js";
import { el, fill, icon, toast } from "../dom.js";
import { watch } from "../live.js";
import "./armies.js";
import "./heroscape-aids.js";
import "./scoring.js";
import "./seats.js";
import { sendStep } from "./steps.js";

function showTab() {
  const sections = [...document.querySelectorAll("[data-tab]")];
  const open = sections.find((section) => `#${section.dataset.tab}` === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== open;
  for (const link of document.querySelectorAll(".tabs a")) {
    link.toggleAttribute("aria-current", link.hash === `#${open.dataset.tab}`);
  }
}
addEventListener("hashchange", showTab);
showTab();

// Presses and screens go in single file: quick fingers must not overtake each other.
let queue = Promise.resolve();
let shown; // The revision of the table that the box's screen shows.

function inTurn(ask) {
  queue = queue.then(ask).then(
    (display) => {
      box.show(display);
      shown = display.revision;
      if (display.beep) box.beep(display.beep);
    },
    (error) => {
      if (!(error instanceof Refused || error instanceof CutOff)) return reportError(error);
      toast(error.message, "bad");
    },
  );
}

const act = (route, data, seen = shown) => inTurn(() => sendStep(route, data, seen));
const box = boxWidget({ onKey: (key) => act("key", { key }) });
document.getElementById("box").append(box.element);

watch("table", ({ cards }) => {
  // The stream is the same for everyone, so each browser asks for the screen that it may see.
  inTurn(() => get("/api/table/box"));
  const button = ({ number, name }) =>
    el("button", { id: `card-${number}`, onclick: () => act("tap", { card: number }) }, icon("card"), name);
  fill(document.getElementById("cards"), cards.map(button));
});
