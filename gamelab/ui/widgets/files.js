// Sends Python the file that is chosen, and saves the files that Python sends.

function initialize({ model }) {
  model.on("msg:custom", ({ name, text }) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

function render({ model, el }) {
  const button = el.appendChild(document.createElement("button"));
  const chooser = el.appendChild(document.createElement("input"));
  Object.assign(button, { textContent: "Open", title: "Go on with a saved game or a transcript" });
  Object.assign(chooser, { type: "file", hidden: true });
  button.className = "jupyter-widgets jupyter-button widget-button";
  el.classList.add("gamelab-files");

  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files;
    const content = await file.slice(0, model.get("most_bytes") + 1).arrayBuffer();
    model.send({ name: file.name }, undefined, [content]);
    chooser.value = ""; // so that the same file can be chosen again
  });
}

export default { initialize, render };
