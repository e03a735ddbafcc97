"""Runs the Movies example as a user would, away from the real data folder."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

STRATEGIES = ["optimistic", "pessimistic", "in-progress"]


@dataclass(frozen=True)
class Movies:
    program: Path
    home: Path

    @property
    def environment(self) -> dict[str, str]:
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "XDG_DATA_HOME": str(self.home / "data"),
            "LANG": "C.UTF-8",
        }

    @property
    def library(self) -> Path:
        return self.home / "data" / "sluice-movies" / "library.json"

    def run(
        self, commands: str, *options: str | Path
    ) -> subprocess.CompletedProcess[str]:
        """Pipes in commands, which are separated by semicolons here."""
        quick = [] if "--server" in options else ["--latency", "5"]
        return self._run(
            [self.program, *quick, *options], commands.replace("; ", "\n") + "\n"
        )

    def shell(self, script: str) -> subprocess.CompletedProcess[str]:
        """Runs a Bash script in which `$0` is the program."""
        return self._run(["bash", "-c", script, self.program], "")

    def _run(
        self, command: list[str | Path], text: str
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            input=text,
            env=self.environment,
            cwd=self.home,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
            check=False,
        )

    def output(self, commands: str, *options: str | Path) -> list[str]:
        """The lines that a run prints, which must have nothing to complain of."""
        result = self.run(commands, *options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.splitlines()

    def watched(self, commands: str, *options: str | Path) -> list[str]:
        """The films that are watched after the commands."""
        rows = self.output(f"{commands}; search; list", *options)
        return [row.split("[x] ")[1] for row in rows if "[x] " in row]
