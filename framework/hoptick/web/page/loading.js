// Downloads Python and the game, and unpacks the game's files.

/** The bytes of each of the game's files, by its place. */
export const files = new Map();

/** Fetch files, given as {name: [address, bytes]}, and return a blob for each name. */
export async function download(wanted, onProgress) {
  const total = Object.values(wanted).reduce((sum, [, size]) => sum + size, 0);
  let done = 0;
  async function fetchOne([name, [address]]) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address}: the server answered ${response.status}`);
    const parts = [];
    const reader = response.body.getReader();
    for (let part; (part = (await reader.read()).value); ) {
      parts.push(part);
      onProgress((done += part.length) / total);
    }
    // WebAssembly insists on this type, which not every server gives it.
    return [name, new Blob(parts, { type: name === "wasm" ? "application/wasm" : "" })];
  }
  return Object.fromEntries(await Promise.all(Object.entries(wanted).map(fetchOne)));
}

export async function gunzip(blob) {
  // A gzip ends with its unpacked size. One buffer of that size leaves no larger ones behind.
  const size = new DataView(await blob.slice(-4).arrayBuffer()).getUint32(0, true);
  const bytes = new Uint8Array(size);
  const reader = blob.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let at = 0, part; (part = (await reader.read()).value); at += part.length) {
    bytes.set(part, at);
  }
  return bytes;
}

/** Fill `files` from a pack, and return its index. `cli/bundling/web/site.py` has the format. */
export async function unpack(blob) {
  const bytes = await gunzip(blob);
  let at = bytes.indexOf(10) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  for (const [place, size] of index.files) files.set(place, bytes.subarray(at, (at += size)));
  return index;
}

/** Put `files` where Python finds them, without copying them. */
export function install(pyodide) {
  const folders = new Set();
  for (const [place, bytes] of files) {
    const path = `/game/${place}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) pyodide.FS.mkdirTree(folder);
    folders.add(folder);
    pyodide.FS.writeFile(path, bytes, { canOwn: true });
  }
  pyodide.runPython("import sys; sys.path.insert(0, '/game'); sys.dont_write_bytecode = True");
}

/** Return an address from which the browser can read one of `files`. */
export function addressOf(place) {
  const type = /\.svg$/i.test(place) ? "image/svg+xml" : "";
  return URL.createObjectURL(new Blob([files.get(place)], { type }));
}
