/** Offsets are in milliseconds ahead of UTC. */
const MINUTE = 60_000;
/** No zone has changed its clocks twice within this time. */
const STEADY = 3 * 1440 * MINUTE;

export function offsetOf(sign: string, hours: number, minutes: number): number {
  const size = MINUTE * (60 * hours + minutes);
  return sign === "-" ? 0 - size : size;
}

export function spellOffset(offset: number): string {
  return offset === 0 ? "Z" : `${offset < 0 ? "-" : "+"}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}

/** From text that ends like `+01:00`; 0 for any other. */
function readOffset(text: string): number {
  const [, sign, hours, minutes] = /([-+])(\d\d):?(\d\d)(?::\d\d)?$/.exec(text) ?? ["", "+", "0", "0"];
  return offsetOf(sign, Number(hours), Number(minutes));
}

/** `Intl` is slow to ask, so it is asked about each time only in the days around a change of the clocks. */
function offsetsOf(zone: string): (time: number) => number {
  if (/^(?:UTC$|[-+]\d)/.test(zone)) {
    const offset = readOffset(zone);
    return () => offset;
  }
  const format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  const known = new Map<number, number>();
  const at = (time: number): number => {
    if (!known.has(time)) known.set(time, readOffset(format.format(time)));
    return known.get(time) as number;
  };
  return (time) => {
    const start = STEADY * Math.floor(time / STEADY);
    return at(start) === at(start + STEADY) ? at(start) : readOffset(format.format(time));
  };
}

const ZONES = new Map<string, (time: number) => number>();

/** The offset at a time in a zone such as `Europe/Paris` or `+05:30`. An unknown zone throws a RangeError. */
export function offsetIn(zone: string, time: number): number {
  const offsets = ZONES.get(zone) ?? offsetsOf(zone);
  ZONES.set(zone, offsets);
  return Number.isNaN(time) ? 0 : offsets(time);
}
