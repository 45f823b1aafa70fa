"""The bank of questions. Each has the number that it has in the app."""

from functools import cache

from treestep.export.site.assets import Part, part
from treestep.teach.practice import form, givens
from treestep.teach.practice.exercise import Skill
from treestep.teach.practice.sources import IN_BITS, MEASURES, generated
from treestep.trees.criterion import ENTROPY

QUESTIONS = 12  # of one skill with one measure
BANKS = [
    (skill, measure)
    for skill in Skill
    for measure in ([ENTROPY.key] if skill in IN_BITS else MEASURES)
]


@cache
def bank(skill: Skill, measure: str) -> Part:
    exercises = (generated(skill, number, measure) for number in range(1, QUESTIONS + 1))
    questions = [form.plain(e) | {"given": givens.setting(e)} for e in exercises]
    key, name = skill.lower().replace(" ", "-"), MEASURES[measure]
    names = {"skill": skill, "key": key, "measure": name, "measureKey": name.lower()}
    return part(f"practice-{key}-{name.lower()}", questions, **names)
