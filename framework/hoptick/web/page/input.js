// Collects raw events for `web/window.py`, which gives them their meaning.
import * as sound from "./sound.js";

const screen = document.getElementById("screen");
const field = document.getElementById("typing");
const WHEEL_UNITS_PX = [1, 32, 96]; // by an event's `deltaMode`
let events = [];
let lastPads = "[]";
let isFocused = true;

export const send = (...event) => events.push(event);

/** Return all that has happened since the last call, as JSON. */
export function take() {
  const { width, height } = screen.getBoundingClientRect();
  events.unshift(["size", width * devicePixelRatio, height * devicePixelRatio]);
  const pads = readPads();
  if (isFocused && JSON.stringify(pads) !== lastPads) {
    lastPads = JSON.stringify(pads);
    send("pads", pads);
    if (navigator.userActivation?.hasBeenActive) sound.wake();
  }
  return JSON.stringify(events.splice(0));
}

function readPads() {
  try {
    const pads = [...navigator.getGamepads()].filter((pad) => pad?.connected);
    return pads.map((pad) => [pad.index, pad.buttons.map((each) => each.value), pad.axes]);
  } catch {
    return []; // The page around ours may forbid pads.
  }
}

export function setTyping(typing) {
  field.hidden = !typing;
  field.value = "";
  if (document.hasFocus()) focus();
}

export async function setFullScreen(wanted) {
  try {
    await (wanted ? document.documentElement.requestFullscreen() : document.exitFullscreen());
  } catch {
    send("full screen", Boolean(document.fullscreenElement));
  }
}

function focus() {
  (field.hidden ? screen : field).focus({ preventScroll: true });
}

function letGo() {
  lastPads = null;
  send("blur");
}

/** Begin to listen. `takesKey` says which keys the browser must not act on. */
export function listen(takesKey, signal) {
  const on = (target, kinds, handler) => {
    for (const kind of kinds.split(" ")) {
      target.addEventListener(kind, handler, { signal, passive: false });
    }
  };
  on(window, "keydown pointerdown pointerup", sound.wake);
  on(window, "keydown keyup", (event) => {
    const down = event.type === "keydown";
    if (down && event.isComposing) return;
    const code = event.code || event.key; // A phone's keyboard has no places.
    const isShortcut = event.ctrlKey || event.metaKey;
    if (takesKey(code, isShortcut)) event.preventDefault();
    if (down && !(isShortcut || event.shiftKey || event.altKey)) send("printed", code, event.key);
    if (!event.repeat || !field.hidden) send("key", code, down);
  });
  navigator.keyboard?.getLayoutMap().then(
    (layout) => layout.forEach((character, code) => send("printed", code, character)),
    () => {}, // A frame may not ask, and then each key is learnt as it is pressed.
  );

  on(field, "compositionupdate", (event) => send("edit", "composing", event.data));
  on(field, "input compositionend", (event) => {
    if (event.isComposing) return;
    send("edit", "text", field.value);
    field.value = "";
  });
  on(field, "beforeinput", (event) => {
    if (event.inputType === "deleteContentBackward") send("edit", "key", "backspace");
  });

  on(screen, "pointerdown pointermove pointerup pointercancel", (event) => {
    if (event.type === "pointerdown") screen.setPointerCapture(event.pointerId);
    const { width, height } = screen.getBoundingClientRect();
    if (event.type === "pointercancel") letGo();
    else send("pointer", event.clientX / width, event.clientY / height, event.buttons);
  });
  on(screen, "mousedown click", (event) => {
    event.preventDefault();
    focus(); // On a phone, this is what brings up the keyboard for a line of text.
  });
  on(window, "contextmenu mouseup", (event) => event.preventDefault());
  on(screen, "wheel", (event) => {
    if (event.ctrlKey) return; // It zooms the page.
    event.preventDefault();
    const unit = WHEEL_UNITS_PX[event.deltaMode];
    send("wheel", event.deltaX * unit, event.deltaY * unit);
  });

  on(window, "blur focus", (event) => {
    isFocused = event.type === "focus";
    if (!isFocused) letGo();
  });
  on(document, "visibilitychange", () => {
    if (document.hidden) letGo();
    sound.setPaused(document.hidden);
  });
  on(document, "fullscreenchange", () => send("full screen", Boolean(document.fullscreenElement)));
  on(screen, "contextrestored", () => send("canvases lost"));
  focus();
}
