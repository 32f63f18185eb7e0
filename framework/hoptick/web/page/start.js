// Loads the game, gives it a frame whenever the display wants one, and shows how it ended.
import * as canvas from "./canvas.js";
import { guarded, signals } from "./guard.js";
import * as input from "./input.js";
import { download, gunzip, install, unpack } from "./loading.js";
import * as sound from "./sound.js";
import * as touch from "./touch.js";

const element = (id) => document.getElementById(id);
const query = new URLSearchParams(location.search);
const playing = new AbortController();

function ended() {
  playing.abort();
  sound.setPaused(true);
  element("progress").hidden = element("touch").hidden = true;
  element("card").hidden = element("again").hidden = false;
  element("again").onclick = () => location.reload();
}

function crashed(message, recording, name) {
  ended();
  element("message").textContent = `The game has stopped because of an error.\n\n${message}`;
  if (!recording) return;
  const href = URL.createObjectURL(new Blob([recording], { type: "application/json" }));
  Object.assign(element("recording"), { href, download: name, hidden: false });
}

async function load() {
  const [{ loadPyodide }, runtime, blobs] = await Promise.all([
    import("../pyodide/pyodide.js"),
    import("../pyodide/pyodide.asm.js"),
    download(JSON.parse(document.body.dataset.downloads), (part) => {
      element("progress").value = 0.9 * part;
    }),
  ]);
  const stdlib = new Blob([await gunzip(blobs.stdlib)]);
  const [wasm, stdLibURL] = [blobs.wasm, stdlib].map((blob) => URL.createObjectURL(blob));
  const [pyodide] = await Promise.all([
    loadPyodide({
      createPyodideModule: runtime.default,
      indexURL: `${wasm}#/`, // Pyodide adds the file's name, which thus falls in the fragment.
      stdLibURL,
      lockFileContents: await blobs.lock.text(),
    }),
    unpack(blobs.game).then(canvas.prepare),
  ]);
  [wasm, stdLibURL].forEach((address) => URL.revokeObjectURL(address));
  install(pyodide);
  return pyodide;
}

function play(pyodide) {
  const { Session } = pyodide.pyimport("hoptick.web.session");
  pyodide.setInterruptBuffer(signals);
  const host = { canvas, input, sound, touch, ended, crashed };
  const [level, hero] = ["level", "hero"].map((name) => query.get(name) ?? "");
  const session = guarded(() => Session(host, level, hero, query.has("record")));
  window.hoptick = {
    report: () => JSON.parse(session.report()),
    recording: () => session.recording() ?? null,
    async replay(text) {
      await canvas.loadAll();
      return JSON.parse(guarded(() => session.replay(text), Infinity));
    },
  };
  if (playing.signal.aborted) return;
  input.listen((code, isShortcut) => session.takes_key(code, isShortcut), playing.signal);
  touch.listen(playing.signal);

  // Behaviours clean up, and may save, as they do when a window is closed.
  addEventListener("pagehide", (event) => event.persisted || guarded(() => session.end()), {
    signal: playing.signal,
  });

  let last = null;
  document.addEventListener("visibilitychange", () => (last = null));
  function frame(now) {
    try {
      const seconds = Math.max(now - (last ?? now), 0) / 1000;
      if (!document.hidden) guarded(() => session.frame(seconds, sound.isAudible()));
      last = now;
    } catch (error) {
      crashed(error.message);
    }
    if (playing.signal.aborted) return;
    if (!canvas.isBehind()) element("card").hidden = true;
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
}

try {
  play(await load());
} catch (error) {
  console.error(error);
  crashed(error.message);
}
