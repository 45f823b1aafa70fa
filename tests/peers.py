"""Weka's J48 and R's rpart, as Debian packages them. Tests skip without them, except in CI."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd

WEKA = Path("/usr/share/java/weka.jar")
J48 = "java", "-cp", str(WEKA), "weka.classifiers.trees.J48"
HAS_WEKA = WEKA.exists() and bool(shutil.which("java"))
HAS_R = bool(shutil.which("Rscript"))
IN_CI = bool(os.environ.get("CI"))


def is_nominal(column):
    return column.dtype.kind not in "iuf"


def write_arff(frame, path):
    """The last column is the class. Columns become a0, a1, …, and levels their places in order."""
    head, cells = ["@relation table"], {}
    for i, (name, column) in enumerate(frame.items()):
        kind, cells[i] = "numeric", column
        if is_nominal(column) or name == frame.columns[-1]:
            levels = pd.Categorical(column)
            kind, cells[i] = (
                f"{{{','.join(map(str, range(len(levels.categories))))}}}",
                levels.codes,
            )
        head.append(f"@attribute a{i} {kind}")
    rows = pd.DataFrame(cells, frame.index).to_csv(header=False, index=False)
    path.write_text("\n".join([*head, "@data", rows]))


def j48(path, *options):
    """What it prints for the tree on all the rows."""
    command = [*J48, *options, "-t", path, "-no-cv"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def j48_leaves(frame, path, *options):
    """For each leaf in order: the columns asked on the way, its class's place, rows and errors."""
    write_arff(frame, path)
    way, leaves = [], []
    for line in j48(path, "-S", *options).partition("Number of Leaves")[0].splitlines():
        if asked := re.match(r"((?:\|   )*)a(\d+) ", line):
            way[len(asked[1]) // 4 :] = [frame.columns[int(asked[2])]]
        if leaf := re.search(r": (\d+) \(([\d.]+)(?:/([\d.]+))?\)$", line):
            leaves.append((tuple(way), int(leaf[1]), float(leaf[2]), float(leaf[3] or 0)))
    return leaves


_CP_TABLES = """
library(rpart)
for (path in commandArgs(TRUE)) {
  d <- read.csv(path, stringsAsFactors = TRUE)
  folds <- d$fold; d$fold <- NULL
  fit <- rpart(y ~ ., d, minsplit = 20, minbucket = 7, cp = 0, xval = folds)
  write.csv(fit$cptable, path, row.names = FALSE)
}
"""


def cp_tables(frames, folder):
    """rpart's cptable for each frame, which has a target `y` and each row's `fold`, from 1."""
    paths = [folder / f"{i}.csv" for i in range(len(frames))]
    for frame, path in zip(frames, paths, strict=True):
        frame.to_csv(path, index=False)
    (script := folder / "fit.R").write_text(_CP_TABLES)
    subprocess.run(["Rscript", script, *paths], check=True)
    return [pd.read_csv(path) for path in paths]
