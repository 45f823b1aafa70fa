"""Grow a tree: split every open leaf by its best question, then do the same to the children."""

from collections.abc import Callable

import numpy as np

from treestep.trees.arrays import Bools, Ints
from treestep.trees.dataset import Dataset
from treestep.trees.level import Level, regroup
from treestep.trees.nodes import Branching, Nodes
from treestep.trees.search import best_splits
from treestep.trees.settings import Settings, Stop, in_rows
from treestep.trees.splits import Answer, check_room
from treestep.trees.summary import Summaries, summarise

Progress = Callable[[float], object]  # hears the share of the work done; may raise to abandon it


def root(data: Dataset, settings: Settings) -> Nodes:
    return Nodes.root(summarise(data, settings.criterion, data.rows, np.zeros_like(data.rows), 1))


def stops(data: Dataset, settings: Settings, nodes: Summaries, depth: Ints) -> dict[Stop, Bools]:
    """The reasons not to split that are known before any candidate is scored."""
    too_few = in_rows(settings.min_samples_split, len(data.rows))
    return {
        Stop.PURE: nodes.impurity <= 0,
        Stop.MAX_DEPTH: depth >= (np.inf if settings.max_depth is None else settings.max_depth),
        Stop.MIN_SAMPLES_SPLIT: nodes.n_rows < too_few,
    }


def is_open(data: Dataset, settings: Settings, nodes: Summaries, depth: Ints) -> Bools:
    return ~np.logical_or.reduce(list(stops(data, settings, nodes, depth).values()))


def open_leaves(data: Dataset, settings: Settings, nodes: Nodes) -> Ints:
    return np.flatnonzero(~nodes.is_split & is_open(data, settings, nodes.summary, nodes.depth))


def grow(
    data: Dataset,
    settings: Settings,
    nodes: Nodes,
    ends: Ints,
    levels: int | None,
    progress: Progress | None = None,
) -> Nodes:
    """Add `levels` levels, or all. `ends` is the node at which each row of the table is now."""
    ids = open_leaves(data, settings, nodes)
    if not len(ids):
        return nodes
    place = np.full(len(nodes), len(ids))
    place[ids] = np.arange(len(ids))
    node_of_row = np.where(data.weight > 0, place[ends], len(ids))
    level = Level.of(data, settings, nodes.summary.take(ids), node_of_row)
    depth, next_id, steps = nodes.depth[ids], len(nodes), []
    n_answers = len(nodes.splits.by_level)

    while True:
        chosen, splits, improve = best_splits(level)
        if not len(chosen):
            break
        question = np.full(level.size, -1)
        question[chosen] = np.arange(len(chosen))
        asked = question.take(level.node)
        answer = splits.answer_rows(data, asked, level.rows)
        moving = np.flatnonzero((asked >= 0) & (answer <= Answer.NO))
        rows, child = level.rows.take(moving), (2 * asked + answer).take(moving)
        children = summarise(data, settings.criterion, rows, child, 2 * len(chosen))
        depth = (depth[chosen] + 1).repeat(2)
        steps.append(Branching(ids[chosen], splits, improve, children, depth))
        n_answers += len(splits.by_level)
        check_room(data, n_answers)

        stay_open = is_open(data, settings, children, depth)
        if len(steps) == levels or not stay_open.any():
            break
        # The next level holds the yes children in their parents' order, then the no children.
        order = 2 * chosen.argsort()
        order = np.concatenate([order, order + 1])
        order = order[stay_open[order]]
        level = _next_level(level, children.take(order), rows, child, stay_open)
        ids, depth, next_id = next_id + order, depth[order], next_id + len(stay_open)
        if progress:
            deepest = settings.max_depth or np.inf
            progress(max(1 - len(level.rows) / len(data.rows), depth[0] / deepest))
    return nodes.branched(steps)


def _next_level(level: Level, nodes: Summaries, rows: Ints, child: Ints, stay_open: Bools) -> Level:
    side = np.where(stay_open, np.arange(len(stay_open)) % 2, 2).astype(np.int8).take(child)
    side_of_row = np.full(len(level.data.y), 2, dtype=np.int8)
    side_of_row[rows] = side
    rows = np.concatenate([rows.compress(side == 0), rows.compress(side == 1)])
    regroup(level.blocks, side_of_row, 2, len(rows))
    return Level(level.data, level.settings, nodes, rows, level.blocks)
