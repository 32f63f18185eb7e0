// A page that is opened as a file may load no modules, so `start.js` could not say this itself.
if (location.protocol === "file:") {
  document.getElementById("progress").hidden = true;
  document.getElementById("message").textContent =
    "A browser runs this game only from a web server. Upload the folder, " +
    "or run `python -m http.server` in it and open http://localhost:8000.";
}
