// @ts-check
// A browser keeps six connections to one server, for all its tabs together. So only a few tabs may
// keep a stream open. The others look in every few seconds, and leave room for requests.

const PLACES = 3;
const LEASE_MS = 10000;
const SLOT = "hlaska streams";
const me = Math.random().toString(36).slice(2);

/** @returns {[string, number][]} the other tabs that hold a place, and when they last said so */
function others() {
  /** @type {[string, number][]} */
  const all = JSON.parse(localStorage.getItem(SLOT) ?? "[]");
  return all.filter(([tab, at]) => tab !== me && Math.abs(Date.now() - at) < LEASE_MS);
}

/** Takes or renews a place, if there is one. The tab that a person is using always gets one. */
export function holdPlace({ inUse = false } = {}) {
  const held = others();
  if (held.length >= PLACES && !inUse) return false;
  localStorage.setItem(SLOT, JSON.stringify([...held.slice(1 - PLACES), [me, Date.now()]]));
  return true;
}

export function leavePlace() {
  localStorage.setItem(SLOT, JSON.stringify(others()));
}
