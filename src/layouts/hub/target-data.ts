import { type Problem, quote, SafehedgeError } from "../../base/errors.ts";
import { openTable } from "../../formats/open-table.ts";
import type { FormatOptions, LeftOut, Source, Table, TableDescription } from "../../formats/table.ts";
import { nameTest } from "../named-columns.ts";
import { causeOf, type HubFiles, isEmptyFile } from "./files.ts";
import { Tally } from "./tally.ts";
import { type Subject, type TargetColumns, targetColumns } from "./target-columns.ts";
import { listTargetFiles, neededFiles, type TargetFile, type TargetFiles, VERSION } from "./target-files.ts";
import { TargetTable } from "./target-table.ts";

/** A table of outcomes, and the one target that it is about if it has no column to say so. */
export interface OutcomeSource {
  readonly table: TargetTable;
  readonly target: string | undefined;
}

export interface TargetData {
  /** In order of preference. */
  readonly sources: readonly OutcomeSource[];
  /** Why other tables cannot be joined to the forecasts. */
  readonly problems: readonly Problem[];
  readonly files: readonly TableDescription[];
  readonly leftOut: readonly LeftOut[];
}

export interface Wanted extends Subject {
  readonly rounds: ReadonlySet<string>;
  /** The targets whose outcomes are numbers with a date. */
  readonly targets: readonly string[];
}

interface Candidate extends TargetFiles {
  readonly columns: TargetColumns;
}

/** The target that shares the most words with a file's name, as `wk inc flu hosp` does with `hospital-admissions`. */
function targetNamedBy(name: string, targets: readonly string[]): string | undefined {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]{2,}/g) ?? [];
  const spelled = wordsOf(name);
  const scores = targets.map(
    (target) => wordsOf(target).filter((word) => spelled.some((one) => one.startsWith(word))).length,
  );
  const best = Math.max(...scores);
  return best > 0 && scores.indexOf(best) === scores.lastIndexOf(best) ? targets[scores.indexOf(best)] : undefined;
}

/**
 * One date on a whole table only says when it was saved, unless the hub states it as a version. In oracle output `as_of`
 * says where a row came from, and so when it came out only if the output is kept round by round.
 */
function fewestVersions({ name, standard, columns, files }: Candidate, round: string | undefined): number {
  if (standard && name.startsWith("oracle")) return columns.keys.has(round ?? "") ? 1 : Infinity;
  return columns.version === VERSION && (standard || !files[0].partitions.has(VERSION)) ? 1 : 2;
}

/** Finds the tables in `target-data` that hold the forecasts' outcomes, and reads them. */
class TargetReader {
  readonly problems: Problem[] = [];
  readonly files: TableDescription[] = [];
  readonly tally = new Tally();
  readonly columnNames = new Set<string>();

  constructor(
    private readonly wanted: Wanted,
    private readonly format: FormatOptions,
  ) {}

  /** The roles in a table's first file with rows. */
  async inspect(table: TargetFiles): Promise<Candidate | undefined> {
    const { columns, rounds } = this.wanted;
    const files = neededFiles(table.files, columns.round, rounds);
    for (const [index, file] of files.entries()) {
      const found = await this.attempt(table, file, async (opened) => {
        for (const name of [...opened.header, ...file.partitions.keys()]) this.columnNames.add(name);
        return targetColumns(opened, file.partitions, this.wanted);
      });
      if (found && "cause" in found) return this.reject(table, found);
      if (found) return { ...table, files: files.slice(index), columns: found };
    }
    return undefined;
  }

  async read(candidate: Candidate, isAlone: boolean): Promise<OutcomeSource | undefined> {
    const { columns, targets, shareColumn } = this.wanted;
    const unnamed = columns.target !== undefined && !candidate.columns.keys.has(columns.target);
    const obvious = targets.length === 1 && (isAlone || candidate.standard);
    const target = !unnamed ? undefined : obvious ? targets[0] : targetNamedBy(candidate.name, targets);
    if (unnamed && target === undefined) {
      const remedies = [{ advice: `Add a column ${quote(columns.target)}` }];
      return this.reject(candidate, { cause: "it does not say which target it is about", remedies });
    }
    const table = new TargetTable(
      candidate.name,
      candidate.columns,
      fewestVersions(candidate, columns.round),
      shareColumn,
    );
    for (const file of candidate.files) {
      await this.attempt(candidate, file, async (opened) => {
        await table.read(opened, file.partitions);
        this.files.push(opened.describe());
      });
    }
    return { table, target };
  }

  leave({ name }: TargetFiles, reason: string): void {
    this.tally.add(1, "table", reason, [], `target-data/${name}`);
  }

  private reject(table: TargetFiles, problem: Problem): undefined {
    this.leave(table, problem.cause);
    this.problems.push({ ...problem, place: `target-data/${table.name}` });
  }

  /** A fault in a standard table is refused. Other files may be anything, and are left out. */
  private async attempt<T>(
    { standard }: TargetFiles,
    { source }: TargetFile,
    use: (table: Table) => Promise<T>,
  ): Promise<T | undefined> {
    try {
      return await use(await openTable(source, this.format));
    } catch (error) {
      if (isEmptyFile(error, source)) this.tally.add(1, "file", "it has no rows", [], source.name);
      else if (standard) throw error;
      else this.skipUnreadable(error, source);
      return undefined;
    }
  }

  private skipUnreadable(error: unknown, source: Source): void {
    this.tally.add(1, "file", "it cannot be read", [], `${source.name}: ${causeOf(error, source)}`);
    this.problems.push(...(error as SafehedgeError).problems);
  }
}

function checkNamed({ time, actual }: Wanted, columns: readonly string[]): void {
  for (const [option, name] of Object.entries({ time, actual })) {
    if (name === undefined || columns.some(nameTest([name]))) continue;
    throw new SafehedgeError("option", {
      option,
      cause: `names ${quote(name)}, which is no column of the hub's target data`,
      remedies: [{ advice: "Check its spelling", choose: { option, among: columns } }],
    });
  }
}

/** Reads `time-series` and `oracle-output` or, in a hub where neither serves, whatever other tables it has. */
export async function readTargetData(files: HubFiles, wanted: Wanted, format: FormatOptions): Promise<TargetData> {
  const reader = new TargetReader(wanted, format);
  const isPerRound = ({ columns }: Candidate): boolean => columns.keys.has(wanted.columns.round ?? "");
  const listed = listTargetFiles(files).sort((a, b) => Number(b.standard) - Number(a.standard));
  const candidates: Candidate[] = [];
  for (const table of listed) {
    const standard = candidates.filter((one) => one.standard);
    const isSpare = !table.standard && standard.length > 0;
    const mayBeChosen = (wanted.time ?? wanted.actual) !== undefined && !standard.some(({ columns }) => columns.chosen);
    const candidate = isSpare && !mayBeChosen ? undefined : await reader.inspect(table);
    const served = isSpare ? !candidate?.columns.chosen : table.standard && standard.some(isPerRound);
    if (served) reader.leave(table, `the outcomes are in ${standard.map(({ name }) => name).join(" and ")}`);
    else if (candidate) candidates.push(candidate);
  }
  checkNamed(wanted, [...reader.columnNames]);

  const isAlone = candidates.filter(({ columns }) => columns.version === undefined).length <= 1;
  const sources: OutcomeSource[] = [];
  for (const candidate of candidates) {
    const source = await reader.read(candidate, isAlone);
    if (source) sources.push(source);
  }
  const rank = ({ table }: OutcomeSource): number => 2 * Number(table.columns.chosen) + Number(table.versioned);
  sources.sort((a, b) => rank(b) - rank(a));
  return { sources, problems: reader.problems, files: reader.files, leftOut: reader.tally.list() };
}
