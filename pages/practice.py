"""Practice: questions that diagnose wrong answers, and homework made from them."""

import streamlit as st

from pages.shared import practice_homework, practice_questions
from pages.shared.router import route
from treestep.teach.practice.givens import STYLE


def show() -> None:
    st.html(f"<style>{STYLE}</style>")
    practise, homework = st.tabs(["Practise", "Set homework"], key="practice", on_change="rerun")
    if homework.open:
        with homework:
            practice_homework.show()
    else:
        with practise:
            practice_questions.show()


if __name__ == "__main__":
    route()
