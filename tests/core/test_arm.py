import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import arm


def test_a_right_angle_at_the_elbow():
    L1, L2 = arm.LINKS
    np.testing.assert_allclose(arm.joints(np.radians([90.0, -90.0])), [[0, 0], [0, L1], [L2, L1]], atol=1e-15)


@given(st.floats(0.11, 1.09), st.floats(-3, 3))
def test_both_solutions_reach_the_target_and_their_mean_is_a_straight_arm(reach, bearing):
    target = reach * np.array([np.cos(bearing), np.sin(bearing)])
    poses = arm.solutions(target)
    assert arm.miss(poses, target).max() < 1e-12
    assert arm.miss(poses.mean(axis=0), target) == pytest.approx(arm.LINKS.sum() - reach)


def test_the_first_solution_has_its_elbow_up():
    up, down = arm.joints(arm.solutions(np.array([0.8, 0.0])))[:, 1, 1]
    assert up > 0 > down


def test_no_solution_out_of_reach():
    assert np.isnan(arm.solutions(np.array([[1.2, 0.0], [0.0, 0.0]]))).all()


def test_data_hold_both_elbows_and_keep_earlier_points():
    X, T = arm.arm_data(3, 40, 0.0)
    assert arm.miss(T, X).max() < 1e-12 and (T[:, 1] > 0).sum() == 20
    np.testing.assert_array_equal(arm.arm_data(3, 10, 0.1)[1], arm.arm_data(3, 40, 0.1)[1][:10])
