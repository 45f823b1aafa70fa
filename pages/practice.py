"""Practice: questions that diagnose wrong answers, and homework made from them."""

import streamlit as st

from pages.parts.practice import homework, questions
from pages.parts.practice.own import own
from pages.shared import widgets
from pages.shared.router import route
from treestep.teach.practice.form import STYLE


def show() -> None:
    st.html(f"<style>{STYLE}</style>")
    practise, setting = widgets.tabs(["Practise", "Set homework"], own())
    if setting.open:
        with setting:
            homework.show()
    else:
        with practise:
            questions.show()


if __name__ == "__main__":
    route()
