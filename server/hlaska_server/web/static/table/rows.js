// Forms that are worked out as they are typed, and lists of fields inside them.
import { CutOff, Refused } from "../api.js";
import { el, fill } from "../dom.js";

/** The named fields inside any element. */
export function read(parent) {
  const value = (field) =>
    field.type === "checkbox" ? field.checked : field.type === "number" ? field.valueAsNumber : field.value;
  return Object.fromEntries([...parent.querySelectorAll("[name]")].map((field) => [field.name, value(field)]));
}

export function write(parent, values) {
  for (const field of parent.querySelectorAll("[name]")) {
    if (field.name in values) field[field.type === "checkbox" ? "checked" : "value"] = values[field.name];
  }
}

export const words = (text) => text.split(",").map((word) => word.trim()).filter(Boolean);

/** Replaces a select's options, each [value, label], and keeps the choice if it is still there. */
export function offer(select, options) {
  const chosen = select.value;
  fill(select, options.map(([value, label]) => el("option", { value }, label)));
  if (options.some(([value]) => String(value) === chosen)) select.value = chosen;
}

/** Works the `rows` macro of table.html. `next` gives a new row's values from the one before. */
export function rows(id, next = () => ({})) {
  const [list, template, adder] = document.getElementById(id).children;
  const changed = () => list.dispatchEvent(new Event("input", { bubbles: true }));
  const all = () => [...list.children].map(read);

  function add(values) {
    const row = template.content.firstElementChild.cloneNode(true);
    write(row, values);
    row.querySelector("button").addEventListener("click", () => {
      row.remove();
      changed();
    });
    list.append(row);
  }

  function set(values) {
    list.replaceChildren();
    values.forEach(add);
  }

  adder.addEventListener("click", () => {
    add(list.children.length ? next(all().at(-1)) : {});
    changed();
  });
  return { all, set };
}

/** Shows `await answer()` now and after every change. A late answer never replaces a newer one. */
export function calculate(form, answer) {
  const output = document.getElementById(`${form.id}-answer`);
  let newest = 0;

  async function refresh() {
    const mine = ++newest;
    const invalid = form.querySelector("input:invalid");
    let shown;
    try {
      shown = invalid
        ? el("p.notice.warn", `${invalid.parentElement.textContent.trim()}: ${invalid.validationMessage}`)
        : await answer();
    } catch (error) {
      if (!(error instanceof Refused || error instanceof CutOff)) throw error;
      shown = el("p.notice.bad", error.message);
    }
    if (mine === newest) fill(output, shown);
  }

  form.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => event.preventDefault());
  refresh();
}
