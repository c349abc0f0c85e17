/** Node's, where there is one: its base64 is ten times as fast as the portable way. */
const NodeBuffer = (globalThis as { Buffer?: typeof Buffer }).Buffer;

let bytes = new Uint8Array(0);
let view = new DataView(bytes.buffer);
let native = NodeBuffer?.from(bytes.buffer);

function makeRoom(size: number): void {
  if (size <= bytes.length) return;
  bytes = new Uint8Array(2 * size);
  view = new DataView(bytes.buffer);
  native = NodeBuffer?.from(bytes.buffer);
}

/** Doubles as base64, little-endian: exact, of fixed width, and able to hold NaN and infinities, unlike JSON's numbers. */
export function encodeNumbers(numbers: ArrayLike<number>): string {
  const size = numbers.length * 8;
  makeRoom(size);
  for (let i = 0; i < numbers.length; i++) {
    // NaN has many bit patterns; one is used so that equal states are equal files.
    if (Number.isNaN(numbers[i])) view.setBigUint64(i * 8, 0x7ff8000000000000n, true);
    else view.setFloat64(i * 8, numbers[i], true);
  }
  if (native) return native.toString("base64", 0, size);
  let binary = "";
  for (let at = 0; at < size; at += 8192)
    binary += String.fromCharCode(...bytes.subarray(at, Math.min(size, at + 8192)));
  return btoa(binary);
}

export function decodeNumbers(text: string): number[] {
  makeRoom(text.length);
  let size = 0;
  if (native) size = native.write(text, "base64");
  else for (const character of atob(text)) bytes[size++] = character.charCodeAt(0);
  if (size % 8 !== 0 || 4 * Math.ceil(size / 3) !== text.length) throw new Error("its numbers are not base64");
  const numbers = new Array<number>(size / 8);
  for (let i = 0; i < numbers.length; i++) numbers[i] = view.getFloat64(i * 8, true);
  return numbers;
}

/** JSON with sorted keys, since stores such as PostgreSQL's jsonb reorder them. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, child) =>
    typeof child === "object" && child !== null && !Array.isArray(child)
      ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1)))
      : child,
  );
}

/** FNV-1a as eight hex digits. It detects damage, not tampering. */
export function checksumOf(content: string | Uint8Array): string {
  const data = typeof content === "string" ? new TextEncoder().encode(content) : content;
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < data.length; i++) hash = Math.imul(hash ^ data[i], 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
