"""Runs a command, and then fails if this is the first time that it has seen its input."""

import hashlib
import subprocess
import sys
from pathlib import Path

folder, *command = sys.argv[1:]
subprocess.run(command, check=True)
mark = Path(folder, "failed-" + hashlib.sha256(Path("partition.parquet").read_bytes()).hexdigest())
if not mark.exists():
    mark.touch()
    sys.exit(1)
