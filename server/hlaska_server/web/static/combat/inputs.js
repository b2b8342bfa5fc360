// Inputs for one thumb. Each writes into `holder[key]`, and then fires `input`.
import { el, icon } from "../dom.js";
import { t } from "../text.js";

export const say = (key, values) => t(`fight.${key}`, values);
export const button = (selector, label, onclick, more) => el(`button${selector}`, { type: "button", onclick, ...more }, label);
const announce = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

export function stepper(label, holder, key, { min = 0, max = 999 } = {}) {
  const input = el("input", { type: "number", min, max, value: holder[key] ?? 0, "aria-label": label, onfocus: () => input.select() });
  const clamped = (value) => Math.min(max, Math.max(min, Math.trunc(value) || 0));
  input.addEventListener("input", () => (holder[key] = clamped(input.valueAsNumber)));
  input.addEventListener("change", () => (input.value = holder[key]));
  function step(by) {
    input.value = clamped((holder[key] ?? 0) + by);
    announce(input);
  }
  const side = (picture, word, by) => button("", icon(picture), () => step(by), { "aria-label": `${say(word)}: ${label}`, "data-counts": true });
  return el("div.stepper", el("span", label), side("minus", "less", -1), input, side("plus", "plus", 1));
}

/** Buttons for [value, name] pairs. If the value held is a list, several can be pressed. */
export function chips(label, holder, key, options, picked) {
  const several = Array.isArray(holder[key]);
  const isOn = (value) => (several ? holder[key].includes(value) : holder[key] === value);
  const mark = () => buttons.forEach((each, index) => each.setAttribute("aria-pressed", isOn(options[index][0])));
  function pick(value) {
    if (!several) holder[key] = value;
    else holder[key] = isOn(value) ? holder[key].filter((each) => each !== value) : [...holder[key], value];
    mark();
    announce(buttons[0]);
    picked?.();
  }
  const buttons = options.map(([value, name]) => button("", name, () => pick(value)));
  mark();
  return el("div.chips", { role: "group", "aria-label": label }, el("span", label), buttons);
}

export const tick = (label, holder, key) =>
  el("label", el("input", { type: "checkbox", checked: holder[key], oninput: ({ target }) => (holder[key] = target.checked) }), label);

export const words = (label, holder, key, maxlength) =>
  el("label", label, el("input", { value: holder[key], maxlength, onfocus: ({ target }) => target.select(), oninput: ({ target }) => (holder[key] = target.value) }));

/** A dialog at the bottom of the screen. Opening one closes the one before. */
export function sheet(title, content, buttons = []) {
  closeSheet();
  const dialog = el("dialog.sheet", { "aria-label": title, onclose: () => dialog.remove() }, el("h2", { tabindex: -1, autofocus: true }, title), content);
  dialog.append(el("div.keys.closing", buttons.length ? buttons : button(".quiet", t("common.cancel"), closeSheet)));
  dialog.addEventListener("click", ({ target, clientY }) => target === dialog && clientY < dialog.getBoundingClientRect().top && closeSheet());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const closeSheet = () => document.querySelector("dialog.sheet[open]")?.close();

export function form(title, content, confirmed) {
  const confirm = () => (closeSheet(), confirmed());
  return sheet(title, content, [button(".quiet", t("common.cancel"), closeSheet), button(".primary", t("common.confirm"), confirm)]);
}
