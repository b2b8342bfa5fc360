// The strip at the foot of a town's page: what to hand over, what is unsent, what was refused.
// It always takes the same room, so that it never rises over the button that a thumb is pressing.
import { send } from "../api.js";
import { el, fill, icon, toast } from "../dom.js";
import { attempt, onSubmit } from "../forms.js";
import { t } from "../text.js";
import { undoPath } from "./outbox.js";
import { goods, present } from "./words.js";

// Presses of one group serve one customer, and add up until "Done".
const GROUPS = { sell: "trade", "box-sale": "trade", award: "award", feed: "feed" };

export function undo(button, town, id, what) {
  return attempt(button, async () => {
    await send(undoPath(town, id));
    toast(t("towns.outbox.undone", { what }));
  });
}

function total(entries, side) {
  const sum = {};
  for (const entry of entries) {
    for (const [stuff, n] of present((entry.answer ?? entry.deal)[side] ?? {})) sum[stuff] = (sum[stuff] ?? 0) + n;
  }
  return sum;
}

/** A page that hands nothing over has no `receipts`, and its strip shows only when something waits. */
export function showTray(outbox, { receipts = true } = {}) {
  const [waiting, refusals, receipt] = [el("div"), el("div"), el("div", { id: "receipt", role: "status" })];
  const tray = el("div.tray.no-print", refusals, receipts ? el("div.strip", waiting, receipt) : waiting);
  const queue = el("dialog.queue", { onclose: () => queue.remove() });
  document.body.append(tray);
  new ResizeObserver(() => (document.body.style.paddingBottom = `${tray.offsetHeight}px`)).observe(tray);
  let served = [];

  async function undoLast({ currentTarget }) {
    const last = served.at(-1);
    if (!last.answer) outbox.withdraw(last.key);
    if (!last.answer || (await undo(currentTarget, last.town, last.answer.id, last.answer.text))) forget(last);
  }

  function forget({ key }) {
    served = served.filter((entry) => entry.key !== key);
    draw();
  }

  function finish() {
    served = [];
    draw();
  }

  function drawReceipt() {
    const last = served.at(-1);
    if (!last) return el("p.hint", t("towns.outbox.idle"));
    const more = served.length > 1 && t("towns.outbox.items", { n: served.length });
    const besides = last.answer?.besides;
    const sides = ["take", "give"].map((side) => [side, total(served, side)]);
    return el(
      `div.notice.${last.answer ? "good" : "warn"}`,
      el(
        "div.words",
        el("p.last", icon(last.answer ? "tick" : "hourglass"), " ", more && el("b", more, " "), last.answer?.text ?? last.what),
        sides.map(([side, sum]) => present(sum).length > 0 && el(`p.deal.${side}`, el("b", t(`towns.outbox.${side}`)), goods(sum), side === "take" && besides)),
      ),
      el(
        "div.buttons",
        el("button.quiet", { onclick: undoLast }, icon("undo"), t("common.undo")),
        el("button", { onclick: finish }, t("towns.outbox.done")),
      ),
    );
  }

  function drawRefusal({ key, town, what, refused }) {
    const drop = el("button", { type: "button", onclick: () => outbox.drop(key) }, t("towns.outbox.drop"));
    let choices = el("div.row", drop, refused.reason && !refused.twin && el("small", t("towns.outbox.ask")));
    if (refused.look_alike) {
      const answer = (label, same_as) => el("button", { onclick: () => outbox.insist(key, { same_as }) }, t(`history.form.${label}`));
      choices = [el("p", refused.look_alike.text), el("div.row", answer("same", refused.look_alike.id), answer("another", "another"), drop)];
    } else if (refused.twin) {
      const again = () => outbox.insist(key, { again: true });
      choices = el("div.row", drop, el("button.quiet", { onclick: again }, t("towns.outbox.again")));
    } else if (refused.reason && town && document.body.dataset.role === "organiser") {
      choices = el(
        "form",
        el("label", t("towns.outbox.reason"), el("input", { name: "override", required: true, maxlength: 200 })),
        el("div.row", drop, el("button.danger", t("towns.outbox.override"))),
      );
      onSubmit(choices, (values) => outbox.insist(key, values));
    }
    return el(
      `div.notice.refusal.${refused.twin ? "warn" : "bad"}`,
      { role: "alert", "data-key": key },
      el("p", el("b", refused.detail), refused.rule && el("small", ` (${refused.rule})`)),
      el("p.hint", t("towns.outbox.not_entered", { what })),
      choices,
    );
  }

  function drawQueue() {
    const kept = outbox.waiting.filter((entry) => !entry.withdrawn);
    const row = ({ key, what, town, undoable }) => {
      const onclick = () => (outbox.withdraw(key), forget({ key }));
      return el("li", el("span", what), (town || undoable) && el("button.quiet", { id: `withdraw-${key}`, onclick }, icon("undo"), t("common.undo")));
    };
    return [
      el("p", kept.length ? t("towns.outbox.waiting", { n: kept.length }) : t("towns.outbox.none_waits")),
      el("ul.plain.lines", kept.map(row)),
      el("button", { onclick: () => queue.close() }, t("common.close")),
    ];
  }

  function draw() {
    const n = outbox.waiting.filter((entry) => !entry.withdrawn).length;
    const unsent = el("button.unsent", { onclick: () => document.body.appendChild(queue).showModal() }, t("towns.outbox.unsent", { n }));
    fill(waiting, outbox.cutOff && outbox.waiting.length > 0 && el("div", { role: "alert" }, unsent));
    fill(queue, drawQueue());
    fill(refusals, outbox.entries.filter((entry) => entry.refused).slice(0, 1).map(drawRefusal));
    fill(receipt, drawReceipt());
  }

  outbox.addEventListener("change", draw);
  outbox.addEventListener("refused", ({ detail }) => forget(detail));
  outbox.addEventListener("entered", ({ detail }) => {
    if (!detail.town) return;
    const group = GROUPS[detail.body.action];
    served = [...(group && GROUPS[served.at(-1)?.body.action] === group ? served : []), detail];
    draw();
  });
  outbox.addEventListener("answered", ({ detail }) => {
    served = served.map((entry) => (entry.key === detail.key ? detail : entry));
    draw();
  });
  draw();
}
