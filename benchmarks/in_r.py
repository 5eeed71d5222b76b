"""Timing a peer in R, where R and the package are installed."""

import shutil
import subprocess

import polars as pl


def seconds_in_r(package, code, folder, **columns):
    """Time code on a data frame `d` of these columns, without R's start-up or reading. None without R."""
    pl.DataFrame(columns).write_csv(path := folder / "for_r.csv")
    script = f'library({package}); d <- read.csv(commandArgs(TRUE)[1]); cat(system.time({{{code}}})[["elapsed"]])'
    if shutil.which("Rscript") is None:
        return None
    done = subprocess.run(["Rscript", "-e", script, str(path)], capture_output=True, text=True)
    return None if "there is no package" in done.stderr else float(done.stdout.split()[-1])
