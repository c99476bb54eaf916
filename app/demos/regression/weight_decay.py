"""A large network tamed by the regulariser (5.112)."""

from app.data.dataset import CURVE
from app.demos import controls
from app.demos.bench import Bench
from app.demos.regression.sweep import sweep_run
from app.demos.run import Run
from app.demos.sine import sine_problem
from app.demos.training import Recipe
from app.scene import Axis

NEEDS = CURVE
DECAYS = (1e-6, 1e-5, 1e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 1.0, 10.0)


class Settings(controls.Trained):
    decay = controls.weight_decay(0.003)
    hidden = controls.hidden_units(12)
    points = controls.point_count(15)
    noise = controls.noise_level(0.3)


def run(s: Settings, bench: Bench) -> Run:
    problem = bench.problem(sine_problem(s.seed, s.points, s.noise, reach=1.9), s.seed)

    def recipe(decay: float) -> Recipe:
        return Recipe.of(s, problem, alpha=decay, steepness=max(2.0, 0.8 * s.hidden), tolerance=1e-3)

    recipes = {decay: recipe(decay) for decay in DECAYS}
    axis = Axis("$λ$", 5e-7, 20, log=True)
    return sweep_run(bench, problem, recipe(s.decay), "decay", s.decay, recipes, axis, (1e-6, 1e-2, 1.0))
