// @ts-check
// The settings form on the set-up's pages. Other parts of a page show what it saves, so it reloads.
import { el } from "../dom.js";
import { contents, edit, member } from "../editor.js";
import { t } from "../text.js";
import { saved } from "./edit.js";

/**
 * @param {string} name The field that lists the sites whose box relays.
 * @returns {HTMLElement[]}
 */
function relays(name) {
  const ticks = Object.entries(contents.sites).map(([id, site]) =>
    member(site, contents.tables, name, id),
  );
  return [el("p.hint", t("setup.radio.relays_hint")), el("div.row", ticks)];
}

edit({ editors: { relays }, unfolded: true, onSaved: saved });
