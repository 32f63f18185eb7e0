// Runs `compiler.py` and then the trial in Pyodide. `rehearsal.py` has laid out the folder `work`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, stdLibURL, work, compiler] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const lockFileContents = readFileSync(join(work, "lock.json"), "utf8");
const pyodide = await loadPyodide({ indexURL: runtime, stdLibURL, lockFileContents });
pyodide.mountNodeFS("/work", work);
pyodide.mountNodeFS("/game", join(work, "game"));
pyodide.runPython(readFileSync(compiler, "utf8"));

globalThis.location = { pathname: "/" }; // for a game that opens a save as it is imported
const SIGUSR1 = 10, MOST_MS = 120_000;
let stopAt = Date.now() + MOST_MS;
pyodide.setInterruptBuffer({
  get 0() {
    if (Date.now() < stopAt) return 0;
    stopAt = Date.now() + MOST_MS;
    return SIGUSR1;
  },
  set 0(_) {},
});
pyodide.runPython("import sys; sys.path.insert(0, '/game'); sys.dont_write_bytecode = True");
writeFileSync(join(work, "fault.txt"), pyodide.pyimport("hoptick.web.trial").first_fault() ?? "");
