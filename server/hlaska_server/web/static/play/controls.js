// The organiser's switches of the whole game: pause, PvP and new sieges.
import { send } from "../api.js";
import { el, fill, icon } from "../dom.js";
import { attempt, onSubmit } from "../forms.js";
import { t } from "../text.js";

const part = (id) => document.getElementById(id);
const card = part("controls");
const pvpButtons = document.querySelectorAll("[data-pvp]");
let view;

const set = (event, controls) => attempt(event.currentTarget, () => send("/api/controls", controls));

export function drawControls(next) {
  view = next;
  if (!card) return;
  card.hidden = false;
  fill(part("pause"), icon(view.paused ? "play" : "pause"), t(view.paused ? "todo.controls.resume" : "todo.controls.pause"));
  part("pause").classList.toggle("danger", view.paused);
  for (const button of pvpButtons) button.setAttribute("aria-pressed", button.dataset.pvp === view.pvp);
  part("stopped").hidden = !view.sieges_until;
  part("stop-sieges").hidden = Boolean(view.sieges_until);
  fill(part("stopped").firstChild, t("todo.controls.stopped", { time: view.sieges_until }));
  fill(part("untold"), view.untold ? el("p.hint", t("todo.controls.untold", { sites: view.untold })) : null);
}

if (card) {
  part("pause").addEventListener("click", (event) => {
    const paused = !view.paused;
    if (!paused || confirm(t("todo.controls.sure_pause"))) set(event, { paused });
  });
  for (const button of pvpButtons) button.addEventListener("click", (event) => set(event, { pvp: button.dataset.pvp }));
  part("stopped").lastChild.addEventListener("click", (event) => set(event, { sieges_until: "never" }));
  onSubmit(part("stop-sieges"), ({ time }) => send("/api/controls", { sieges_until: time ? `${view.today}T${time}` : "now" }));
}
