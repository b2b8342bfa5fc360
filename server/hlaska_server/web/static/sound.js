// Tones made on the spot. A browser stays mute until the first click or key press on the page.
let context;

/** Whether a tone would be heard now. */
export function canSound() {
  context ??= new AudioContext();
  return context.state === "running";
}

for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => canSound() || context.resume(), { capture: true });
}

/** Plays [hertz, milliseconds] notes in turn; 0 Hz is a rest. */
export function play(notes, { wave = "square", volume = 0.05 } = {}) {
  if (!canSound()) return;
  let at = context.currentTime;
  for (const [frequency, ms] of notes) {
    const end = at + ms / 1000;
    if (frequency) {
      const tone = new OscillatorNode(context, { type: wave, frequency });
      const loudness = new GainNode(context, { gain: volume });
      loudness.gain.setTargetAtTime(0, end - 0.02, 0.005);
      tone.connect(loudness).connect(context.destination);
      tone.start(at);
      tone.stop(end);
    }
    at = end;
  }
}
