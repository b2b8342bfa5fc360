// The strip at the foot of a town's page: what to hand over, what is unsent, what was refused.
// It floats, so that the buttons stay where the thumb is.
import { send } from "../api.js";
import { el, fill, icon, toast } from "../dom.js";
import { attempt, onSubmit } from "../forms.js";
import { t } from "../text.js";
import { undoPath } from "./outbox.js";
import { goods, present } from "./words.js";

// Presses this close together serve one customer, and their money adds up.
const CUSTOMER_MS = 15000;
const ADDS_UP = ["sell", "box-sale"];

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

export function showTray(outbox) {
  const [waiting, refusals, receipt] = [el("div"), el("div"), el("div", { id: "receipt", role: "status" })];
  const tray = el("div.tray.no-print", refusals, waiting, receipt);
  document.body.append(tray);
  new ResizeObserver(() => (document.body.style.paddingBottom = `${tray.offsetHeight}px`)).observe(tray);
  let served = [];
  let pressedAt = 0;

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
    if (!last) return null;
    const sides = ["take", "give"].map((side) => [side, total(served, side)]);
    return el(
      `div.notice.${last.answer ? "good" : "warn"}`,
      el("p", icon(last.answer ? "tick" : "hourglass"), " ", last.answer?.text ?? last.what),
      sides.map(([side, sum]) => present(sum).length > 0 && el("p.deal", el("b", t(`towns.outbox.${side}`)), goods(sum))),
      el(
        "div.row.spread",
        el("button.quiet", { onclick: undoLast }, icon("undo"), t("common.undo")),
        el("button", { onclick: finish }, t("towns.outbox.done")),
      ),
    );
  }

  function drawRefusal({ key, what, refused }) {
    const drop = el("button", { type: "button", onclick: () => outbox.drop(key) }, t("towns.outbox.drop"));
    let choices = el("div.row", drop, refused.reason && !refused.twin && el("small", t("towns.outbox.ask")));
    if (refused.twin) {
      const again = () => outbox.insist(key, { again: true });
      choices = el("div.row", drop, el("button.quiet", { onclick: again }, t("towns.outbox.again")));
    } else if (refused.reason && document.body.dataset.role === "organiser") {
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

  function draw() {
    const n = outbox.waiting.length;
    fill(waiting, outbox.cutOff && n > 0 && el("p.notice.warn.unsent", { role: "alert" }, t("towns.outbox.waiting", { n })));
    fill(refusals, outbox.entries.filter((entry) => entry.refused).slice(0, 1).map(drawRefusal));
    fill(receipt, drawReceipt());
  }

  outbox.addEventListener("change", draw);
  outbox.addEventListener("refused", ({ detail }) => forget(detail));
  outbox.addEventListener("entered", ({ detail }) => {
    const goesOn = ADDS_UP.includes(detail.body.action) && served.at(-1)?.body.action === detail.body.action;
    served = [...(goesOn && Date.now() - pressedAt < CUSTOMER_MS ? served : []), detail];
    pressedAt = Date.now();
    draw();
  });
  outbox.addEventListener("answered", ({ detail }) => {
    served = served.map((entry) => (entry.key === detail.key ? detail : entry));
    if (!served.length && (detail.body.override || detail.body.again)) served = [detail];
    draw();
  });
  draw();
}
