// Shows the play page's heading and links, and tells Python where the reader is: after the # in the
// address, so that a reload stays there and the browser's Back button works.

function render({ model, el }) {
  el.classList.add("gamelab-navigation");
  sessionStorage.gamelabPage ??= Math.random().toString(36).slice(2);

  function visit() {
    const place = location.hash.slice(1) || model.get("first");
    model.send({ place, page: sessionStorage.gamelabPage, on_phone: innerWidth < 600 });
  }

  function draw() {
    el.innerHTML = model.get("markup");
    window.scrollTo(0, 0);
  }

  window.addEventListener("hashchange", visit);
  model.on("change:markup", draw);
  draw();
  visit();
  return () => window.removeEventListener("hashchange", visit);
}

export default { render };
