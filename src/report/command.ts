const MOST_CHARACTERS = 4000;

/** The command as a POSIX shell would take it. */
export function commandLine(args: readonly string[]): string {
  const quoted = args.map((arg) => (/^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", `'\\''`)}'`));
  const line = ["safehedge", ...quoted].join(" ");
  return line.length > MOST_CHARACTERS
    ? `${line.slice(0, MOST_CHARACTERS / 2)} … ${line.slice(-MOST_CHARACTERS / 2)}`
    : line;
}
