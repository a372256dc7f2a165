// Shows the SVG that Python drew, and sends back what was clicked or typed.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DOUBLE_PRESS_MS = 400;
const NARROW_BELOW = 720;
const TAKES_TEXT = "input:not([type=checkbox]), textarea, select, .noUi-handle";
const TAKES_ENTER = "button, input, a, summary";
const ENDED = ["dead", "restarting", "autorestarting"];

function centre(element) {
  const box = (element.querySelector(".mark") ?? element).getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

// The nearest target in a direction; straying sideways counts more than distance.
function neighbour(targets, from, [dx, dy]) {
  const [x, y] = centre(from);
  let best = from;
  let least = Infinity;
  for (const target of targets) {
    const [tx, ty] = centre(target);
    const along = (tx - x) * dx + (ty - y) * dy;
    const cost = along + 3 * Math.abs((tx - x) * dy + (ty - y) * dx);
    if (along > 1 && cost < least) [best, least] = [target, cost];
  }
  return best;
}

// Whether a key is the table's. All others, such as Ctrl+S and Shift+Enter, are the notebook's.
function isOurs(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (event.key === "Enter") return !event.shiftKey;
  return event.key in ARROWS || event.key === "Backspace" || event.key.length === 1;
}

// Calls back with whether the kernel is out of reach, until the function that it returns is called.
// Jupyter's pages have a connection to ask; other front ends may have none.
function watchKernel(kernel, report) {
  if (!kernel?.connectionStatusChanged) return () => {};
  let ended = false;
  function check(_, news) {
    ended ||= kernel.isDisposed || ENDED.includes(kernel.status);
    ended ||= news?.header?.msg_type === "shutdown_reply";
    report(ended || kernel.connectionStatus !== "connected");
  }
  const { statusChanged, connectionStatusChanged, iopubMessage, disposed } = kernel;
  const signals = [statusChanged, connectionStatusChanged, iopubMessage, disposed];
  signals.forEach((signal) => signal.connect(check));
  return () => signals.forEach((signal) => signal.disconnect(check));
}

function render({ model, el }) {
  el.classList.add("gamelab-board");
  el.tabIndex = 0;
  const whole = () => el.closest(".gamelab-table, .gamelab-viewer") ?? el;
  const targets = () => [...el.querySelectorAll("[data-target]")];
  let last = { press: null };
  let previewed = null;
  let byTouch = false;
  let inUse = false; // whether the table was the last thing to be clicked or focused

  // A press names the position that it was made on, so a late one cannot play on the next. The
  // second of a double press names the position of the first, however quickly the board changed.
  function send(message, press, time) {
    const double = press === last.press && time - last.time < DOUBLE_PRESS_MS;
    last = { press, time, edition: double ? last.edition : model.get("edition") };
    model.send({ ...message, edition: last.edition });
  }

  function draw() {
    const focused = el.contains(document.activeElement);
    const name = document.activeElement?.dataset?.target;
    el.innerHTML = model.get("svg");
    previewed = null;
    if (focused) {
      const same = targets().find((target) => target.dataset.target === name);
      (same ?? el).focus({ preventScroll: true });
    }
  }

  el.addEventListener("click", (event) => {
    const hit = event.target.closest("[data-target], [data-reason]");
    const { target, reason, confirm } = hit?.dataset ?? {};
    if (byTouch && confirm && hit !== previewed) {
      previewed = hit; // a finger cannot hover, so its first tap only shows the preview
      hit.focus({ preventScroll: true });
      return;
    }
    const press = event.detail > 1 && !previewed ? last.press : `${event.clientX} ${event.clientY}`;
    send(hit ? { target, reason } : { miss: true }, press, event.timeStamp);
  });

  // A click on anything in the table leaves the focus in the table.
  function onPointer(event) {
    byTouch = event.pointerType === "touch";
    if (whole() !== el) whole().tabIndex = -1;
    onFocus(event);
  }

  function onFocus(event) {
    inUse = event.target instanceof Node && whole().contains(event.target);
  }

  // This runs before JupyterLab looks for a shortcut, which it does not where it finds the mark.
  function onKey(event) {
    const dropped = inUse && event.target === document.body; // a button hid itself when pressed
    if (dropped) el.focus({ preventScroll: true });
    const focus = dropped ? el : event.target;
    if (!(focus instanceof Element) || !whole().contains(focus)) return;
    focus.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event));
    const presses = event.key === "Enter" || event.key === " ";
    if (!isOurs(event) || focus.matches(TAKES_TEXT) || (presses && focus.matches(TAKES_ENTER))) return;
    event.preventDefault();
    event.stopPropagation();
    if (!el.contains(focus)) el.focus({ preventScroll: true }); // the key may hide that button
    const target = focus.closest("[data-target]");
    if (event.key in ARROWS) {
      (target ? neighbour(targets(), target, ARROWS[event.key]) : targets()[0])?.focus();
      last = { press: null };
    } else if (event.repeat) {
      return;
    } else if (presses) {
      if (target) send({ target: target.dataset.target }, event.key, event.timeStamp);
    } else {
      send({ key: event.key.toLowerCase() }, event.key, event.timeStamp);
    }
  }

  // Each view tells only of a change in its own room, so that two views do not take turns.
  let wasNarrow;
  const sizes = new ResizeObserver(() => {
    const width = whole().clientWidth;
    const narrow = width < NARROW_BELOW || matchMedia("(pointer: coarse)").matches;
    if (!width || narrow === wasNarrow) return;
    if (wasNarrow === undefined) requestAnimationFrame(() => sizes.observe(whole()));
    wasNarrow = narrow;
    requestAnimationFrame(() => whole().classList.toggle("gamelab-narrow", narrow));
    model.set("narrow", narrow);
    model.save_changes();
  });

  const notice = Object.assign(document.createElement("p"), { className: "gamelab-gone" });
  notice.setAttribute("role", "alert");
  const unwatch = watchKernel(model.widget_manager?.kernel, (gone) => {
    if (gone === notice.isConnected) return;
    notice.textContent = model.get("if_gone");
    if (gone) whole().append(notice);
    else notice.remove();
  });

  window.addEventListener("keydown", onKey, true);
  window.addEventListener("pointerdown", onPointer, true);
  window.addEventListener("focusin", onFocus, true);
  sizes.observe(el);
  model.on("change:svg", draw);
  draw();
  return () => {
    window.removeEventListener("keydown", onKey, true);
    window.removeEventListener("pointerdown", onPointer, true);
    window.removeEventListener("focusin", onFocus, true);
    sizes.disconnect();
    unwatch();
    model.off("change:svg", draw);
  };
}

export default { render };
