// Plays the sounds that `web/speakers.py` asks for, at the volumes that it gives.
import { addressOf, files } from "./loading.js";

const PEAK_BLOCK_SECONDS = 0.05;
const SMOOTHING_SECONDS = 0.005;
const streams = new Set();
let audio = null;

export const isAudible = () => audio?.state === "running";

/** A browser allows sound only once the player has pressed something, so each press calls this. */
export function wake() {
  if (document.hidden) return;
  audio ??= new AudioContext();
  if (!isAudible()) audio.resume();
  for (const element of streams) if (element.paused) element.play().catch(() => {});
}

export function setPaused(paused) {
  if (!audio) return;
  if (!paused) return wake();
  audio.suspend();
  for (const element of streams) element.pause();
}

/** A source with a volume for each speaker. */
class Voice {
  over = false;

  constructor(source, onAdjust, onStop) {
    Object.assign(this, { onAdjust, onStop });
    const stereo = new GainNode(audio, { channelCount: 2, channelCountMode: "explicit" });
    const split = new ChannelSplitterNode(audio, { numberOfOutputs: 2 });
    this.output = new ChannelMergerNode(audio, { numberOfInputs: 2 });
    source.connect(stereo).connect(split);
    this.sides = [0, 1].map((side) => {
      const volume = new GainNode(audio, { gain: 0 });
      split.connect(volume, side).connect(this.output, 0, side);
      return volume.gain;
    });
    this.output.connect(audio.destination);
  }

  adjust(left, right, paused) {
    [left, right].forEach((volume, side) => {
      const goal = paused ? 0 : volume;
      if (this.adjusted) this.sides[side].setTargetAtTime(goal, audio.currentTime, SMOOTHING_SECONDS);
      else this.sides[side].value = goal;
    });
    this.adjusted = true;
    this.onAdjust(paused);
  }

  stop() {
    if (!this.over) this.onStop();
    this.over = true;
    this.output.disconnect();
  }
}

class Decoded {
  buffer = null;
  peaks = [];

  constructor(place) {
    this.ready = audio.decodeAudioData(files.get(place).slice().buffer).then(
      (buffer) => (this.buffer = buffer),
      () => console.warn(`${place}: this browser cannot read this sound`),
    );
  }

  play(pitch, loop) {
    const source = new AudioBufferSourceNode(audio, { loop });
    const setRate = (paused) => (source.playbackRate.value = paused ? 0 : pitch);
    const voice = new Voice(source, setRate, () => source.buffer && source.stop());
    source.onended = () => voice.stop();
    this.ready.then(() => {
      if (!this.buffer || voice.over) return voice.stop();
      source.buffer = this.buffer;
      source.start();
    });
    return voice;
  }

  /** The largest sample between two times, as if it looped. */
  peak(start, end) {
    if (!this.buffer) return 0;
    const { duration } = this.buffer;
    const count = Math.ceil(duration / PEAK_BLOCK_SECONDS);
    const first = Math.floor((start / duration) * count);
    let most = 0;
    for (let at = first; at <= (end / duration) * count && at < first + count; at++) {
      most = Math.max(most, (this.peaks[at % count] ??= this.blockPeak(at % count, count)));
    }
    return most;
  }

  blockPeak(block, count) {
    const { buffer } = this;
    const samples = new Float32Array(Math.ceil(buffer.length / count));
    let most = 0;
    for (let channel = 0; channel < buffer.numberOfChannels; channel++) {
      buffer.copyFromChannel(samples, channel, Math.floor((buffer.length * block) / count));
      for (const sample of samples) most = Math.max(most, Math.abs(sample));
    }
    return most;
  }
}

export const decode = (place) => new Decoded(place);

export function stream(place) {
  const element = Object.assign(new Audio(addressOf(place)), { loop: true });
  streams.add(element);
  element.play().catch((error) => console.warn(`${place}: ${error.message}`));
  function stop() {
    streams.delete(element);
    element.pause();
    URL.revokeObjectURL(element.src);
  }
  return new Voice(audio.createMediaElementSource(element), () => {}, stop);
}
