// @ts-check
// The one guard against double clicks, on every page. The second half of a double click does
// nothing, whatever has come under the pointer by then. A button with `data-counts` is exempt
// while it stays in place, because two quick presses of "+1" do mean two.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 30;
const CONTROLS = "button, a, summary, [role=button], input[type=submit]";

/** @type {{at: number, x: number, y: number, name: string} | null} */
let last = null;
let touched = false;

/**
 * A live page draws its buttons anew, so one is known by what it says.
 * @param {Element} control
 */
const nameOf = (control) =>
  control.id || control.getAttribute("aria-label") || control.textContent || "";

/**
 * Not every phone counts taps as a mouse counts clicks.
 * @param {MouseEvent} event
 */
function isSecondHalf(event) {
  if (event.detail !== 1 || !last) return event.detail > 1; // 0 is the keyboard
  const near = Math.hypot(event.clientX - last.x, event.clientY - last.y) < DOUBLE_TAP_PX;
  return touched && near && event.timeStamp - last.at < DOUBLE_TAP_MS;
}

/** @param {MouseEvent} event */
function guard(event) {
  const control = event.target instanceof Element ? event.target.closest(CONTROLS) : null;
  if (!control) return;
  const name = nameOf(control);
  const counts = control.hasAttribute("data-counts") && name === last?.name;
  if (isSecondHalf(event) && !counts) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    last = { at: event.timeStamp, x: event.clientX, y: event.clientY, name };
  }
}

/** @param {PointerEvent} event */
function notePointer(event) {
  touched = event.pointerType === "touch";
}

addEventListener("pointerdown", notePointer, { capture: true });
addEventListener("click", guard, { capture: true });
