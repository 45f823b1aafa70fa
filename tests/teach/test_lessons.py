import json
import re
from dataclasses import asdict
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from sklearn.tree import DecisionTreeClassifier

from treestep.base.errors import TreestepError
from treestep.examples import EXAMPLES
from treestep.export import link, saved
from treestep.export.rules import to_rules
from treestep.teach.lessons import glossary, page, pictures
from treestep.teach.lessons.lesson import lessons, read_lesson
from treestep.teach.lessons.place import Place, questions
from treestep.teach.lessons.prose import as_html, holds, value_of
from treestep.trees.node import Node

STEPS = {
    f"{key} {number}": step
    for key, lesson in lessons().items()
    for number, step in enumerate(lesson.steps, 1)
}
every_step = pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)


def texts(step):
    answers = [text for c in step.choices for text in (c.say, c.reply)]
    slips = [slip.reply for slip in step.slips]
    return [step.text, step.ask, step.reveal, step.correction, step.hint, *answers, *slips]


def read(name):
    return " ".join(STEPS[name].fill(text) for text in [*texts(STEPS[name]), STEPS[name].answer])


@every_step
def test_every_placeholder_is_filled_and_every_term_defined(step):
    html = "".join(as_html(step.fill(text)) for text in texts(step))
    assert not re.search(r"[{}*`]|None|\bnan\b|object at|np\.", html)


@every_step
def test_no_computed_number_is_typed(step):
    """Formulas need 0, 1 and 2. Any other number is a placeholder, or listed as `quoted`."""
    typed = re.sub(r"\{.*?\}|ID3|C4\.5", "", " ".join([*texts(step), step.answer]))
    assert set(re.findall(r"\d+(?:\.\d+)?", typed)) <= {"0", "1", "2", *step.quoted}
    assert step.stage or "{" in step.answer + "".join(choice.when for choice in step.choices)


@every_step
def test_what_the_prose_claims_is_true(step):
    assert [claim for claim in step.claims if not holds(claim, step.facts)] == []


@every_step
def test_one_answer_is_right_and_each_slip_gets_its_own_reply(step):
    if step.stage:
        assert [say for say, response in step.options if response.right] == [step.solution]
        return
    if step.choices:
        [right] = [choice for choice in step.choices if step.respond(choice).right]
        assert not right.reply, "The author took this choice to be wrong."
        return
    assert step.respond(step.solution).right
    assert step.respond("987654") == (False, f"Not yet. {step.fill(step.hint)}")
    for slip in step.slips:
        response = step.respond(str(value_of(slip.say, step.facts)))
        assert response == (False, f"Not yet. {step.fill(slip.reply)}")


@every_step
def test_pictures_draw_and_hold_back_a_computed_score(step):
    before, after = (pictures.of_step(step, shown) for shown in (False, True))
    assert before and after
    if re.fullmatch(r"\d+\.\d{2,}", step.solution):
        assert not any(step.solution in html for html in before if isinstance(html, str))


@every_step
def test_build_can_carry_on_from_each_scene(step):
    for work in step.showing(False).work, step.showing(True).work:
        if work.recipe:
            again = link.load(dict(parse_qsl(link.dump(work), keep_blank_values=True)))
        else:
            again = saved.load(saved.dump(work))
        assert to_rules(again.tree) == to_rules(work.tree)
        assert asdict(again.setup) == asdict(work.setup)


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("gini 2", "144 105 39 0.395 0.336"),
        ("gini 5", "144 159 0.364"),
        ("heart 1", "303 0.360 0.364 0.381"),
        ("heart 2", "164 0.290 0.300"),
        ("heart 3", "49 0.321"),
        ("heart 4", "115 13 0.201 0.193"),
        ("numbers 1", "155 180 167.5 185 205 222.5"),
        ("numbers 2", "167.5 0.300"),
        ("numbers 3", "205 0.267"),
        ("choices 1", "3"),
        ("choices 3", "3"),
        ("blanks 1", "297 6 164 133"),
        ("blanks 3", "40.68 40.13 34.51"),
        ("blanks 4", "2 4"),
        ("depth 5", "1 11"),
        ("id3 1", "0.940"),
        ("id3 2", "0.2467 0.226"),
        ("id3 4", "0.971 0.571 0.020"),
        ("id3 5", "5 2"),
        ("c45 2", "1.577 0.156"),
        ("c45 3", "0.940 0.247"),
        ("c45 6", "7 5"),
    ],
)
def test_the_numbers_are_those_of_the_lectures(name, numbers):
    assert set(numbers.split()) <= set(re.findall(r"\d+(?:\.\d+)?", read(name)))


def test_digits_that_are_cut_off_count_as_right():
    assert STEPS["id3 2"].respond("0.246").right and STEPS["id3 3"].respond("0.151").right
    assert not STEPS["id3 2"].respond("0.226").right


def test_one_standard_error_hands_over_the_textbooks_tree_of_salaries():
    tree = STEPS["pruning 5"].facts.carried.tree
    assert [str(n.question) for n in tree.walk() if n.question] == ["Years ≤ 4.5", "Hits ≤ 117.5"]
    means = [leaf.prediction for leaf in tree.leaves()]
    assert means == pytest.approx([5.107, 5.998, 6.740], abs=5e-4)


def test_the_three_mistakes_are_corrected():
    gini, search, tie = (step.correction for step in STEPS.values() if step.correction)
    assert "no split raises" in gini and "binary search" in search and "coin flip" in tie


def test_nothing_that_a_student_reads_speaks_of_a_lecture():
    said = [json.dumps(page.plain(step)) + step.faq for step in STEPS.values()]
    said += [glossary.glossary_html(), *map(repr, EXAMPLES.values())]
    assert not re.findall(r".{30}(?:lectur|\bslip).{30}", " ".join(said), re.IGNORECASE)


@every_step
def test_a_page_can_look_up_every_response(step):
    plain = json.loads(json.dumps(page.plain(step), allow_nan=False))
    assert (plain["guess"] == "number") == bool(plain["marking"]) != bool(plain["options"])
    verdicts = plain["options"] or plain["marking"]["verdicts"]
    said = {v.get("html") or v["text"] for v in verdicts if v["right"]}
    assert said == {as_html(f"Correct: {step.solution}.")}
    assert "A common mistake" in plain["reveal"] or not step.correction


def test_a_verdict_is_not_taken_for_a_direction():
    left, right = (response.text for _, response in STEPS["reading 2"].options)
    assert left == "Correct: Left."
    assert right.startswith("You chose “Right”. ") and right.endswith(" Answer: Left.")


@pytest.mark.parametrize(
    ("name", "shown", "work"),
    [
        ("gini 5", "144 0.395 159 0.336", lambda m, a, n, b: (m * a + n * b) / (m + n)),
        ("blanks 3", "297 0.13697", lambda rows, gain: rows * gain),
        ("c45 3", "0.940 3.807", lambda gain, split: gain / split),
        ("pruning 1", "64 10 333", lambda leaf, branch, n: (leaf - branch) / n),
    ],
)
def test_the_numbers_shown_give_the_answer_shown(name, shown, work):
    step = STEPS[name]
    assert set(shown.split()) <= set(re.findall(r"\d+(?:\.\d+)?", step.fill(step.text)))
    decimals = len(step.solution.partition(".")[2])
    assert f"{work(*map(float, shown.split())):.{decimals}f}" == step.solution


def test_no_earlier_step_names_the_best_depth_or_an_unseen_score():
    *earlier, last = lessons()["depth"].steps
    for step in earlier:
        assert str(step.facts.settings.max_depth) != last.solution
        assert "{cv[" not in " ".join(texts(step))


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_no_step_shows_the_number_that_a_later_one_asks_for(lesson):
    seen = ""
    for step in lesson.steps:
        seen += page.words(step)
        asks_a_score = step.guess == "number" and re.fullmatch(r"\d+\.\d{2,}", step.solution)
        # The gain ratio of a column of names happens to be outlook's gain.
        assert not (asks_a_score and step.solution in seen) or step is STEPS["c45 3"]
        shown = [p for revealed in (False, True) for p in pictures.of_step(step, revealed)]
        seen += page.reveal(step) + "".join(p for p in shown if isinstance(p, str))


def test_the_index_answers_what_students_ask():
    topics = "another tree|same class|hand-computed|“yes”|thresholds|twice|XOR|improve"
    for topic in topics.split("|"):
        [place] = [place for question, place in questions().items() if topic in question]
        assert place.revealed


def test_what_is_said_of_scikit_learn_is_true():
    def fitted(name, seed=0):
        tree = STEPS[name].facts.tree
        frame = tree.data.frame
        model = DecisionTreeClassifier(random_state=seed)
        return model.fit(frame[tree.features], frame[tree.data.target])

    assert {fitted("cart 4", seed).tree_.feature[0] for seed in range(10)} == {0, 1}
    assert fitted("weaknesses 3").get_n_leaves() == 4
    tied = [DecisionTreeClassifier(random_state=s).fit([[0], [0]], ["b", "a"]) for s in range(9)]
    assert {model.predict([[0]])[0] for model in tied} == {"a"}


def test_pruning_first_removes_the_split_that_the_lecture_left_out():
    tree = STEPS["heart 6"].facts.before.tree
    assert Node(tree, tree.pruning_path().node[1]).path == "LR"


def test_a_false_claim_is_caught():
    facts = STEPS["heart 4"].facts
    assert holds("0.19 < {split.weighted} < {node.impurity}", facts)
    assert not holds("0.19 < {split.weighted} = 0.29", facts)
    with pytest.raises(ValueError, match="compares nothing"):
        holds("{split.weighted}<1", facts)


def test_a_guess_may_be_typed_in_many_ways():
    step = STEPS["numbers 2"]
    assert all(step.respond(text).right for text in ("0.3", "0,30", "30%", "3/10"))
    with pytest.raises(TreestepError, match="Type one number"):
        step.respond("dunno")


def test_a_slip_next_to_the_answer_is_not_taken_for_it():
    step = STEPS["gini 5"]  # weighted 0.3641, plain average 0.3656
    assert all(step.respond(text).right for text in ("0.36", "0.364"))
    assert all("plain average" in step.respond(text).text for text in ("0.365", "0.3655", "0.366"))


@every_step
def test_no_title_gives_its_answer_away(step):
    telling = set(re.findall(r"\w{3,}", step.solution.lower())) - {"the", "for", "split"}
    assert not telling & set(step.title.lower().split())


def test_the_marked_point_is_the_one_removed():
    before, after = (STEPS["weaknesses 5"].showing(shown) for shown in (False, True))
    [gone] = set(before.tree.data.rows) - set(after.change.after.data.rows)
    for facts in before, after:
        [mark] = pictures.pictures(facts)[0].figure.layout.annotations
        assert [mark.x, mark.y] == facts.tree.data.frame[["x1", "x2"]].iloc[gone].tolist()


def test_forward_reveals_then_moves_on_and_back_retraces_it():
    way = [Place.named()]
    while ahead := way[-1].forward():
        assert ahead.back() == way[-1]
        way.append(ahead)
    assert [place.step for place in way[::2]] == list(STEPS.values())
    assert [place.revealed for place in way] == [False, True] * len(STEPS)
    assert way[0].back() is None


@pytest.mark.parametrize("number", [None, "", "0", "-1", "99", "2.0", "²", "9" * 5000])
def test_a_bad_address_falls_back(number):
    assert Place.named("heart", number) == Place("heart", 1)
    assert Place.named("<nothing>", number) == Place("reading", 1)


def test_the_manuals_example_is_a_whole_lesson(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
    assert all(f". {lesson.title} | `{key}` |" in manual for key, lesson in lessons().items())
    path = tmp_path / "12-tennis.toml"
    path.write_text(re.search(r"```toml(.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    lesson = read_lesson(path)
    [step] = lesson.steps
    assert lesson.key == "tennis" and "14 days" in step.fill(step.text)
    test_every_placeholder_is_filled_and_every_term_defined(step)
    test_what_the_prose_claims_is_true(step)
    test_one_answer_is_right_and_each_slip_gets_its_own_reply(step)
    assert step.respond("90/196").right
    assert "outlook = overcast" in pictures.pictures(step.facts)[1]


def test_terms_are_defined_in_any_form_and_text_is_escaped():
    assert glossary.define("Leaves") == glossary.define("leaf")
    assert glossary.define("leaf") in glossary.glossary_html()
    assert as_html("a <b> `x`") == "<p>a &lt;b&gt; <code>x</code></p>"
