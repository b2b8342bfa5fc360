// What each move needs to be told before it is sent. Whether it is allowed is for HQ to say.
import { el } from "../dom.js";
import { creatureForm, gearForm, newCreature } from "./creature.js";
import { button, chips, closeSheet, form, say, sheet, stepper, tick } from "./inputs.js";
import { discard, kept, play } from "./keeper.js";
import { SIDES, freeName } from "./lineup.js";

const title = (what) => say(`do.${what}`);
const subtitle = (what, { who }) => (who === undefined ? title(what) : `${kept.fight.fighters[who].name}: ${title(what)}`);
const named = (fighters) => fighters.map(({ id, name }) => [id, name]);
export const standing = (side) => kept.fight.fighters.filter((each) => each.stands && each.side === side);
const foes = (who) => standing(1 - who.side);
const allies = (who) => standing(who.side).filter(({ id }) => id !== who.id);
const change = (move, key, label = key, most = 999) => stepper(say(`field.${label}`), move, key, { min: -most, max: most });
const box = (move, key) => tick(say(`field.${key}`), move, key);
const fillIn = (what, move, content) => form(subtitle(what, move), content, () => play(move));

function pickTarget(what, move, targets) {
  if (targets.length === 1) return play({ ...move, whom: targets[0].id });
  sheet(subtitle(what, move), el("div.keys", targets.map(({ id, name }) => button("", name, () => (closeSheet(), play({ ...move, whom: id }))))));
}

function aimedAttack(what, who, more) {
  const move = { do: "attack", who: who.id, whom: foes(who)[0]?.id, ...more };
  const aim = (key) => chips(say(`field.${key}`), move, key, named(foes(who)));
  fillIn(what, move, [aim("whom"), "burn" in move && aim("burn"), change(move, "attack"), change(move, "defence", "their_defence")]);
}

function effect(what, who) {
  const move = { do: what, who: who.id };
  const numbers = [change(move, "lives", "lives_change"), change(move, "attack"), change(move, "defence"), change(move, "mana"), change(move, "actions", "more_actions", 9)];
  fillIn(what, move, [numbers, box(move, "lasting"), !who.stands && box(move, "revives")]);
}

const FORMS = {
  attack: (who) => aimedAttack("attack", who),
  burn: (who) => aimedAttack("burn", who, { burn: foes(who).at(-1)?.id }),
  two_shots: (who) => pickTarget("two_shots", { do: "attack", who: who.id, two_shots: true }, foes(who)),
  flare: (who) => pickTarget("flare", { do: "flare", who: who.id }, foes(who)),
  help: (who) => pickTarget("help", { do: "help", who: who.id }, allies(who)),
  cover: (who) => pickTarget("cover", { do: "cover", who: who.id }, allies(who)),
  potion: (who) => effect("potion", who),
  adjust: (who) => effect("adjust", who),
  spell(who) {
    const move = { do: "spell", who: who.id, targets: [] };
    const targets = chips(say("field.targets"), move, "targets", named(kept.fight.fighters.filter(({ place }) => place === "field")));
    const numbers = [stepper(say("field.cost"), move, "mana"), change(move, "lives", "lives_change"), change(move, "attack"), change(move, "defence")];
    fillIn("spell", move, [targets, numbers, box(move, "lasting"), box(move, "revives")]);
  },
  gear(who) {
    const move = { do: "gear", who: who.id, gear: structuredClone(who.gear) };
    fillIn("gear", move, gearForm(move.gear));
  },
  card(side) {
    const move = { do: "card", sides: [side], ...kept.fight.cards[side] };
    fillIn("card", move, [chips(say("field.sides"), move, "sides", SIDES), change(move, "attack"), change(move, "defence")]);
  },
  join() {
    function describe(kind, side) {
      const creature = newCreature(kind, side, freeName(say(`kind.${kind}`), kept.fight.fighters));
      fillIn("join", { do: "join", creature }, [chips(say("field.side"), creature, "side", SIDES), creatureForm(creature)]);
    }
    sheet(title("join"), el("div.keys", ["hero", "monster"].map((kind, side) => button("", say(`kind.${kind}`), () => describe(kind, side)))));
  },
};

export function moveButton(what, subject, selector = "") {
  const make = FORMS[what] ?? ((who) => play({ do: what, who: who?.id }));
  return button(selector, title(what), () => (closeSheet(), make(subject)));
}

const ACTIONS = ["attack", "spell", "concentrate", "hide", "help", "defend", "flee", "skill", "pass"];
const PRE_ROUND = ["gear", "potion", "cover"];

/** Everything that one fighter might do: first what is usual now, then what takes an override. */
export function fighterMenu(who) {
  const keys = (moves) => el("div.keys", moves.map((what) => moveButton(what, who)));
  if (!who.stands) return sheet(who.name, keys([who.place === "reserve" ? "leave" : "adjust"]));
  const [usual, rare] = kept.fight.phase === "actions" ? [[...ACTIONS], [...PRE_ROUND]] : [[...PRE_ROUND], []];
  (kept.fight.passing_items ? usual : rare).unshift("give");
  sheet(who.name, [keys(["adjust", ...usual]), el("details", el("summary", say("more")), keys([...rare, "leave"]))]);
}

export function fightMenu() {
  const abandon = () => form(say("abandon"), el("p", say("abandon_sure")), discard);
  sheet(say("more"), el("div.keys", moveButton("card", 0), moveButton("stop"), moveButton("join"), button("", say("abandon"), abandon)));
}
