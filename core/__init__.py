"""The mathematics of chapter 5, in NumPy. Equation numbers are Bishop's.

Throughout: N patterns, D inputs, M hidden units, K outputs and W weights.
Inputs `X` are (N, D), targets `T` are (N, K), and `w` is one flat vector (W,).
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
