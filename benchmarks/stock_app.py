"""The yardstick: an ordinary Panel app with three line plots and a few widgets. It computes nothing."""

from typing import Any

import numpy as np
import panel as pn
from bokeh.plotting import figure

x = np.linspace(0, 1, 200)
plots = [figure(width=400, height=280) for _ in range(3)]
lines = [plot.line(x, np.sin((index + 1) * x)) for index, plot in enumerate(plots)]
sliders = [pn.widgets.FloatSlider(start=0, end=10, step=0.1, value=1, name=f"Slider {index}") for index in range(7)]
text = pn.pane.Markdown("A **stock** Panel app.")


def update(event: Any) -> None:
    for index, line in enumerate(lines):
        line.data_source.data = {"x": x, "y": np.sin((index + event.new) * x)}


for slider in sliders:
    slider.param.watch(update, "value")
widgets = pn.Column(*sliders, pn.widgets.Select(options=["a", "b"]), pn.widgets.Button(name="Go"), text)
pn.Row(widgets, pn.Column(plots[0], plots[1]), plots[2]).servable()
