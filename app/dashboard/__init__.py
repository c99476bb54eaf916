"""The interactive page: its state, its HTML and its Bokeh plots, hosted by Panel or by a web worker."""
