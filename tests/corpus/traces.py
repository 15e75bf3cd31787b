"""What the checks of the corpus share."""

import subprocess
from pathlib import Path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def traces_in(wakeline: str, corpus: Path) -> list[Path]:
    """Without those that are there to be refused."""
    files = sorted(path for path in corpus.glob("*/*") if path.is_file() and path.suffix != ".expected")
    return [path for path in files if subprocess.run([wakeline, "info", path], capture_output=True).returncode == 0]
