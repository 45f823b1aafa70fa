"""Time Treestep beside its peers, in the same run: `python benchmarks/run.py [GROUP ...]`."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for driver.py and peers.py

GROUPS = {
    "small": ("growth", "measure_small", "s"),
    "growth": ("growth", "measure", "s"),
    "million": ("growth", "measure_large", "s"),
    "estimators": ("estimators", "measure", "s"),
    "courses": ("courses", "measure", "s"),
    "growth-memory": ("growth", "measure_memory", "MB"),
    "reading": ("reading", "measure", "s"),
    "reading-memory": ("reading", "measure_memory", "MB"),
    "clicks": ("clicks", "measure", "s"),
    "pages": ("clicks", "measure_pages", "s"),
    "class": ("classroom", "measure", "s"),
    "class-memory": ("classroom", "measure_memory", "MB"),
    "server-memory": ("server_memory", "measure", "MB"),
}


def shown(amount: float, unit: str) -> str:
    if unit == "MB":
        return f"{amount:,.0f} MB"
    if amount < 0.003:
        return f"{amount * 1000:.2f} ms"
    return f"{amount * 1000:.0f} ms" if amount < 1 else f"{amount:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--seed", type=int, default=0, help="makes other tables")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    print("| Work | Treestep | Beside | Its figure | Ratio |\n|---|---|---|---|---|")
    for group in args.groups or GROUPS:
        module, function, unit = GROUPS[group]
        for work, peer, ours, theirs in getattr(import_module(module), function)(args.seed):
            faster = unit == "s" and ours <= theirs
            ratio = f"{theirs / ours:.1f}× as fast" if faster else f"{ours / theirs:.2f}× as much"
            cells = work, shown(ours, unit), peer, shown(theirs, unit), ratio
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
