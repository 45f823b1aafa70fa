"""A student who answers a practice question from what is shown alone, in exact fractions."""

import math
import re
from collections import Counter
from fractions import Fraction
from html import unescape
from itertools import pairwise
from xml.etree import ElementTree


class Student:
    def __init__(self, exercise, criterion):
        self.ask, self.criterion = exercise.ask, criterion
        self.shown = ElementTree.fromstring(f"<div>{exercise.given}</div>")
        self.text = unescape(re.sub("<.*?>", " ", exercise.given))
        self.header = [cell.text for cell in self.shown.iter("th")]
        lines = self.shown.findall(".//tbody/tr")
        self.rows = [dict(zip(self.header, (c.text for c in tr), strict=True)) for tr in lines]
        orders = re.findall(r"From low to high, “(.*?)” is (.*?)\.", self.text)
        self.orders = {name: levels.split(", ") for name, levels in orders}

    @property
    def quoted(self):
        return re.search("“(.*)”", self.ask)[1]

    def answer(self, question, row, strict=False, after=""):
        """True, False, or None for a blank that is skipped."""
        name, test, value = re.match(r"(.*?) (≤|=|in|is) (.*?)(?: or missing)?$", question).groups()
        cell = row[name]
        if cell == "(blank)":
            if (
                question.endswith("missing")
                or f"“{question}”{after} a blank answers yes" in self.text
            ):
                return True
            stated = f"“{question}”{after} a blank answers no" in self.text
            return None if "skipped" in self.text and not stated else False
        if test != "≤":
            return test != "is" and cell in value.strip("{}").split(", ")
        place = self.orders[name].index if name in self.orders else Fraction
        return place(cell) < place(value) if strict else place(cell) <= place(value)

    def children(self, question):
        return [
            [r for r in self.rows if self.answer(question, r) is side] for side in (True, False)
        ]

    def impurity(self, rows, slip=""):
        ys, n = [row[self.header[-1]] for row in rows], len(rows)
        power = 1 if slip == "NOT_SQUARED" else 2
        if self.criterion == "squared_error":
            mean = sum(map(Fraction, ys)) / n
            total = sum((Fraction(y) - mean) ** power for y in ys)
            mse = total / {"NOT_AVERAGED": 1, "N_MINUS_ONE": max(n - 1, 1)}.get(slip, n)
            return math.sqrt(mse) if slip == "ROOT" else mse
        shares = [Fraction(count, n) for count in Counter(ys).values()]
        if self.criterion == "gini":
            purity = sum(p**power for p in shares)
            return purity if slip == "NO_ONE_MINUS" else 1 - purity
        base = {"NATURAL_LOG": math.e, "LOG_TEN": 10}.get(slip, 2)
        return sum(p * math.log(p, base) for p in shares) * (1 if slip == "NO_MINUS" else -1)

    def leaf(self, slip=""):
        if "in one leaf" in self.ask:
            return self.impurity(self.rows, slip)
        side = ("answer no" in self.ask) != (slip == "OTHER_LEAF")
        return self.impurity(self.children(self.quoted)[side], slip)

    def weighted(self, question, slip=""):
        yes, no = self.children(question)
        if slip == "GAIN":
            return self.impurity(yes + no) - self.weighted(question)
        if slip == "COUNTED_BLANKS":
            no = [row for row in self.rows if not self.answer(question, row)]
        if slip == "DROPPED_BLANKS":
            yes, no = ([r for r in rows if "(blank)" not in r.values()] for rows in (yes, no))
        sizes = {"UNWEIGHTED": (1, 1), "SWAPPED_WEIGHTS": (len(no), len(yes))}
        a, b = sizes.get(slip, (len(yes), len(no)))
        return (a * self.impurity(yes, slip) + b * self.impurity(no, slip)) / (a + b)

    def best(self, questions, slip=""):
        sign = -1 if slip == "HIGHEST" else 1
        scores = [sign * self.weighted(question, slip) for question in questions]
        return [score - min(scores) < 1e-12 for score in scores]

    def thresholds(self, slip=""):
        name = self.header[0]
        cells = [row[name] for row in self.rows if row[name] != "(blank)"]
        if "sets of them" in self.ask:
            levels = frozenset(cells)
            sets = [frozenset()]
            for level in levels:
                sets += [s | {level} for s in sets]
            sets = [s for s in sets if s and s != levels]
            splits = {frozenset([s, levels - s]) for s in sets}
            return len({"NAMED_TWICE": sets, "SINGLE_LEVELS": levels}.get(slip, splits))
        if name in self.orders:
            levels = [level for level in self.orders[name] if level in cells]
            return {"LAST_LEVEL": levels, "FIRST_LEVEL": levels[1:]}.get(slip, levels[:-1])
        x = list(map(Fraction, cells))
        if slip == "THE_VALUES":
            return sorted(set(x))
        pairs = pairwise(x if slip == "UNSORTED" else sorted(x))
        return sorted({(a + b) / 2 for a, b in pairs if a != b or slip == "REPEATS"})

    def stop(self):
        """The place of the answer among: split, pure, no gain, forbidden."""
        if abs(self.impurity(self.rows)) < 1e-12:
            return 1
        question = re.search("Judge by the question “(.*?)”", self.text)[1]
        if self.weighted(question, "GAIN") < 1e-12:
            return 2
        limit = {name: int(n) for name, n in re.findall(r"(m\w+_\w+) = (\d+)", self.text)}
        depth = re.search(r"at depth (\d+)", self.text)
        too_deep = depth and int(depth[1]) >= limit["max_depth"]
        too_few = len(self.rows) < limit.get("min_samples_split", 2)
        too_small = min(map(len, self.children(question))) < limit.get("min_samples_leaf", 1)
        return 3 if too_deep or too_few or too_small else 0

    def classify(self, slip=""):
        """How the option starts."""
        item, way = self.shown.find("ul/li"), []
        while (asked := item.find("b")) is not None:
            question = asked.text.removesuffix("?")
            after = f" (after {', '.join(way)})" * bool(way)
            yes = self.answer(question, self.rows[0], slip == "STRICTLY_LESS", after)
            name = next(name for name in self.header if question.startswith(name))
            if slip == "BLANK_AS_NO" and self.rows[0][name] == "(blank)":
                yes = False
            if yes is None:
                return f"It stays at “{question}”{after}:"
            item = item.find("ul")[yes == (slip == "SWAPPED_BRANCHES")]
            way.append(item.find("i").text)
        return re.search("Leaf .", "".join(item.itertext()))[0]
