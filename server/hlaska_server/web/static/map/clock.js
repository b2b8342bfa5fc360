// Game time in the page: HQ's own, run forward between its messages. The phone's clock is unused.
import { ago, clockTime, countdown, t } from "../text.js";

const BATTLE_LASTS_S = 300;

export const seconds = (iso) => Date.parse(iso) / 1000;

export class GameClock {
  #at = 0;
  #since = 0;
  #speed = 0;
  #offset = 0;

  /** HQ sends whole seconds, so a small difference is left alone and the digits do not stutter. */
  set(iso, speed) {
    this.#offset = seconds(`${iso.slice(0, 19)}Z`) - Math.floor(seconds(iso));
    const drift = Math.abs(this.now - seconds(iso));
    if (speed && speed === this.#speed && drift < 1 + speed / 2) return;
    [this.#at, this.#since, this.#speed] = [seconds(iso), performance.now(), speed];
  }

  get now() {
    return this.#at + ((performance.now() - this.#since) / 1000) * this.#speed;
  }

  get time() {
    return clockTime(new Date((this.now + this.#offset) * 1000).toISOString());
  }

  age(iso) {
    return ago(iso ? this.now - seconds(iso) : null);
  }

  /** In a pause the battle's time moves with the pause, so the time left is all that is known. */
  untilBattle(siege) {
    const left = siege.frozen_s ?? seconds(siege.battle_at) - this.now;
    return left > 0 ? countdown(left) : t(left > -BATTLE_LASTS_S ? "map.battle_now" : "map.overdue");
  }
}
