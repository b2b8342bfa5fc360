// The map at any earlier minute, beside the chart of ownership. Both skip the nights.
import { get } from "../api.js";
import { el, fill, icon, toast } from "../dom.js";
import { GameMap } from "../map/map.js";
import { drawNations, drawStatus } from "../map/status.js";
import { t } from "../text.js";
import { drawChart } from "./chart.js";

const FRAME_MS = 120;
const FRAMES = 300; // in a whole game

const part = (id) => document.getElementById(id);
const story = JSON.parse(part("replay").dataset.story);
const slider = document.querySelector("#slider input");
const map = new GameMap(part("map"));
const length = story.spans.reduce((sum, [start, end]) => sum + end - start, 0);
let asking = false;
let player;

function timeAt(played) {
  for (const [start, end] of story.spans) {
    if (played <= end - start) return start + played;
    played -= end - start;
  }
  return story.spans.at(-1)[1];
}

/** One request at a time, and always a last one for where the slider has come to rest. */
async function show() {
  part("chart").style.setProperty("--at", slider.value / slider.max);
  if (asking) return;
  asking = true;
  const minute = slider.value;
  try {
    const overview = await get(`/api/replay?at=${timeAt(minute * 60)}`);
    if (!map.overview) drawChart(part("chart"), story, overview.nations);
    map.show(overview);
    drawStatus(part("status"), overview, map.clock);
    drawNations(part("nations"), overview);
    slider.setAttribute("aria-valuetext", part("status").firstChild.innerText);
  } catch (error) {
    setPlaying(false);
    return toast(error.message, "warn");
  } finally {
    asking = false;
  }
  if (minute !== slider.value) show();
}

function advance() {
  slider.valueAsNumber += Math.ceil(slider.max / FRAMES);
  if (slider.value === slider.max) setPlaying(false);
  show();
}

function setPlaying(on) {
  clearInterval(player);
  player = on ? setInterval(advance, FRAME_MS) : null;
  if (on && slider.value === slider.max) slider.value = 0;
  fill(part("play"), icon(on ? "pause" : "play"), el("span", t(on ? "ending.replay.stop" : "ending.replay.play")));
}

slider.max = Math.ceil(length / 60);
slider.value = slider.max;
slider.addEventListener("input", show);
part("play").addEventListener("click", () => setPlaying(!player));
show();
