import streamlit as st

from pages.shared.router import route


def show() -> None:
    st.text("data")


if __name__ == "__main__":
    route()
