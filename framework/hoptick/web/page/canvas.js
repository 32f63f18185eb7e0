// Carries out the calls that `web/canvases.py` makes on canvases.
import { addressOf, files } from "./loading.js";

const screen = document.getElementById("screen");
const contexts = new Map([[0, screen.getContext("2d", { alpha: false })]]);
const pictures = new Map(); // files by their places, and finished canvases by their numbers
const imageOf = (name) => pictures.get(name) ?? contexts.get(name).canvas;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const unloaded = new Set(); // SVG files that nothing has drawn yet
const loading = new Set(); // promises
const backlog = []; // the calls of each frame that waits for a file

const warn = (place) => console.warn(`${place}: this browser cannot read it`);

async function loadPicture(place) {
  const image = new Image();
  const loaded = await new Promise((resolve) => {
    image.onload = image.onerror = (event) => resolve(event.type === "load");
    image.src = addressOf(place);
  });
  pictures.set(place, loaded ? image : ruler.canvas);
  if (!loaded) warn(place);
}

/** Load the fonts, and every picture but the SVG files, which take about 250 KB of memory each. */
export function prepare(index) {
  function loadFont(place, number) {
    const face = new FontFace(`font${number}`, files.get(place));
    return face.load().then(() => document.fonts.add(face), () => warn(place));
  }
  for (const place of index.pictures) if (/\.svg$/i.test(place)) unloaded.add(place);
  const bitmaps = index.pictures.filter((place) => !unloaded.has(place));
  return Promise.all([...bitmaps.map(loadPicture), ...index.fonts.map(loadFont)]);
}

function demand(place) {
  if (!unloaded.delete(place)) return;
  const promise = loadPicture(place).then(() => {
    loading.delete(promise);
    catchUp();
  });
  loading.add(promise);
}

/** Load the SVG files too. From then on, `carryOut` always draws at once. */
export function loadAll() {
  unloaded.forEach(demand);
  return Promise.all(loading);
}

export function measure(font, text) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** The calls that a 2D context lacks, and those that would be slow one at a time. */
const added = {
  set: Object.assign,
  resize(context, width, height) {
    Object.assign(context.canvas, { width, height });
  },
  draw(context, source, ...areas) {
    context.drawImage(imageOf(source), ...areas);
  },
  enter(context, left, top, width, height) {
    context.save();
    context.translate(left, top);
    context.beginPath();
    context.rect(0, 0, width, height);
    context.clip();
  },
  /** `items` has a look's number, a left, a top and an angle for each picture. */
  stamp(context, looks, items) {
    let last, number, image, width, height, alpha, operation, smooth;
    for (let at = 0; at < items.length; at += 4) {
      const x = items[at + 1], y = items[at + 2], angle = items[at + 3];
      if (items[at] !== last) {
        [number, width, height, alpha, operation, smooth] = looks[(last = items[at])];
        image = imageOf(number);
        context.globalAlpha = alpha;
        context.globalCompositeOperation = operation;
        context.imageSmoothingEnabled = smooth;
      }
      if (angle) {
        context.save();
        context.translate(x + width / 2, y + height / 2);
        context.rotate((angle * Math.PI) / 180);
        context.drawImage(image, -width / 2, -height / 2, width, height);
        context.restore();
      } else context.drawImage(image, x, y, width, height);
    }
    context.globalAlpha = 1;
  },
  trace(context, points, closed, shift = 0) {
    points.forEach(([x, y], at) => context[at ? "lineTo" : "moveTo"](x + shift, y + shift));
    if (closed) context.closePath();
  },
  strokeLines(context, lines) {
    context.globalCompositeOperation = "source-over";
    context.lineCap = context.lineJoin = "round";
    for (const [color, width, closed, points] of lines) {
      context.strokeStyle = color;
      context.lineWidth = width;
      context.beginPath();
      added.trace(context, points, closed, 0.5);
      context.stroke();
    }
  },
  fillPolygons(context, color, polygons) {
    context.globalCompositeOperation = "source-over";
    context.fillStyle = color;
    context.beginPath();
    for (const points of polygons) added.trace(context, points, false, 0.5);
    context.fill();
  },
  useGlow(context, x, y, radius, stops) {
    const glow = context.createRadialGradient(x, y, 0, x, y, radius);
    for (const [offset, color] of stops) glow.addColorStop(offset, color);
    context.fillStyle = glow;
  },
  putPixels(context, base64) {
    const text = atob(base64);
    const bytes = new Uint8ClampedArray(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    context.putImageData(new ImageData(bytes, context.canvas.width), 0, 0);
  },
  clearColor(context, red, green, blue) {
    const image = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
    const { data } = image;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) data[at + 3] = 0;
    }
    context.putImageData(image, 0, 0);
  },
};

function free(number) {
  pictures.get(number)?.close();
  pictures.delete(number);
  if (contexts.has(number)) contexts.get(number).canvas.width = 0; // Its memory goes at once.
  contexts.delete(number);
}

/** Keep only the pixels of a canvas that will not be drawn on again. */
function finish(number) {
  if (!contexts.has(number)) return;
  const bitmap = contexts.get(number).canvas.transferToImageBitmap();
  free(number);
  pictures.set(number, bitmap);
}

/** Draw a frame. One that needs a new SVG file is drawn a moment later, when that has loaded. */
export function carryOut(json) {
  const calls = JSON.parse(json);
  for (const [, name, values] of calls) if (name === "draw") demand(values[0]);
  backlog.push(calls);
  catchUp();
}

export const isBehind = () => backlog.length > 0;

function catchUp() {
  while (backlog.length && !loading.size) run(backlog.shift());
}

function run(calls) {
  for (const [number, name, values] of calls) {
    const context = contexts.get(number);
    if (name === "free") free(number);
    else if (name === "finish") finish(number);
    else if (!context) contexts.set(number, new OffscreenCanvas(...values).getContext("2d"));
    else if (name in added) added[name](context, ...values);
    else context[name](...values);
  }
}
