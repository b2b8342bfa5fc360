// Runs what a button or a form does: once at a time, with failures shown and the input kept.
import { CutOff, Refused } from "./api.js";
import { el, toast } from "./dom.js";

/** Marks `control` busy while `action` runs. Resolves to whether it succeeded. */
export async function attempt(control, action, complain = toast) {
  if (control.hasAttribute("aria-busy")) return false;
  control.setAttribute("aria-busy", "true");
  try {
    await action();
    return true;
  } catch (error) {
    if (!(error instanceof Refused || error instanceof CutOff)) throw error;
    complain(error.message, error instanceof CutOff ? "warn" : "bad");
    return false;
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** A form's fields by name: numbers as numbers (null if empty), checkboxes as booleans. */
export function values(form, submitter) {
  const fields = Object.fromEntries(new FormData(form));
  for (const input of form.querySelectorAll("input[name]:enabled")) {
    if (input.type === "checkbox") fields[input.name] = input.checked;
    if (input.type === "number") fields[input.name] = input.value === "" ? null : input.valueAsNumber;
  }
  if (submitter?.name) fields[submitter.name] = submitter.value;
  return fields;
}

/** Calls `action(values, form)` on submit. A failure shows at the end of the form. */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    form.querySelector(".notice.failure")?.remove();
    const complain = (message, kind) => {
      const notice = el(`p.notice.failure.${kind}`, { role: "alert" }, message);
      form.appendChild(notice).scrollIntoView({ block: "nearest" });
    };
    attempt(form, () => action(values(form, event.submitter), form), complain);
  });
  return form;
}
