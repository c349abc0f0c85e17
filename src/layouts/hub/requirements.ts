import { listed } from "../header.ts";
import type { RoundRules, TaskGroup } from "./config.ts";
import type { Entry } from "./entries.ts";
import { OUTPUT_TYPES } from "./output-types.ts";

/** Required ids are wanted beside each combination of the other ids that a submission has. */
function missingIds(
  { taskIds }: TaskGroup,
  entries: readonly Entry[],
  ignored: readonly (string | undefined)[],
): string[] {
  const names = [...taskIds.keys()].filter((name) => !ignored.includes(name));
  return names.flatMap((name) => {
    const beside = new Map<string, Set<string | undefined>>();
    for (const { ids } of entries) {
      const others = names.map((other) => (other === name ? "" : ids.get(other))).join("\n");
      beside.set(others, (beside.get(others) ?? new Set()).add(ids.get(name)));
    }
    const missing =
      taskIds.get(name)?.required.filter((id) => [...beside.values()].some((given) => !given.has(id))) ?? [];
    return missing.length > 0 ? [`${name} ${listed(missing)}`] : [];
  });
}

/** What `tasks.json` requires of a submission that these entries do not give. */
export function unmetRequirements(
  rules: RoundRules,
  entries: readonly Entry[],
  dateColumn: string | undefined,
): string[] {
  const ignored = [...rules.derived, ...(rules.columns.includes("horizon") ? [dateColumn] : [])];
  const unmet = rules.groups.flatMap((group) => {
    const own = entries.filter((entry) => entry.group === group);
    const isOptional = [...group.taskIds].some(
      ([name, { required, kind }]) =>
        required.length === 0 && kind !== "none" && name !== rules.idColumn && !ignored.includes(name),
    );
    if (own.length === 0 && isOptional) return [];
    return [...group.outputs].flatMap(([type, { isRequired }]) => {
      const given = own.filter((entry) => entry.type === type);
      if (given.length > 0) return missingIds(group, given, ignored).map((ids) => `${type} rows for ${ids}`);
      return isRequired ? [OUTPUT_TYPES.has(type) ? `${type} rows` : `${type} rows, which are not combined`] : [];
    });
  });
  return [...new Set(unmet)];
}
