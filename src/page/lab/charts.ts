import * as Plot from "@observablehq/plot";
import { counted, figure } from "../../base/text.ts";
import { extent, frame, HALO, tickText, timeAxis, valueAxis } from "../../report/charts/axes.ts";
import { floorMarks, leadDomain, leadKeys } from "../../report/charts/lead.ts";
import { colour, type Key, titled } from "../../report/view/figure.ts";
import { listingFigure } from "../../report/view/tables.ts";
import { surface } from "../dom.ts";
import type { Bout } from "./duel.ts";
import type { TradeOff } from "./trade-off.ts";

/** In the order of the contenders. Widths differ too, so that lines on top of each other all show. */
const LOOKS = [
  { colour: "baseline", width: 4.5 },
  { colour: "fourth", width: 3 },
  { colour: "ours", width: 1.6 },
];
const ROUNDS = { time: null, dated: false };
const FLOOR = -1;

interface Panel {
  readonly title: string;
  readonly about: string;
  readonly label: string;
  readonly values: (bout: Bout) => readonly number[];
  readonly floor?: boolean;
}

function panel(bouts: readonly Bout[], { title, about, label, values, floor }: Panel): HTMLElement {
  const [least, most] = extent(bouts.flatMap(values));
  // A lead in the thousands would hide what happens near the floor, which is the point here.
  const top = Math.min(most, -3 * Math.min(least, FLOOR));
  const domain = floor ? leadDomain([least, top], FLOOR) : undefined;
  const ends = extent(bouts[0].round).map((time) => ({ time, floor: FLOOR }));
  const keys = bouts.map(({ name }, i): Key => ({ label: name, colour: LOOKS[i].colour, mark: "line" }));
  const chart = surface.chart(title, (width) => ({
    ...frame(width, floor ? 320 : 220),
    x: timeAxis(ROUNDS, width, bouts[0].round),
    y: { ...valueAxis(label), domain },
    marks: [
      domain && floorMarks(ends, domain[0]),
      Plot.ruleY([0]),
      bouts.map((bout, i) =>
        Plot.line(bout.round, {
          x: bout.round,
          y: values(bout),
          stroke: colour(LOOKS[i].colour),
          strokeWidth: LOOKS[i].width,
          className: "play",
          clip: floor,
        }),
      ),
    ],
  }));
  const cut =
    domain && most > domain[1] ? ` A line that leaves the top is further ahead, by up to ${amount(most)}.` : "";
  const floorKeys = floor ? leadKeys({ baseline: "the average", budget: -FLOOR, shape: "gains" }) : [];
  return titled(surface, { title, about: about + cut, keys: [...keys, ...floorKeys] }, chart);
}

function amount(value: number): string {
  return figure(Number(value.toFixed(2)) || 0, 6);
}

export function duelFigures(bouts: readonly Bout[], adaptive: boolean): HTMLElement[] {
  const worst = ({ toAverage }: Bout): number => Math.max(0, extent(toAverage)[1]);
  const sentence = (bout: Bout): string =>
    worst(bout) > -FLOOR
      ? `${bout.name} fell behind the average by ${amount(worst(bout))}, through the floor.`
      : `${bout.name} held, never ${worst(bout) < 0.005 ? "" : `more than ${amount(worst(bout))} `}behind the average.`;
  const negated = (regrets: readonly number[]): number[] => regrets.map((regret) => -regret);
  const sentences = bouts.map((bout) => surface.element("li", {}, sentence(bout)));
  const sequences: Panel = {
    title: "What the adversary played",
    about: "It may watch a method's weights, so each method can meet a different sequence.",
    label: "A's total gain less B's",
    values: ({ difference }) => difference,
  };
  return [
    surface.element("ul", { class: "promise", "aria-live": "polite" }, ...sentences),
    panel(bouts, {
      title: "Against the average",
      about: "Below zero, splitting the weight evenly would have earned more.",
      label: "Lead in total gain (up is better)",
      values: ({ toAverage }) => negated(toAverage),
      floor: true,
    }),
    panel(bouts, {
      title: "Against the best expert",
      about: "The price of safety: a cautious method is slower to follow an expert who really is better.",
      label: "Lead in total gain (up is better)",
      values: ({ toBest }) => negated(toBest),
    }),
    ...(adaptive ? [panel(bouts, sequences)] : []),
    listingFigure(surface, {
      title: "Regrets: how much more the comparator gained",
      head: ["Method", "To the average, at worst", "To the average, at the end", "To the best, at the end"],
      rows: bouts.map((bout) => [
        bout.name,
        ...[worst(bout), bout.toAverage.at(-1) ?? 0, bout.toBest.at(-1) ?? 0].map(amount),
      ]),
    }),
  ];
}

export function tradeOffFigure({ rounds, limit, exponential, safe }: TradeOff): HTMLElement {
  const title = `Close to the best expert, or safe against the average? Over ${counted(rounds, "round")}`;
  const at = { x: "average", y: "best" };
  const points = [...exponential, ...safe];
  const x = [limit[0].average, 1.5 * extent(points.map(({ average }) => average))[1]];
  const y = [0.6 * limit[limit.length - 1].best, 1.6 * extent(points.map(({ best }) => best))[1]];
  const edge = [...limit, { average: x[1], best: limit[limit.length - 1].best }];
  const logarithmic = { type: "log", labelArrow: "none", grid: true, tickFormat: tickText } as const;
  const ticks = Array.from({ length: 16 }, (_, i) => (i % 2 === 0 ? 1 : 3) * 10 ** (Math.floor(i / 2) - 2));
  const within = ([low, high]: number[]): number[] => ticks.filter((tick) => tick >= low && tick <= high);
  const label = { ...at, ...HALO, text: "name", fill: colour("ink"), textAnchor: "start", dx: 8 } as const;
  const chart = surface.chart(title, (width) => ({
    ...frame(width, 440),
    x: { ...logarithmic, domain: x, ticks: within(x), label: "Worst regret to the average (left is better)" },
    y: { ...logarithmic, domain: y, ticks: within(y), label: "Worst regret to the best (down is better)" },
    marks: [
      Plot.areaY(edge, { x: "average", y1: () => y[0], y2: "best", fill: colour("muted"), fillOpacity: 0.25 }),
      Plot.line(edge, { ...at, stroke: colour("ink") }),
      Plot.text(["impossible for any method"], { frameAnchor: "bottom-left", dx: 10, dy: -10, fontWeight: 600 }),
      Plot.line(exponential, { ...at, stroke: colour(LOOKS[0].colour), strokeWidth: 2.5, marker: "circle" }),
      Plot.text(exponential, { ...label, dy: -8, fill: colour("muted") }),
      safe.map((point, i) => Plot.dot([point], { ...at, r: 6, fill: colour(LOOKS[i + 1].colour) })),
      Plot.text(safe, { ...label, textAnchor: "middle", dx: 0, dy: -14, fontWeight: 600 }),
    ],
  }));
  const about =
    "Regret is how much more someone else gained. Each point is the worst that any of the adversaries above forced. Exponential weights can only slide along their line, trading one regret for the other, as the paper proves. Phased Aggression and the net are not tied to that line. The exact limit for two experts is the edge of the grey region.";
  const keys: Key[] = [
    { label: "Exponential weights, at several rates", colour: LOOKS[0].colour, mark: "line" },
    ...safe.map(({ name }, i): Key => ({ label: name, colour: LOOKS[i + 1].colour, mark: "dots" })),
    { label: "the exact limit", colour: "ink", mark: "line" },
  ];
  return titled(surface, { title, about, keys }, chart);
}
