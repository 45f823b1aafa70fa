"""The usual way to show a tree in Streamlit: refit scikit-learn and redraw on every click."""

import os

import matplotlib.pyplot as plt
import pandas as pd
import streamlit as st
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.tree import DecisionTreeClassifier, export_graphviz

frame = st.cache_data(pd.read_csv)(os.environ["TABLE"])
X, y = frame.drop(columns="y"), frame.y
st.session_state.setdefault("depth", 1)


def deeper() -> None:
    st.session_state.depth = st.session_state.depth % 4 + 1


st.button("Grow one level", on_click=deeper)
depth = st.slider("max_depth", 1, 11, key="depth")
left, right = st.columns(2)
tree = DecisionTreeClassifier(max_depth=depth).fit(X, y)
left.graphviz_chart(export_graphviz(tree, feature_names=X.columns, filled=True))
two = X.iloc[:, :2]
figure, axes = plt.subplots()
plane = DecisionTreeClassifier(max_depth=depth).fit(two, y)
DecisionBoundaryDisplay.from_estimator(plane, two, response_method="predict", alpha=0.3, ax=axes)
axes.scatter(*two.to_numpy().T, c=y, s=8)
axes.set_title(f"max_depth = {depth}")  # so that every click changes the picture
right.pyplot(figure)
plt.close(figure)
