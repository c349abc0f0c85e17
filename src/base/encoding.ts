/** Doubles as base64, little-endian: exact, of fixed width, and able to hold NaN and infinities, unlike JSON's numbers. */
export function encodeNumbers(numbers: ArrayLike<number>): string {
  const bytes = new Uint8Array(numbers.length * 8);
  const view = new DataView(bytes.buffer);
  // NaN has many bit patterns; one is used so that equal states are equal files.
  for (let i = 0; i < numbers.length; i++) {
    if (Number.isNaN(numbers[i])) view.setUint16(i * 8 + 6, 0x7ff8, true);
    else view.setFloat64(i * 8, numbers[i], true);
  }
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    binary += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192) as unknown as number[]);
  }
  return btoa(binary);
}

export function decodeNumbers(text: string): Float64Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const view = new DataView(bytes.buffer);
  const numbers = new Float64Array(bytes.length >> 3);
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

/** FNV-1a over UTF-16 code units, as eight hex digits. It detects damage, not tampering. */
export function checksumOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
