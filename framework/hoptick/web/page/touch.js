// Shows the buttons that `web/touch.py` has chosen, and reports the thumbs on them.
import { send, setFullScreen } from "./input.js";

const [pad, buttons, corner] = ["pad", "buttons", "corner"].map((id) => document.getElementById(id));
const shown = new Map();
const fullScreen = makeButton("Full");

function makeButton(label) {
  return Object.assign(document.createElement("button"), { textContent: label, tabIndex: -1 });
}

/** Call `report` with each event of a finger that lands on `element`, and with null as it lifts. */
function follow(element, report) {
  let finger = null;
  element.onpointerdown = (event) => {
    event.preventDefault();
    element.setPointerCapture((finger = event.pointerId));
    report(event);
  };
  element.onpointermove = (event) => event.pointerId === finger && report(event);
  element.onpointerup = element.onpointercancel = (event) => {
    if (event.pointerId === finger) report((finger = null));
  };
}

function steer(event) {
  const { left, top, width } = pad.getBoundingClientRect();
  const offsets = event ? [event.clientX - left, event.clientY - top] : [width / 2, width / 2];
  const [x, y] = offsets.map((px) => (2 * px) / width - 1);
  const reach = Math.max(Math.hypot(x, y), 1);
  pad.style.setProperty("--x", x / reach);
  pad.style.setProperty("--y", y / reach);
  send("thumb", x, y);
}

export function show(json) {
  const [hasPad, wanted] = JSON.parse(json);
  if (!hasPad && !pad.hidden) steer(null);
  pad.hidden = !hasPad;
  for (const [action, button] of shown) {
    if (wanted.some(([each]) => each === action)) continue;
    send("button", action, false);
    button.remove();
    shown.delete(action);
  }
  wanted.forEach(([action, label], order) => {
    if (!shown.has(action)) {
      const button = makeButton(label);
      follow(button, (event) => send("button", action, button.classList.toggle("down", !!event)));
      (action === "pause" ? corner : buttons).append(button);
      shown.set(action, button);
    }
    shown.get(action).style.order = order;
  });
}

export function listen(signal) {
  let isTouched = null;
  function setTouched(now) {
    if (now !== isTouched) send("touched", (isTouched = now));
    fullScreen.hidden = !(isTouched && document.fullscreenEnabled);
  }
  const on = (kind, handler) => addEventListener(kind, handler, { signal });
  on("pointerdown", (event) => event.pointerType === "touch" && setTouched(true));
  on("keydown", (event) => event.target.id !== "typing" && setTouched(false));
  setTouched(matchMedia("(pointer: coarse)").matches);
  follow(pad, steer);
  fullScreen.onclick = () => setFullScreen(!document.fullscreenElement);
  fullScreen.style.order = -1;
  corner.append(fullScreen);
}
