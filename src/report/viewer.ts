// The script inside a saved report. It replaces the saved picture with one that fits the screen and can be explored.
import { unpack } from "./packing.ts";
import { reportView } from "./view/report-view.ts";
import { Surface } from "./view/surface.ts";

const report = unpack(document.getElementById("report-data")?.textContent ?? "");
document.querySelector("main")?.replaceChildren(reportView(new Surface(document, true), report));
