import { adversaries } from "../../analysis/adversaries.ts";
import { counted, figure } from "../../base/text.ts";
import { byId, fieldOf, surface } from "../dom.ts";
import { Runner } from "../runner.ts";
import { duelFigures, tradeOffFigure } from "./charts.ts";
import { DRAWINGS, fullLead } from "./drawing.ts";
import { Pad } from "./pad.ts";

const OWN_DRAWING = "Your drawing";

export function startLabView(): void {
  const form = byId<HTMLFormElement>("lab");
  const [sequence, rounds, alpha] = ["sequence", "rounds", "alpha"].map((name) => fieldOf(form, name));
  const duels = new Runner(byId("lab-status"));
  const tradeOffs = new Runner(byId("trade-off-status"));
  const pad = new Pad(byId("pad"), () => {
    sequence.value = OWN_DRAWING;
    void play();
  });

  async function play(): Promise<void> {
    const adaptive = adversaries.some(({ name }) => name === sequence.value);
    const length = Number(rounds.value);
    pad.heights = DRAWINGS.get(sequence.value) ?? pad.heights;
    byId("drawing").hidden = adaptive;
    byId("pad-span").textContent = `${counted(length, "round")}, and leads of up to ${figure(fullLead(length))}`;
    const bouts = await duels.run("playDuel", {
      sequence: adaptive ? sequence.value : pad.heights,
      rounds: length,
      alpha: alpha.value === "" ? undefined : Number(alpha.value),
    });
    if (bouts) byId("duel").replaceChildren(...duelFigures(bouts, adaptive));
  }

  async function measure(): Promise<void> {
    const tradeOff = await tradeOffs.run("measureTradeOff", Number(rounds.value));
    if (tradeOff) byId("trade-off").replaceChildren(tradeOffFigure(tradeOff));
  }

  const drawings = [...DRAWINGS.keys(), OWN_DRAWING].map((name) => new Option(name));
  const opponents = adversaries.map(({ name, summary }) => new Option(`${name}: ${summary}`, name));
  sequence.append(
    surface.element("optgroup", { label: "A sequence that you can redraw" }, ...drawings),
    surface.element("optgroup", { label: "An adversary plays" }, ...opponents),
  );
  form.addEventListener("change", play);
  rounds.addEventListener("change", measure);
  void play();
  void measure();
}
