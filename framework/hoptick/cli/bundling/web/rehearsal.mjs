// Runs `compiler.py` and then the trial in Pyodide. `rehearsal.py` has laid out the folder `work`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, stdLibURL, work, compiler] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const lockFileContents = readFileSync(join(work, "lock.json"), "utf8");
const pyodide = await loadPyodide({ indexURL: runtime, stdLibURL, lockFileContents });
pyodide.mountNodeFS("/build", work);
pyodide.mountNodeFS("/game", join(work, "game"));
pyodide.runPython(readFileSync(compiler, "utf8"));

globalThis.location = { pathname: "/" }; // for a game that opens a save as it is imported
// Node would take a .js file for an old kind of module, so it is given the text.
const guardText = readFileSync(new URL("../../../web/page/guard.js", import.meta.url), "base64");
const { guarded, signals } = await import(`data:text/javascript;base64,${guardText}`);
const MOST_MS = 300_000;
pyodide.setInterruptBuffer(signals);
pyodide.runPython("import sys; sys.path.insert(0, '/game'); sys.dont_write_bytecode = True");
const trial = pyodide.pyimport("hoptick.web.trial");
writeFileSync(join(work, "fault.txt"), guarded(() => trial.first_fault(), MOST_MS) ?? "");
