// Every entry goes through this queue, which lives in the phone's storage. An entry keeps its key
// and the time of its press until HQ has answered, so a lost link or a reload neither loses it nor
// counts it twice.
import { CutOff, Refused, newKey, send } from "../api.js";

const RETRY_MS = 3000;

export const undoPath = (town, id) => `/api/towns/${town}/entries/${encodeURIComponent(id)}/undo`;

function phoneId() {
  if (!localStorage.getItem("phone")) localStorage.setItem("phone", newKey());
  return localStorage.getItem("phone");
}

export class Outbox extends EventTarget {
  /** `{day, time}` while entries are being copied from paper. */
  earlier = null;
  cutOff = false;
  #slot;
  #sending = false;
  #timer;
  #clock;

  /** A rehearsal's leftovers must not reach the real game, so each run has its own queue. */
  constructor(run) {
    super();
    this.#slot = `outbox ${run}`;
    addEventListener("online", () => this.#flush());
    this.#flush();
  }

  /** Read afresh each time: another tab may share it. */
  get entries() {
    return JSON.parse(localStorage.getItem(this.#slot)) ?? [];
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.refused);
  }

  /** The game's time, which the phone's own clock need not know. */
  setClock(seconds) {
    this.#clock = seconds - Date.now() / 1000;
  }

  get now() {
    return Math.floor(this.#clock + Date.now() / 1000);
  }

  /** The entries not yet answered that have these fields. */
  pending(town, fields) {
    const matches = (entry) =>
      Object.entries(fields).every(([name, value]) => JSON.stringify(entry.body[name]) === JSON.stringify(value));
    return this.waiting.filter((entry) => entry.town === town && !entry.withdrawn && matches(entry));
  }

  /** `what` names the entry for a person; `deal` is what the page expects to change hands. */
  enter(town, fields, what, deal = {}) {
    const body = { ...fields, ...(this.earlier ?? { pressed: this.now }), phone: phoneId() };
    const entry = { key: newKey(), town, body, what, deal };
    this.#store([...this.entries, entry]);
    this.#announce("entered", entry);
    this.#flush();
  }

  /** A request that is no town's entry. If it is `undoable`, a DELETE of the same takes it back. */
  tell(url, body, what, undoable = false) {
    this.#store([...this.entries, { key: newKey(), url, body, what, undoable }]);
    this.#flush();
  }

  /** Tries a refused entry again, with an override or as "another one". */
  insist(key, fields) {
    // Presses that were held back by the same look-alike are answered with it.
    const held = fields.again ? this.entries.filter((entry) => entry.refused?.twin && entry.key !== key) : [];
    for (const entry of held) this.#change(entry.key, (same) => ({ ...same, refused: null }));
    this.#change(key, (entry) => ({ ...entry, refused: null, body: { ...entry.body, ...fields } }));
    for (const entry of this.waiting) if (entry.key === key || held.some((one) => one.key === entry.key)) this.#announce("entered", entry);
    this.#flush();
  }

  /** HQ may have it already, with only the answer lost: so it is sent all the same, then undone. */
  withdraw(key) {
    this.#change(key, (entry) => ({ ...entry, withdrawn: true }));
  }

  drop(key) {
    this.#store(this.entries.filter((entry) => entry.key !== key));
  }

  #isWithdrawn({ key }) {
    return this.entries.some((entry) => entry.key === key && entry.withdrawn);
  }

  #change(key, change) {
    this.#store(this.entries.map((entry) => (entry.key === key ? change(entry) : entry)));
  }

  #store(entries) {
    localStorage.setItem(this.#slot, JSON.stringify(entries));
    this.#announce("change");
  }

  #announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** In order, since a later entry may need an earlier one. */
  async #flush() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      while (this.waiting.length && (await this.#send(this.waiting[0])));
    } finally {
      this.#sending = false;
    }
    if (this.waiting.length) this.#timer = setTimeout(() => this.#flush(), RETRY_MS);
  }

  async #send(entry) {
    try {
      const unwanted = entry.undoable && entry.withdrawn;
      const answer = unwanted ? null : await send(entry.url ?? `/api/towns/${entry.town}/entries`, entry.body, { key: entry.key });
      if (this.#isWithdrawn(entry)) await (entry.url ? send(entry.url, entry.body, { method: "DELETE" }) : send(undoPath(entry.town, answer.id)));
      this.cutOff = false;
      this.drop(entry.key);
      if (answer) this.#announce("answered", { ...entry, answer });
    } catch (error) {
      if (!(error instanceof Refused || error instanceof CutOff)) throw error;
      // A phone that has been signed out keeps its entries until it is let in again.
      this.cutOff = error instanceof CutOff || error.status >= 500 || error.status === 401;
      const refused = this.cutOff ? null : { ...error.body, detail: error.message };
      this.#change(entry.key, (same) => ({ ...same, refused }));
      if (refused && this.#isWithdrawn(entry)) this.drop(entry.key);
      if (refused) this.#announce("refused", entry);
    }
    return !this.cutOff;
  }
}
