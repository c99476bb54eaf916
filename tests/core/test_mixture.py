import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import argrelmax
from scipy.stats import multivariate_normal

from core.mixture import MixtureOutput


def random_mixture(seed, K, L):
    a = np.random.default_rng(seed).standard_normal((1, (L + 2) * K))
    a[:, K : 2 * K] = 0.3 * a[:, K : 2 * K] - 1
    return MixtureOutput(K).predict(a)


@given(st.integers(0, 999), st.integers(1, 4), st.integers(1, 3))
def test_density_matches_scipy(seed, K, L):
    mixture, t = random_mixture(seed, K, L), np.full((1, L), 0.3)
    parts = zip(mixture.pi[0], mixture.mu[0], mixture.sigma[0], strict=True)
    terms = [pi * multivariate_normal(mu, sigma**2).pdf(t) for pi, mu, sigma in parts]
    assert mixture.component_densities(t)[0] == pytest.approx(terms)
    assert np.exp(mixture.log_density(t)[0]) == pytest.approx(sum(terms))


def test_moments_match_samples_in_two_dimensions():
    mixture, rng = random_mixture(3, 3, 2), np.random.default_rng(0)
    k = rng.choice(3, 400_000, p=mixture.pi[0])
    t = mixture.mu[0, k] + mixture.sigma[0, k, None] * rng.standard_normal((len(k), 2))
    assert mixture.mean()[0] == pytest.approx(t.mean(axis=0), abs=5e-3)
    assert mixture.variance()[0] == pytest.approx(t.var(axis=0).sum(), rel=1e-2)
    assert list(mixture.most_probable_mean()[0]) == list(mixture.mu[0, np.bincount(k).argmax()])


@given(st.integers(0, 999), st.integers(1, 5))
def test_modes_are_the_maxima_on_a_fine_grid(seed, K):
    mixture, t = random_mixture(seed, K, 1), np.linspace(-5, 5, 20_001)
    modes = mixture.modes().ravel()
    peaks = t[argrelmax(mixture.log_density(t[:, None, None])[:, 0])]
    assert np.sort(modes[np.isfinite(modes)]) == pytest.approx(peaks, abs=2e-3)


def test_far_targets_and_collapsed_widths_stay_finite():
    a = np.array([[900.0, -900.0, -800.0, 300.0, 0.0, 1.0]])
    error, delta = MixtureOutput(2).error_and_delta(a, np.array([[50.0]]))
    assert np.isfinite(error) and np.isfinite(delta).all()
    assert MixtureOutput(2).predict(a).sigma.min() == pytest.approx(1e-3)
