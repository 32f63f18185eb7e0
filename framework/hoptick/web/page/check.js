// Says why `start.js` cannot load, which that module could not say itself.
function cannotStart(message) {
  document.getElementById("progress").hidden = true;
  document.getElementById("message").textContent = message;
}

if (location.protocol === "file:") {
  cannotStart(
    "A browser runs this game only from a web server. Upload the folder, " +
      "or run `python -m http.server` in it and open http://localhost:8000.",
  );
} else {
  const cause =
    origin === "null"
      ? "Its frame has a `sandbox` attribute, which needs `allow-same-origin`."
      : "A script in its folder `hoptick` did not arrive. Reload the page, or upload the whole folder again.";
  const failed = (event) => event.target.src && cannotStart(`The game could not be loaded. ${cause}`);
  addEventListener("error", failed, { capture: true });
}
