// Builds elements without ever parsing HTML, so that a name stays text.
const SVG = "http://www.w3.org/2000/svg";

const present = (children) =>
  children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false);

/** el("button.big", {onclick, disabled: false}, "text", child, [more]); attributes are optional. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (present([value]).length) element.setAttribute(name, value);
  }
  element.classList.add(...classes.filter(Boolean));
  element.append(...present(children));
  return element;
}

/**
 * Replaces the children, unless they would look the same: a live page must not swallow a click
 * or move the focus. Across a real change, the focus follows an element's `id`.
 */
export function fill(parent, ...children) {
  const draft = el("div", children);
  const old = parent.childNodes;
  const same = [...draft.childNodes].every((child, index) => child.isEqualNode(old[index]));
  if (same && old.length === draft.childNodes.length) return;
  const focused = parent.contains(document.activeElement) && document.activeElement.id;
  parent.replaceChildren(...draft.childNodes);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("class", "icon");
  picture.setAttribute("aria-hidden", "true");
  const use = picture.appendChild(document.createElementNS(SVG, "use"));
  use.setAttribute("href", `/static/icons.svg#${name}`);
  return picture;
}

/** A blank one stands for a nation that is no longer in the set-up. */
export const shield = (nation) =>
  el("span.shield", { style: nation && `--nation: ${nation.colour}` }, nation && icon(nation.emblem));

export const nationTag = (nation) => el("span.nation", shield(nation), nation?.name);

/** A passing message. `kind` is "good", "warn" or "bad". */
export function toast(message, kind = "good") {
  const notice = el(`p.notice.${kind}`, { onclick: () => notice.remove() }, message);
  document.getElementById("toasts").append(notice);
  setTimeout(() => notice.remove(), kind === "good" ? 4000 : 12000);
}
