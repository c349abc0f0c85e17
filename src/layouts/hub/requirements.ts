import { listed } from "../header.ts";
import type { RoundRules, TaskGroup } from "./config.ts";
import { isCombined } from "./parts.ts";
import type { Task } from "./tasks.ts";

/** Required ids are wanted beside each combination of the other ids that a submission has. */
function missingIds({ taskIds }: TaskGroup, tasks: readonly Task[], derived: readonly string[]): string[] {
  // A forecast of shares holds all the ids of their column.
  const names = [...taskIds.keys()].filter((name) => !derived.includes(name) && tasks[0].ids.has(name));
  return names.flatMap((name) => {
    const beside = new Map<string, Set<string | undefined>>();
    for (const { ids } of tasks) {
      const others = names.map((other) => (other === name ? "" : ids.get(other))).join("\n");
      beside.set(others, (beside.get(others) ?? new Set()).add(ids.get(name)));
    }
    const missing =
      taskIds.get(name)?.required.filter((id) => [...beside.values()].some((given) => !given.has(id))) ?? [];
    return missing.length > 0 ? [`${name} ${listed(missing)}`] : [];
  });
}

/** What `tasks.json` requires of a submission that these tasks do not give. */
export function unmetRequirements(rules: RoundRules, tasks: readonly Task[], derived: readonly string[]): string[] {
  const unmet = rules.groups.flatMap((group) => {
    const own = tasks.filter((task) => task.group === group);
    const isOptional = [...group.taskIds].some(
      ([name, { required, kind }]) =>
        required.length === 0 && kind !== "none" && name !== rules.idColumn && !derived.includes(name),
    );
    if (own.length === 0 && isOptional) return [];
    return [...group.outputs].flatMap(([type, { isRequired }]) => {
      const given = own.filter((task) => task.type === type);
      if (given.length > 0) return missingIds(group, given, derived).map((ids) => `${type} rows for ${ids}`);
      return isRequired ? [isCombined(type) ? `${type} rows` : `${type} rows, which are not combined`] : [];
    });
  });
  return [...new Set(unmet)];
}
