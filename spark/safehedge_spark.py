"""Combine a Spark DataFrame of forecasts with safehedge.

Each partition holds whole series and passes through the safehedge command line as Parquet, so no maths lives here.
A task touches only its own temporary folder, which makes a retry harmless.
"""

from __future__ import annotations

import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark import cloudpickle
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import to_arrow_schema

# Executors then need no copy of this file.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

STATE_SCHEMA = "series string, header string, line string"
_SERIES, _HEADER, _LINE = "_safehedge_series", "_safehedge_header", "_safehedge_line"
_ROWS_PER_GROUP = 100_000
_OWN_FLAGS = ("--out", "--out-format", "--weights", "--report", "--state", "--series", "--time", "--cutoff")


def combine(
    forecasts: DataFrame,
    series: str | Sequence[str],
    time: str,
    cutoff: str | None = None,
    flags: Sequence[str] = (),
    command: Sequence[str] = ("safehedge",),
) -> DataFrame:
    """Return the key columns with actual, combined and baseline, as `safehedge combine --out` writes them.

    `flags` are further flags, such as ["--loss", "absolute"]. `command` starts safehedge on an executor.
    """
    return _run(forecasts, None, series, time, cutoff, flags, command)[0]


def resume(
    forecasts: DataFrame,
    state: DataFrame | None,
    series: str | Sequence[str],
    time: str,
    cutoff: str | None = None,
    flags: Sequence[str] = (),
    command: Sequence[str] = ("safehedge",),
) -> tuple[DataFrame, DataFrame]:
    """Run one step of a daily job, and return the combined forecasts and the next state. At first, `state` is None."""
    if state is None:
        state = forecasts.sparkSession.createDataFrame([], STATE_SCHEMA)
    return _run(forecasts, state, series, time, cutoff, flags, command)


def _run(
    forecasts: DataFrame,
    state: DataFrame | None,
    series: str | Sequence[str],
    time: str,
    cutoff: str | None,
    flags: Sequence[str],
    command: Sequence[str],
) -> tuple[DataFrame, DataFrame]:
    _check_flags(flags)
    ids = [series] if isinstance(series, str) else list(series)
    moments = [cutoff, time] if cutoff else [time]
    keys = [forecasts.schema[name] for name in ids + moments]
    values = [name for name in forecasts.columns if name not in ids + moments]
    # As text, so that the state's keys do not depend on how an id is typed from day to day.
    identity = F.to_json(F.array(*(_column(name).cast("string") for name in ids)))
    rows = forecasts.select(identity.alias(_SERIES), *map(_column, moments + values))
    arguments = ["--series", _SERIES, "--time", time, *(["--cutoff", cutoff] if cutoff else []), *flags]
    task = _Task([*command, "combine", *arguments, "--no-pool", "--threads", "1"], state is not None)

    results = task.result_fields(rows, moments)
    texts = [T.StructField(name, T.StringType()) for name in (_SERIES, _HEADER, _LINE)]
    schema = T.StructType(texts + [T.StructField(key.name, key.dataType) for key in keys[len(ids) :]] + results)
    if state is not None:
        rows = rows.unionByName(state.select("series", "header", "line").toDF(_SERIES, _HEADER, _LINE), True)
    # Sorting on every column leaves no tie to chance.
    ordered = rows.repartition(_SERIES).sortWithinPartitions(*map(_column, rows.columns))
    arrow_schema = to_arrow_schema(schema)
    both = _map(ordered, lambda tables: task.run(tables, arrow_schema), schema)
    if state is not None:
        both = both.persist()

    parts = F.from_json(_SERIES, "array<string>")
    restored = [parts[i].cast(key.dataType).alias(key.name) for i, key in enumerate(keys[: len(ids)])]
    combined = both.where(F.isnull(_LINE)).select(*restored, *(_column(field.name) for field in schema[len(texts) :]))
    return combined, both.where(~F.isnull(_LINE)).select(_SERIES, _HEADER, _LINE).toDF("series", "header", "line")


def _check_flags(flags: Sequence[str]) -> None:
    if isinstance(flags, str):
        raise TypeError('flags must be a list, such as ["--loss", "absolute"].')
    for name in (flag.split("=")[0] for flag in flags):
        if name in ("--pool", "--pool-by"):
            raise ValueError(
                f"{name} shares one learner across series, which partitions cannot do: the result would depend on "
                "how Spark splits them. Leave it out, or run safehedge on one machine."
            )
        if name in _OWN_FLAGS:
            raise ValueError(f"{name} is set by this helper, or would write on an executor. Leave it out.")


def _column(name: str) -> F.Column:
    return F.col("`" + name.replace("`", "``") + "`")


def _map(frame: DataFrame, function, schema: T.StructType | str) -> DataFrame:
    """mapInArrow cannot take a dot in a column's name, so the columns cross over by position."""
    names = frame.columns

    def named(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return function(pa.Table.from_batches([batch]).rename_columns(names) for batch in batches)

    return frame.toDF(*(f"c{i}" for i in range(len(names)))).mapInArrow(named, schema)


def _respell(table: pa.Table, spell) -> pa.Table:
    """Ids travel as ASCII, in which safehedge has no spaces or accents to tidy."""
    ids = table[_SERIES].combine_chunks().dictionary_encode()
    spelled = pa.array([spell(text) for text in ids.dictionary.to_pylist()], pa.string()).take(ids.indices)
    return table.set_column(table.schema.get_field_index(_SERIES), _SERIES, spelled)


def _fit(table: pa.Table, schema: pa.Schema) -> list[pa.RecordBatch]:
    columns = [
        table[field.name].cast(field.type) if field.name in table.column_names else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema).to_batches()


@dataclass(frozen=True)
class _Task:
    """What an executor does with one partition."""

    command: list[str]
    stateful: bool

    def result_fields(self, rows: DataFrame, moments: Sequence[str]) -> list[T.StructField]:
        """The output's columns follow from the input's layout, so safehedge is asked on a few rows."""

        def probe(tables: Iterable[pa.Table]) -> Iterator[pa.RecordBatch]:
            with tempfile.TemporaryDirectory() as folder:
                if self._write(tables, Path(folder), []):
                    # Only the names are used, so the timing of these few rows is not to be asked about.
                    result = self._call(Path(folder), "--delay", "0")
                    yield pa.RecordBatch.from_pydict({"name": result.schema_arrow.names})

        sample = rows.limit(1000).coalesce(1).sortWithinPartitions(*map(_column, rows.columns))
        found = [row.name for row in _map(sample, probe, "name string").collect()]
        names = [name for name in found if name not in (_SERIES, *moments)] or ["actual", "combined", "baseline"]
        worded = ("category", "actual") if "category" in names else ()
        return [T.StructField(name, T.StringType() if name in worded else T.DoubleType()) for name in names]

    def run(self, tables: Iterable[pa.Table], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            stored: list[pa.Table] = []
            if not self._write(tables, folder, stored):
                for table in stored:
                    yield from _fit(table, schema)
                return
            _write_state(stored, folder / "state")
            for batch in self._call(folder).iter_batches():
                yield from _fit(_respell(pa.Table.from_batches([batch]), json.loads), schema)
            if self.stateful:
                for table in _read_state(folder / "state"):
                    yield from _fit(table, schema)

    def _write(self, tables: Iterable[pa.Table], folder: Path, stored: list[pa.Table]) -> bool:
        """Writes the forecasts to a file, sets the state's rows aside, and tells whether there were any forecasts."""
        writer = None
        for table in tables:
            if _LINE in table.column_names:
                is_state = pc.is_valid(table[_LINE])
                stored.append(table.filter(is_state).select([_SERIES, _HEADER, _LINE]))
                table = table.filter(pc.invert(is_state)).drop([_HEADER, _LINE])
            if len(table) > 0:
                table = _respell(table, json.dumps)
                writer = writer or pq.ParquetWriter(folder / "partition.parquet", table.schema, compression="none")
                writer.write_table(table, _ROWS_PER_GROUP)
        if writer:
            writer.close()
        return writer is not None

    def _call(self, folder: Path, *flags: str) -> pq.ParquetFile:
        files = ["partition.parquet", "--out", "out.parquet", *(["--state", "state"] if self.stateful else []), *flags]
        try:
            done = subprocess.run(self.command + files, cwd=folder, capture_output=True, encoding="utf-8", check=False)
        except FileNotFoundError:
            raise RuntimeError(f"{self.command[0]} is not on this executor. Install it, or pass command=.") from None
        if done.returncode != 0:
            raise RuntimeError(done.stderr.strip() or f"safehedge ended with status {done.returncode}.")
        return pq.ParquetFile(folder / "out.parquet")


def _agree(one: dict, other: dict) -> bool:
    """Whether two headers belong to one job. Formats differ in which settings they have."""
    if [part["name"] for part in one["parts"]] != [part["name"] for part in other["parts"]]:
        return False
    pairs = [(a["settings"], b["settings"]) for a, b in zip(one["parts"], other["parts"], strict=True)]
    if one["format"] == other["format"]:
        return all(a == b for a, b in pairs)
    return all(a[name] == b[name] for a, b in pairs for name in a.keys() & b.keys())


def _write_state(stored: Sequence[pa.Table], path: Path) -> None:
    headers = {header for table in stored for header in table[_HEADER].unique().to_pylist()}
    if not headers:
        return
    ordered = sorted(headers, key=lambda header: (-json.loads(header)["format"], header))
    if not all(_agree(json.loads(ordered[0]), json.loads(header)) for header in ordered[1:]):
        raise RuntimeError("The state mixes rows made with different settings. Pass the state of one job.")
    with path.open("w", encoding="utf-8") as file:
        # Each line tells its own format, so the newest header serves for all.
        file.write(ordered[0] + "\n")
        for table in stored:
            file.writelines(line + "\n" for line in table[_LINE].to_pylist())
        file.write(json.dumps({"lines": 1 + sum(map(len, stored))}) + "\n")


def _read_state(path: Path) -> Iterator[pa.Table]:
    with path.open(encoding="utf-8") as file:
        header = next(file).rstrip("\n")
        while lines := list(itertools.islice(file, 1000)):
            saved = [(json.loads(line).get("series"), line.rstrip("\n")) for line in lines]
            rows = [{_SERIES: json.loads(name), _HEADER: header, _LINE: line} for name, line in saved if name]
            yield pa.Table.from_pylist(rows)
