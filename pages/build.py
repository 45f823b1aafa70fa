import streamlit as st

from pages.shared.router import route


def show() -> None:
    st.text("build")


if __name__ == "__main__":
    route()
