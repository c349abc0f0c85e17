"""Runs the helper on two executor processes, and stores what happened as JSON for spark.test.ts to judge."""

import atexit
import json
import os
import sys
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from safehedge_spark import combine, resume

node, cli, folder = sys.argv[1:]
atexit.register(lambda: spark.stop())
spark = (
    SparkSession.builder.master("local-cluster[2,1,1024]")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .config("spark.sql.shuffle.partitions", "4")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.scheduler.minRegisteredResourcesRatio", "1")
    .config("spark.task.maxFailures", "2")
    .config("spark.executorEnv.PYTHONPATH", "")
    .getOrCreate()
)
keys = {"series": ["store", "item"], "time": "day", "command": [node, cli]}


def read(name):
    frame = spark.read.json(str(Path(folder, name)))
    return frame.withColumn("day", F.to_date("day")).repartition(3)


def rows(frame):
    return [{**row.asDict(), "day": row.day.isoformat()} for row in frame.collect()]


def failure(job):
    try:
        job()
    except Exception as error:
        return str(error)
    return None


points = read("points.jsonl")
seen = {"points": rows(combine(points, **keys, flags=["--delay", "1"]))}
seen["quantiles"] = rows(combine(read("quantiles.jsonl"), **keys, flags=["--delay", "0"]))
seen["executors"] = spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() - 1

# The first call for each partition does its work and then fails.
flaky = [sys.executable, os.fspath(Path(__file__).with_name("fail_once.py")), folder, node, cli]
early = F.col("day") < "2024-01-20"
first, state = resume(points.where(early), None, **{**keys, "command": flaky}, flags=["--delay", "1"])
state.write.parquet(str(Path(folder, "state")))
seen["daily"] = rows(first)
seen["failures"] = len(list(Path(folder).glob("failed-*")))
state = spark.read.parquet(str(Path(folder, "state")))
for some in (F.col("store") == 1, F.col("store") != 1):
    later, state = resume(points.where(~early & some), state, **keys, flags=["--delay", "1"])
    seen["daily"] += rows(later)

seen["pool"] = failure(lambda: combine(points, **keys, flags=["--pool"]))
zero = points.withColumn("actual", F.when(F.col("day") == "2024-01-25", 0.0).otherwise(F.col("actual")))
seen["refusal"] = failure(lambda: combine(zero, **keys, flags=["--loss", "percentage"]).count())
Path(folder, "seen.json").write_text(json.dumps(seen))
