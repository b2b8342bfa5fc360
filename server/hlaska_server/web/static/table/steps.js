// @ts-check
// Sends what a press does, with the revision of the table that the page showed.
import { newKey, Refused, send } from "../api.js";
import { watch } from "../live.js";

const STALE = 409;
let newest = 0;
watch("table", (/** @type {{revision: number}} */ view) => {
  newest = view.revision;
});

/**
 * Each press has a key of its own, so an old answer is never given for a new press. A retry still
 * counts once: if the first try arrived, the revision that the retry names is stale.
 * @param {string} route
 * @param {object} [data]
 * @param {number} [seen]
 */
export const sendStep = (route, data = {}, seen = newest) =>
  send(`/api/table/${route}?seen=${seen}`, data, /** @type {object} */ ({ key: newKey() }));

/** The steps of a form that takes a while to fill in, during which the table may move on. */
export class SlowForm {
  #seen = 0;

  /** Says that what the form holds is meant for the table as it is now. */
  catchUp() {
    this.#seen = newest;
  }

  /**
   * A stale form is refused once. The player has then been told, and may send it again.
   * @param {string} route
   * @param {object} data
   */
  async send(route, data) {
    try {
      await sendStep(route, data, this.#seen);
    } catch (error) {
      if (error instanceof Refused && Reflect.get(error, "status") === STALE) this.catchUp();
      throw error;
    }
  }
}
