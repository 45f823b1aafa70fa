"""The browser's look-up gives the engine's verdict, whatever is typed."""

import random

from treestep import TreestepError
from treestep.teach import judge
from treestep.teach.lessons.lesson import lessons
from treestep.teach.practice.exercise import LETTERS, Skill
from treestep.teach.practice.sources import generated

ODD = [
    *["", " ", "nan", "1/0", "1e999", "1/1e999", "3²", "1,234", "١,٢٣٤", "٠٫٣٦", "０．３６", "−0"],
    *["constructor", "[1 2]", "1, 2 and 3", "15,25", "1.5,4,6.5", "9" * 201, "𝟘.𝟝", " b "],
]


def typed_for(marking, rng):
    texts = [*ODD, *LETTERS[:7]]
    texts += ["".join(rng.choices("0123456789.,/%e- ;", k=rng.randint(1, 6))) for _ in range(60)]
    if isinstance(marking, judge.Scale):
        for x in rng.sample(marking.edges, min(len(marking.edges), 25)):
            texts += [repr(x), f"{x:.2f}", f"{x:.3f}".replace(".", ","), f"{x:.1%}"]
            texts += [f"{x * 100:.1f}", f"{x * 7}/7", f"{x * 1.0001:,.5f}"]
    if isinstance(marking, judge.Lists):
        for values, _ in marking.known:
            for some in values, values[::-1], values[1:], (*values, -1), (-1, -2, *values):
                texts += [between.join(f"{x:g}" for x in some) for between in (" ", ", ", ",")]
    return texts


def verdict(marking, text):
    try:
        return marking.mark(text).plain()
    except TreestepError as refusal:
        return {"right": False, "text": str(refusal), "free": True}


def test_the_same_verdicts(page):
    steps = [step for lesson in lessons().values() for step in lesson.steps if step.slips]
    markings = [step.marking for step in steps]
    markings += [generated(skill, seed).key.marking for skill in Skill for seed in range(3)]
    assert {type(marking) for marking in markings} == {judge.Scale, judge.Lists, judge.Letters}
    page.add_script_tag(content=judge.script())
    rng = random.Random(1)
    for marking in markings:
        texts = typed_for(marking, rng)
        found = page.evaluate(
            "([marking, texts]) => texts.map((text) => treestepMark(marking, text))",
            [marking.plain(), texts],
        )
        assert dict(zip(texts, found, strict=True)) == {t: verdict(marking, t) for t in texts}
