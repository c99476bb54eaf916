"""The parts of a mixture density network (Fig. 5.21)."""

from app.data.dataset import CURVE
from app.demos import plots
from app.demos.bench import Bench
from app.demos.mdn import toy
from app.demos.mdn.density import MixtureSettings, Pictures, mixture_recipe
from app.demos.run import Run
from app.demos.training import Fitted, train
from app.scene import Scene

NEEDS = CURVE
Settings = MixtureSettings


def run(s: Settings, bench: Bench) -> Run:
    problem = bench.problem(toy.toy_problem(s, inverse=True), s.seed)
    recipe = mixture_recipe(s, problem, s.components)
    fit = bench.trace(train, problem.train, recipe)

    def draw(step: int) -> Scene:
        pictures = Pictures(s, problem, recipe, fit.items[step].w)
        main = toy.sliced_plot("The conditional density", s, problem, [pictures.density()])
        return Scene(
            [main, pictures.mixing(), pictures.means(), pictures.widths(), pictures.slice()],
            [*pictures.readouts(), plots.step_readout(step)],
            notes=problem.notes,
        )

    return Run(draw, fit, fitted=lambda step: Fitted(problem, recipe, fit.items[step].w, step))
