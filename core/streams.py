"""One seed, split into independent random streams by purpose."""

import numpy as np


def stream(seed: int, purpose: str) -> np.random.Generator:
    """The same numbers for the same seed and purpose, whatever else has been drawn."""
    return np.random.default_rng([seed, *purpose.encode()])
