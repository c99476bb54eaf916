import numpy as np
import pytest

from core.datasets import class_data, class_posteriors, curve_data, folded_data, gradient_check_case, sine


@pytest.mark.parametrize(
    "draw",
    [
        lambda seed, N: curve_data(sine, seed, N, 0.3, gap=0.2),
        lambda seed, N: folded_data(seed, N, 0.1),
        lambda seed, N: class_data(seed, N, 0.6),
        lambda seed, N: gradient_check_case(seed, N, 17)[:2],
    ],
)
def test_more_points_keep_the_earlier_ones_and_seeds_differ(draw):
    for few, many in zip(draw(4, 10), draw(4, 25), strict=True):
        np.testing.assert_array_equal(few, many[:10])
    assert not np.array_equal(draw(4, 10)[0], draw(5, 10)[0])


def test_the_gap_is_empty_and_the_noise_as_asked():
    X, T = curve_data(sine, 0, 20_000, 0.2, gap=0.3)
    assert not np.any(np.abs(X - 0.5) < 0.15) and X.min() >= 0 and X.max() <= 1
    assert np.std(T - sine(X)) == pytest.approx(0.2, rel=0.02)


def test_true_class_probabilities_are_calibrated():
    X, labels = class_data(0, 40_000, 0.7)
    p = class_posteriors(X, 0.7)[:, 1]
    for low in (0.0, 0.25, 0.5, 0.75):
        chosen = (p >= low) & (p < low + 0.25)
        assert labels[chosen].mean() == pytest.approx(p[chosen].mean(), abs=0.02)
