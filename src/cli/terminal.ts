/** Users' text for a terminal, where control characters could move the cursor or rewrite lines. */
export function plain(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) =>
    JSON.stringify(character)
      .slice(1, -1)
      .replace(/\p{Cc}/u, "?"),
  );
}

/** Prints a result: as JSON if asked, else in words. With data on standard output, it goes to standard error. */
export function print(
  result: unknown,
  words: () => string,
  flags: { json?: boolean; out?: string; weights?: string; report?: string },
): void {
  const taken = [flags.out, flags.weights, flags.report].some((path) => path === "-" || path === "/dev/stdout");
  (taken ? process.stderr : process.stdout).write(`${flags.json ? JSON.stringify(result, null, 2) : words()}\n`);
}
