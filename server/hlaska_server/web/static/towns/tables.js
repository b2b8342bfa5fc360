// The editor of the towns' tables. Plain settings are drawn from their values' types; each real
// table has an editor of its own below.
import { send } from "../api.js";
import { el, fill, icon, toast } from "../dom.js";
import { onSubmit } from "../forms.js";
import { t } from "../text.js";
import { buildingName, stuffIcon } from "./words.js";

const form = document.getElementById("tables");
const { tables, defaults, fields, placeholders, nations, lists } = JSON.parse(form.dataset.tables);
const say = (key, values) => t(`nations.tables.${key}`, values);
const stuffName = (stuff) => t(`towns.stuff.${stuff}`);
let saved = structuredClone(tables);

const changes = () => Object.keys(tables).filter((name) => JSON.stringify(tables[name]) !== JSON.stringify(saved[name]));
const markUnsaved = () => (document.getElementById("unsaved").hidden = !changes().length);

/** Inputs that write straight into `holder[key]`. `empty` is what an empty field means. */
function number(label, holder, key, { empty, min = 0, max = 9999 } = {}) {
  function oninput({ target }) {
    if (target.value !== "") holder[key] = target.valueAsNumber;
    else if (empty === "absent") delete holder[key];
    else holder[key] = null;
  }
  return el("label", label, el("input", { type: "number", min, max, required: !empty, value: holder[key] ?? "", oninput }));
}

const text = (label, holder, key, attributes) =>
  el("label.long", label, el("input", { ...attributes, value: holder[key], oninput: ({ target }) => (holder[key] = target.value) }));

function choice(label, holder, key, options) {
  const option = ([value, name]) => el("option", { value: value ?? "", selected: value === holder[key] }, name);
  return el("label.long", label, el("select", { oninput: ({ target }) => (holder[key] = target.value || null) }, options.map(option)));
}

const tick = (label, checked, set) => el("label.tick", el("input", { type: "checkbox", checked, oninput: ({ target }) => set(target.checked) }), label);

const member = (label, holder, key, item) =>
  tick(label, holder[key].includes(item), (on) => (holder[key] = [...holder[key].filter((each) => each !== item), ...(on ? [item] : [])]));

const cells = (...inputs) => el("div.cells", inputs);
const group = (legend, ...content) => el("fieldset", el("legend", legend), content);
const basket = (goods) => cells(lists.costs.map((stuff) => number([stuffIcon(stuff), " ", stuffName(stuff)], goods, stuff, { empty: "absent" })));
const price = (name) => [cells(number(say("pays"), tables[name], "pays"), number(say("charges"), tables[name], "charges", { empty: "null" })), el("p.hint", say("not_sold"))];

function rows(name, draw, another) {
  const holder = el("div");
  function redraw(change) {
    change?.();
    const remove = (index) => el("button.quiet", { type: "button", "aria-label": say("remove"), onclick: () => redraw(() => tables[name].splice(index, 1)) }, icon("cross"));
    holder.replaceChildren(
      ...tables[name].map((item, index) => el("div.item", draw(item, index), remove(index))),
      el("button", { type: "button", onclick: () => redraw(() => tables[name].push(another(tables[name].at(-1)))) }, icon("plus"), say("add")),
    );
    markUnsaved();
  }
  redraw();
  return holder;
}

function priceTable(table) {
  function ware(name) {
    const draft = { pays: null, charges: null, ...table.prices[name] };
    const oninput = () => (draft.pays === null ? delete table.prices[name] : (table.prices[name] = { ...draft }));
    return el("fieldset", { oninput }, el("legend", stuffName(name)), cells(["pays", "charges"].map((side) => number(say(side), draft, side, { empty: "null" }))));
  }
  const towns = [[null, say("every_town")], ...Object.entries(nations)];
  return el(
    "div",
    cells(choice(say("town"), table, "town", towns), number(say("from_day"), table, "day", { min: 1, max: 31 }), text(say("from_time"), table, "time", { type: "time", required: true })),
    el("p.hint", say("unchanged"), " ", say("not_sold")),
    el("div.wares", lists.wares.map(ware)),
  );
}

function makes(id, made) {
  const named = (list) => list.map((stuff) => [stuff, stuffName(stuff)]);
  return group(
    nations[id],
    cells(choice(say("resource"), made, "resource", named(lists.resources)), choice(say("good"), made, "good", named(lists.goods))),
    cells(["resources_per_period", "goods_per_period"].map((key) => number(say(key), made, key))),
    el("p.hint", say("growth_set")),
    el("div.row", lists.wares.map((ware) => member(stuffName(ware), made, "growth_set", ware))),
  );
}

function recipe([id, entry]) {
  const ingredients = { maxlength: 300, placeholder: t(`towns.artefact.${id}.needs`) };
  return group(t(`towns.artefact.${id}.name`), cells(number(stuffName("groschen"), entry, "groschen"), text(say("ingredients"), entry, "ingredients", ingredients)));
}

const EDITORS = {
  costs: () => Object.entries(tables.costs).map(([kind, cost]) => el("details", el("summary", buildingName(kind)), basket(cost))),
  makes: () => Object.keys(nations).map((id) => makes(id, tables.makes[id])),
  resource_price: price,
  own_good_price: price,
  foreign_good_price: price,
  price_tables: (name) => rows(name, priceTable, () => ({ town: null, day: 1, time: "12:00", prices: {} })),
  shrine: (name) =>
    rows(
      name,
      (column) => cells(number(say("tears"), column, "tears", { min: 1 }), number(stuffName("xp"), column, "xp"), number(stuffName("groschen"), column, "groschen")),
      (last) => ({ xp: 0, groschen: 0, ...last, tears: (last?.tears ?? 0) + 1 }),
    ),
  recipes: () => Object.entries(tables.recipes).map(recipe),
  eggs: (name) => el("div.row", Object.entries(nations).map(([id, label]) => member(label, tables, name, id))),
  nest_cost: (name) => basket(tables[name]),
  blood_thresholds: (name) => rows(name, (_, index) => cells(number(`${index + 1}.`, tables[name], index, { min: 1 })), (last) => (last ?? 0) + 5),
  hobbit_sites: (name) =>
    rows(
      name,
      (site) => cells(text(say("name"), site, "name", { required: true, maxlength: 60 })),
      // Never a number that a saved site had: its visits would pass to the new one.
      () => ({ number: Math.max(lists.last_hobbit_site, ...[...saved[name], ...tables[name]].map((site) => site.number)) + 1, name: "" }),
    ),
};

function setting({ name, rule, choices, min, max }) {
  const holder = el("div.setting", { id: `setting-${name}` });
  const label = [el("span.badge", rule), " ", say(`field.${name}`)];
  const usual = defaults[name];
  function editor() {
    if (EDITORS[name]) return [el("h3", label), EDITORS[name](name)];
    if (typeof usual === "boolean") return [tick(label, tables[name], (on) => (tables[name] = on)), el("small", say("default", { value: t(usual ? "common.yes" : "common.no") }))];
    if (choices) return [choice(label, tables, name, choices.map((each) => [each, say(`choice.${each}`)])), el("small", say("default", { value: say(`choice.${usual}`) }))];
    return [number(label, tables, name, { min, max }), el("small", say("default", { value: usual }))];
  }
  function reset() {
    tables[name] = structuredClone(usual);
    draw();
    markUnsaved();
  }
  const draw = () =>
    holder.replaceChildren(
      el(
        "div",
        editor(),
        EDITORS[name] && el("p", el("button.small.quiet", { type: "button", onclick: reset }, icon("undo"), say("reset"))),
        placeholders.includes(name) && el("div.placeholder", member(say("placeholder"), tables, "confirmed", name)),
      ),
    );
  draw();
  return holder;
}

function section(letter) {
  const own = fields.filter(({ rule }) => rule[0] === letter);
  const doubts = own.filter(({ name }) => placeholders.includes(name) && !tables.confirmed.includes(name));
  return el("details.card", { id: `section-${letter}` }, el("summary", say(`section.${letter}`), " ", doubts.length > 0 && el("span.badge.warn", icon("warning"), doubts.length)), own.map(setting));
}

fill(document.getElementById("sections"), [...new Set(fields.map(({ rule }) => rule[0]))].map(section));
form.addEventListener("input", markUnsaved);
// A browser cannot point at a bad field that is folded away.
form.addEventListener("invalid", ({ target }) => {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}, true);
addEventListener("beforeunload", (event) => changes().length && event.preventDefault());
onSubmit(form, async () => {
  const sent = structuredClone(tables);
  const pick = (from) => Object.fromEntries(changes().map((name) => [name, from[name]]));
  await send("/api/town-tables", { tables: pick(sent), were: pick(saved) }, { method: "PATCH" });
  saved = sent;
  markUnsaved();
  toast(t("common.saved"));
});
