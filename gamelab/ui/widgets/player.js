// Runs each player of standalone.py: its controls choose among frames made beforehand.

async function unpacked(letters) {
  const bytes = Uint8Array.from(atob(letters), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Each kind of control gives its elements, its input, and the place of its present choice.
const KINDS = {
  menu({ label, choices, start }) {
    const options = choices.map((choice) => element("option", {}, choice || "(empty)"));
    const input = element("select", { ariaLabel: label }, ...options);
    input.selectedIndex = start;
    return { parts: [input], input, place: () => input.selectedIndex };
  },

  switch({ label, start }) {
    const input = element("input", { type: "checkbox", ariaLabel: label, checked: start === 1 });
    return { parts: [input], input, place: () => Number(input.checked) };
  },

  slider({ label, choices, start }) {
    const range = { type: "range", min: 0, max: choices.length - 1, value: start };
    const input = element("input", { ...range, ariaLabel: label });
    const output = element("output");
    const tell = () => (output.value = input.ariaValueText = choices[input.value]);
    input.addEventListener("input", tell);
    tell();
    return { parts: [input, output], input, place: () => Number(input.value) };
  },

  steps(control, root) {
    const slider = KINDS.slider(control);
    const goTo = (place) => {
      slider.input.value = place;
      slider.input.dispatchEvent(new Event("input"));
    };
    const button = (words, by) => element("button", { onclick: () => goTo(slider.place() + by) }, words);
    const keys = { ArrowLeft: -1, ArrowRight: 1, Home: -control.choices.length, End: control.choices.length };
    // On a page of its own it takes the keys from anywhere; among others, only with the focus.
    const listener = document.body.classList.contains("alone") ? document : root;
    root.tabIndex = -1;
    listener.addEventListener("keydown", (event) => {
      if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      goTo(slider.place() + keys[event.key]);
    });
    root.parentElement.addEventListener("click", (event) => {
      const step = event.target.closest("[data-step]")?.dataset.step;
      if (step === undefined) return;
      goTo(step);
      root.scrollIntoView({ block: "nearest" });
    });
    return { ...slider, parts: [...slider.parts, button("◀ Back", -1), button("Forward ▶", 1)] };
  },
};

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function start(root) {
  const { name, controls, frames } = await unpacked(root.dataset.frames);
  const made = controls.map((control) => KINDS[control.kind](control, root));
  const chosen = () =>
    frames[made.reduce((index, { place }, n) => index * controls[n].choices.length + place(), 0)];
  const save = element("button", { onclick: () => download(name, chosen()[1]) }, "Download the data");
  const frame = root.querySelector(".frame");

  function show() {
    const [markup, data] = chosen();
    frame.innerHTML = markup;
    save.hidden = !data;
  }

  controls.forEach(({ kind, label }, n) => {
    made[n].input.addEventListener("input", show);
    const caption = element("span", {}, label);
    const row = element(kind === "steps" ? "div" : "label", { className: kind }, caption, ...made[n].parts);
    root.querySelector(".controls").append(row);
  });
  frame.after(save);
  show();
  root.classList.add("ready");
}

for (const root of document.querySelectorAll(".gamelab-player")) {
  start(root).catch((error) => {
    root.querySelector(".controls").textContent = `This browser cannot work the controls: ${error}`;
  });
}
