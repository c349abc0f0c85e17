import { startCombineView } from "./combine/view.ts";
import { byId } from "./dom.ts";
import { startLabView } from "./lab/view.ts";

let labStarted = false;

/** The address chooses the view, so that the lab can be linked to. It computes nothing until it is shown. */
function showView(): void {
  const view = location.hash === "#lab" ? "lab" : "combine";
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    const name = link.hash.slice(1);
    byId(`${name}-view`).hidden = name !== view;
    link.ariaCurrent = name === view ? "page" : null;
  }
  if (view === "lab" && !labStarted) startLabView();
  labStarted ||= view === "lab";
}

startCombineView();
showView();
addEventListener("hashchange", showView);
