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

// Each kind of control gives its elements, its input, the place of its choice, and a way to set that.
const KINDS = {
  menu({ label, choices, start }) {
    const options = choices.map((choice) => element("option", {}, choice));
    const input = element("select", { ariaLabel: label }, ...options);
    input.selectedIndex = start;
    return { parts: [input], input, place: () => input.selectedIndex, set: (n) => (input.selectedIndex = n) };
  },

  switch({ label, start }) {
    const input = element("input", { type: "checkbox", ariaLabel: label, checked: start === 1 });
    return { parts: [input], input, place: () => Number(input.checked), set: (n) => (input.checked = n === 1) };
  },

  slider({ label, choices, start }) {
    const range = { type: "range", min: 0, max: choices.length - 1, value: start };
    const input = element("input", { ...range, ariaLabel: label });
    const output = element("output");
    const set = (n) => {
      input.value = n;
      output.value = input.ariaValueText = choices[n];
    };
    return { parts: [input, output], input, place: () => Number(input.value), set };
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

// The frame with one control as the reader set it, and the others as near to their settings as any.
function nearest(controls, places, wanted, moved) {
  const apart = (place, n) => {
    if (place === wanted[n]) return 0;
    if (n === moved) return Infinity;
    return 1 + (controls[n].kind === "slider" ? Math.abs(place - wanted[n]) / controls[n].choices.length : 0);
  };
  const distances = places.map((each) => each.reduce((sum, place, n) => sum + apart(place, n), 0));
  return distances.reduce((best, distance, n) => (distance < distances[best] ? n : best), 0);
}

async function start(root) {
  const { name, controls, places, frames } = await unpacked(root.dataset.frames);
  const made = controls.map((control) => KINDS[control.kind](control, root));
  const markups = new Map(places.map((each, n) => [String(each), frames[n][0]]));
  const save = element("button", {}, "Download the data");
  const frame = root.querySelector(".frame");
  const said = element("p", { className: "moved", role: "status" });

  function show(moved) {
    const wanted = made.map(({ place }) => place());
    const found = nearest(controls, places, wanted, moved);
    const [[markup, data], at] = [frames[found], places[found]];
    frame.innerHTML = markup;
    save.hidden = !data;
    save.onclick = () => download(name, data);
    made.forEach(({ input, set }, n) => {
      set(at[n]);
      // As the strategy of an empty seat, a control may change nothing while the others stand so.
      const same = (_, place) => markups.get(String(at.map((each, m) => (m === n ? place : each)))) === markup;
      input.disabled = controls[n].choices.every(same);
    });
    const others = controls.flatMap(({ label, choices }, n) => (at[n] === wanted[n] ? [] : `${label} = ${choices[at[n]]}`));
    said.textContent = others.length ? `This page has that only with ${others.join("; ")}.` : "";
  }

  controls.forEach(({ kind, label, choices }, n) => {
    made[n].input.addEventListener("input", () => show(n));
    const caption = element("span", {}, label);
    const row = element(kind === "steps" ? "div" : "label", { className: kind }, caption, ...made[n].parts);
    row.classList.toggle("wide", choices.some((choice) => choice.length > 24));
    root.querySelector(".controls").append(row);
  });
  frame.before(said);
  frame.after(save);
  show();
  root.classList.add("ready");
}

for (const root of document.querySelectorAll(".gamelab-player")) {
  start(root).catch((error) => {
    root.querySelector(".controls").textContent = `This browser cannot work the controls: ${error}`;
  });
}
