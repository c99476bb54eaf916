"""Every preset's notebook, run in one real kernel and compared with the page."""

import json
import math
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

from prml5.cli.arguments import main
from prml5.data.dataset import Dataset
from prml5.exercises import EXERCISES
from prml5.export.notebook import frame, notebook
from prml5.export.notebook.cells import markdown
from prml5.state.exercises import exercises_in
from prml5.state.lectures import with_lecture
from prml5.state.links import read_link, read_preset_link
from prml5.state.state import State
from tests.support import LIBRARY, every_preset

FILES = Path(__file__).parent / "demos" / "files"
PATIENCE = 600
VARIANTS = [
    "demo=regression&optimiser=online&steps=20&skip=1&activation=relu&step=7#add=0.5,1&cut=2&w=3:0.5",
    "demo=regression&preset=shapes&shape=sine&target=exp(x)&optimiser=momentum&steps=30",
    "demo=regression&preset=staircase&function=sine&target=2&step=4",
    "demo=regression&preset=gradient-check&weight=99",
    "demo=bayes&preset=band&hessian=exact&target=abs(2x-1)",
    "demo=bayes&preset=collapse&hold_beta=1&step=2",
    "demo=bayes&preset=hmc&free=output&leapfrog=5&step=20",
    "demo=training&preset=backprop&step=30&layers=2&error=squares",
    "demo=training&preset=output-errors&problem=three#add=0,0,2",
    "demo=training&preset=output-errors&problem=curve",
    "demo=training&preset=output-errors&problem=mislabelled",
    "demo=training&preset=optimisers&copies=3&step=30",
    "demo=training&preset=linear-units&step=5",
    "demo=training&preset=landscape&step=30&bump=0&probe1=-2",
    "demo=training&preset=pruning&step=7&rule=size&correct=0",
    "demo=mdn&preset=responsibilities&step=15&component=1&components=2#add=0.55,0.34&cut=2",
    "demo=training&preset=sandbox&problem=surface&penalty=l1&doubt=1&optimiser=online&steps=5&product=1#add=0,0,1",
    "demo=training&preset=sandbox&problem=drawing&classes=3&layers=3&doubt=1&optimiser=lm&steps=9#add=0,0,2",
    "demo=regularisation&preset=invariance&transformation=noise&step=6",
]


class Kernel:
    def __init__(self, client):
        self.client = client

    def run(self, code):
        """The data of each output."""
        outputs = []
        reply = self.client.execute_interactive(code, timeout=PATIENCE, output_hook=outputs.append)["content"]
        assert reply["status"] == "ok", f"{reply['ename']}: {reply['evalue']}\n{code[:2000]}"
        return [message["content"]["data"] for message in outputs if message["msg_type"].endswith(("_data", "result"))]

    def value(self, expression):
        (output,) = self.run(f"import IPython\nIPython.display.JSON([{expression}])")
        return output["application/json"][0]

    def run_all(self, text):
        book = nbformat.reads(text, as_version=4)
        nbformat.validate(book)
        self.run("%reset -f\n__import__('gc').freeze()")  # or each reset would search all the libraries for garbage
        return [output for cell in book.cells if cell.cell_type == "code" for output in self.run(cell.source)]


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    home = tmp_path_factory.mktemp("kernel")
    manager, client = start_new_kernel(PATIENCE, cwd=home, env=os.environ | {"IPYTHONDIR": str(home)})
    yield Kernel(client)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def saved(state):
    run = state.run()
    scene = run.result(state.step)
    return notebook(state, run), scene.numbers()


def check(kernel, text, page):
    outputs = kernel.run_all(text)
    found = kernel.value("{name: float(value) for name, value in readouts.items()}")
    shared = [name for name in found if math.isfinite(page.get(name, math.nan))]
    assert len(shared) >= 2
    assert {name: found[name] for name in shared} == pytest.approx({n: page[n] for n in shared}, rel=1e-3, abs=1e-6)
    assert any("image/png" in output for output in outputs)
    assert "application/vnd.holoviews_exec.v0+json" in outputs[-1]


@every_preset
def test_it_repeats_the_page(kernel, preset):
    text, page = saved(State.of(preset))
    check(kernel, text, page)
    assert len(text) < 25_000 and not re.search(r"(\d\.\d+, ){20}", text)
    assert read_link(kernel.value("demo.link"), LIBRARY).state.preset.key == preset.key
    for name in exercises_in(preset):
        assert not kernel.value(f"check({name!r}, {name}).correct")
        kernel.run(EXERCISES[name].solution)
        assert kernel.value(f"check({name!r}, {name}).correct")


@pytest.mark.parametrize("link", VARIANTS)
def test_it_follows_settings_steps_and_edits(kernel, link):
    check(kernel, *saved(read_preset_link(link, LIBRARY).state))


def test_a_changed_setting_gives_what_the_page_would(kernel):
    text, _ = saved(read_preset_link("demo=bayes&preset=band", LIBRARY).state)
    _, page = saved(read_preset_link("demo=bayes&preset=band&seed=4&hidden=3", LIBRARY).state)
    check(kernel, text.replace("seed=0,", "seed=4,").replace("hidden=8,", "hidden=3,"), page)


@pytest.mark.parametrize(
    ("link", "file"),
    [
        ("demo=bayes&preset=band", "wiggly"),
        ("demo=bayes&preset=evidence", "skewed-line"),
        ("demo=bayes&preset=relevance", "precise"),
        ("demo=bayes&preset=model-comparison&cycles=3", "few-rows"),
        ("demo=bayes&preset=hmc&free=output&trajectories=40&leapfrog=2", "few-rows"),
    ],
)
def test_it_finds_the_network_that_the_evidence_chose_for_own_data(kernel, link, file):
    rows = np.loadtxt(FILES / f"{file}.csv", delimiter=",", skiprows=1)
    state = read_link(link, LIBRARY, Dataset(rows[:, :1], rows[:, 1:], ("x",), "y")).state
    run = state.run()
    page = run.result().numbers()
    check(kernel, notebook(state, run), page)
    fitted = run.fitted(run.last_step)
    expected = fitted.recipe.network.forward(fitted.w, fitted.problem.train.X)
    assert np.array(kernel.value("network.forward(w, X).tolist()")) == pytest.approx(expected, abs=0.01)


def test_the_command_takes_own_data(kernel, tmp_path, capsys):
    link = "demo=mdn&preset=mixture&steps=20"
    data = ["--data", str(FILES / "skewed-line.csv"), "--decimal", "point"]
    assert main(["notebook", link, "-o", str(tmp_path / "mine.ipynb"), *data]) == 0
    assert main(["eval", link, *data]) == 0
    page = json.loads(capsys.readouterr().out.splitlines()[-1])["readouts"]
    check(kernel, (tmp_path / "mine.ipynb").read_text(), page)


def test_the_command_writes_only_notebooks(tmp_path, capsys):
    assert main(["notebook", "demo=bayes", "-o", str(tmp_path / "data.csv")]) == 2
    assert ".ipynb" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_users_names_stay_text(kernel):
    state = read_preset_link("demo=bayes&preset=multiclass&cycles=1", LIBRARY).state
    run = state.run()
    run.result()
    train = run.fitted(0).problem.train
    names = ("'''\"\"\"\n1/0 #", "<img src=x> [a](b) $\\frac$")
    data = Dataset(3 * train.X + 10, train.T, names, "**t**", ("$a", "b$", "{c}"), 0)
    text, page = saved(replace(state, data=data))
    check(kernel, text, page)
    assert kernel.value("ax.get_xlabel()") == names[0]
    words = "".join(cell["source"] for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown")
    assert "img src" in words and not any(markup in words for markup in ("<img", "[a]", "$\\frac$"))
    assert markdown(r"$w_{10}$ \$") == "<i>w</i><sub>10</sub> <span>&#36;</span>"


def test_a_lectures_notebook_needs_no_lecture_file(kernel, tmp_path):
    lecture = '[[preset]]\nbase = "bayes/band"\nfragment = "add=0.5,1"\n[preset.settings]\ngap = 0.0\nalpha = 0.3\n'
    (tmp_path / "week.toml").write_text(lecture)
    text, page = saved(read_preset_link("demo=lecture", with_lecture(LIBRARY, tmp_path / "week.toml")).state)
    check(kernel, text, page)
    assert kernel.value("demo.readouts") == pytest.approx(page)


def test_the_install_cell_takes_a_path_and_never_a_name(tmp_path):
    """In a new environment, with an empty stand-in for the project's wheel."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    python = next(path for folder in ("bin", "Scripts") for path in (tmp_path / "env" / folder).glob("python*"))
    (tmp_path / "prml5").mkdir()  # a clone beside the notebook is not an installation
    with zipfile.ZipFile(wheel := tmp_path / "prml5-1-py3-none-any.whl", "w") as archive:
        archive.writestr("prml5/__init__.py", "print('installed')")
        archive.writestr("prml5-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: prml5\nVersion: 1\n")
        archive.writestr("prml5-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("prml5-1.dist-info/RECORD", "")

    def cell(source):
        code = frame.INSTALL.code.replace('SOURCE = ""', f"SOURCE = {source!r}") + "\nimport prml5"
        env = os.environ | {"PYTHONPATH": "", "PIP_NO_INDEX": "1"}
        return subprocess.run([python, "-c", code], cwd=tmp_path, env=env, capture_output=True, text=True)

    assert "set SOURCE" in cell("").stderr
    assert "FileNotFoundError" in cell("some-package").stderr
    assert "installed" in cell(str(wheel)).stdout
    assert "installed" in cell("").stdout
