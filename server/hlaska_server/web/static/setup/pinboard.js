// A picture with pins that move by dragging or by the arrow keys.
import { el } from "../dom.js";
import { t } from "../text.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SETTLE_MS = 350;
const SHORTEST_DRAG_PX = 3;
const within = (fraction) => Math.min(1, Math.max(0, fraction));

export function pinboard(frame) {
  const sheet = frame.firstElementChild;
  const picture = sheet.firstElementChild;
  const zoom = el("input", { type: "range", min: 1, max: 6, step: 0.5, value: 1 });
  frame.before(el("label.row.zoom", t("setup.map.zoom"), zoom));

  /** The middle of what is in view, as fractions of the picture. */
  const middle = () => ({
    x: within((frame.scrollLeft + frame.clientWidth / 2 - sheet.offsetLeft) / sheet.offsetWidth),
    y: within((frame.scrollTop + frame.clientHeight / 2) / sheet.offsetHeight),
  });

  function resize() {
    const { x, y } = middle();
    const shape = picture.naturalWidth / picture.naturalHeight || 1;
    sheet.style.width = `calc(${zoom.value} * min(100%, ${76 * shape}vh))`;
    frame.scrollTo(x * sheet.offsetWidth - frame.clientWidth / 2, y * sheet.offsetHeight - frame.clientHeight / 2);
  }
  zoom.addEventListener("input", resize);
  picture.addEventListener("load", resize);
  resize();

  /** `spot` is kept up to date, and `moved` is called when the pin has come to rest. */
  function add(button, spot, moved = () => {}) {
    let grip, timer;
    const draw = () => Object.assign(button.style, { left: `${spot.x * 100}%`, top: `${spot.y * 100}%` });
    function put(from, right, down) {
      spot.x = within(from.x + right / sheet.offsetWidth);
      spot.y = within(from.y + down / sheet.offsetHeight);
      draw();
    }
    button.addEventListener("pointerdown", (event) => {
      grip = { ...spot, left: event.clientX, top: event.clientY };
      button.setPointerCapture(event.pointerId);
    });
    button.addEventListener("pointermove", (event) => {
      if (!grip) return;
      const [right, down] = [event.clientX - grip.left, event.clientY - grip.top];
      grip.dragged ||= Math.hypot(right, down) >= SHORTEST_DRAG_PX;
      if (grip.dragged) put(grip, right, down);
    });
    button.addEventListener("lostpointercapture", () => {
      if (grip?.dragged) moved();
      grip = null;
    });
    button.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [right, down] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 30 : 3));
      put(spot, right, down);
      button.scrollIntoView({ block: "nearest", inline: "nearest" });
      clearTimeout(timer);
      timer = setTimeout(moved, SETTLE_MS);
    });
    draw();
    return sheet.appendChild(button);
  }

  return { add, middle };
}
