"""The words of a step as HTML, for the app and for any page that only looks them up."""

from html import escape
from pathlib import Path
from typing import Any

from treestep.teach.lessons.lesson import Step
from treestep.teach.lessons.prose import as_html

STYLE = Path(__file__).with_name("lesson.css")


def words(step: Step) -> str:
    text, ask = (as_html(step.fill(part)) for part in (step.text, step.ask))
    return f'<h2>{escape(step.title)}</h2>{text}<div class="ts-ask">{ask}</div>'


def reveal(step: Step) -> str:
    html = as_html(step.fill(step.reveal))
    if step.correction:
        html += f"<aside><b>A common mistake</b>{as_html(step.fill(step.correction))}</aside>"
    return html


def plain(step: Step) -> dict[str, Any]:
    """All that the step can say, whatever the guess."""
    marking = step.marking.plain() if step.guess == "number" else None
    for verdict in marking["verdicts"] if marking else []:
        verdict["text"] = as_html(verdict["text"])
    return {
        "title": step.title,
        "words": words(step),
        "guess": step.guess,
        "options": [
            {"say": say, "right": response.right, "html": as_html(response.text)}
            for say, response in step.options
        ],
        "marking": marking,
        "answer": as_html(step.respond(None).text),
        "reveal": reveal(step),
    }
