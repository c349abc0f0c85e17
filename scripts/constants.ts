// A bundler turns each module's `const` into a `var`, which V8 must load and check at every use in a hot loop.

const NAME = /\b[A-Za-z_$][\w$]*/g;
/** `var STEP = 2;` at the top level, or `STEP = 2;` directly inside a module that starts late. */
const DEFINITION = /^(var | {4})([A-Z][A-Z_\d]*) = ([-+*/ ()\w.]+);\n/gm;
/** What a module that starts late declares. */
const DECLARATION = /^var ([\w$, ]+);\n/gm;

/** Moves the numeric constants of an unminified bundle to its top, as `const`. */
export function withConstants(bundle: string): string {
  const declared = new Set([...bundle.matchAll(DECLARATION)].flatMap(([, names]) => names.split(", ")));
  const constants = new Map<string, string>();
  const isSetOnce = (name: string): boolean =>
    bundle.match(new RegExp(String.raw`\b${name}(?: \S{0,3}(?<![=!<>])= |\+\+|--)|(?:\+\+|--)${name}\b`, "g"))
      ?.length === 1;
  const rest = bundle
    .replace(DEFINITION, (line, start: string, name: string, value: string) => {
      const isNumber = (value.match(NAME) ?? []).every((used) => constants.has(used));
      if (!isNumber || !(start === "var " || declared.has(name)) || !isSetOnce(name)) return line;
      constants.set(name, value);
      return "";
    })
    .replace(DECLARATION, (_, names: string) => {
      const others = names.split(", ").filter((name) => !constants.has(name));
      return others.length > 0 ? `var ${others.join(", ")};\n` : "";
    });
  const top = [...constants].map(([name, value]) => `const ${name} = ${value};\n`).join("");
  return rest.replace(/^(#!.*\n)?/, (shebang) => shebang + top);
}
