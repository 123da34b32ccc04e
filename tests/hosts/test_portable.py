"""Printed code gives numba's numbers in every language, and keeps what its author wrote."""

import importlib
import subprocess
import sys

import pytest

from fernc.cpu.portable import compiled, new_record
from fernc.hosts.printer import JAVA, JAVASCRIPT, C, printed
from fernc.portable import description, detection
from tests.hosts import portable_sample

SEEDS = range(20)
# The language, a file, the text round the printed code, and the commands that run it.
PROGRAMS = {
    "JavaScript": (
        JAVASCRIPT,
        "main.mjs",
        """CODE
        for (let seed = 0; seed < 20; seed++) {
            const tally = new Tally();
            fillTally(tally, seed);
            console.log(tally.answers.join(" "));
        }""",
        ["node main.mjs"],
    ),
    "Java": (
        JAVA,
        "Main.java",
        """class Main { CODE
            public static void main(String[] arguments) {
                for (int seed = 0; seed < 20; seed++) {
                    Tally tally = new Tally();
                    fillTally(tally, seed);
                    for (double answer : tally.answers) System.out.println(answer);
                }
            }
        }""",
        ["java Main.java"],
    ),
    "C": (
        C,
        "main.c",
        """#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n#include <stdio.h>
        #define min_int(a, b) ((a) < (b) ? (a) : (b))
        #define max_int(a, b) ((a) > (b) ? (a) : (b))
        CODE
        int main(void) {
            for (int seed = 0; seed < 20; seed++) {
                Tally tally = {0};
                fill_tally(&tally, seed);
                for (int i = 0; i < 4; i++) printf("%.17g ", tally.answers[i]);
            }
        }""",
        ["gcc -std=c99 -Wall -Wextra -Wshadow -Werror -pedantic main.c -lm", "./a.out"],
    ),
}
PREAMBLE = "from fernc.portable.detection.search import Search\n"


@pytest.fixture(scope="module")
def wanted():
    fill, answers = compiled(portable_sample.fill_tally), []
    for seed in SEEDS:
        tally = new_record(portable_sample.Tally)
        fill(tally, seed)
        answers += tally["answers"].tolist()
    assert len(set(answers)) > 2 * len(SEEDS)
    return answers


@pytest.fixture
def module_of(tmp_path, monkeypatch):
    def imported(text):
        (tmp_path / f"{tmp_path.name}.py").write_text(text)
        monkeypatch.syspath_prepend(tmp_path)
        return importlib.import_module(tmp_path.name)

    yield imported
    sys.modules.pop(tmp_path.name, None)


@pytest.mark.parametrize("name", PROGRAMS)
def test_printed_code_gives_numba_s_numbers_exactly(name, wanted, tmp_path):
    language, file, program, commands = PROGRAMS[name]
    (tmp_path / file).write_text(program.replace("CODE", printed(portable_sample, language)))
    outputs = [subprocess.check_output(each.split(), cwd=tmp_path) for each in commands]
    assert list(map(float, outputs[-1].split())) == wanted


def test_comments_stay_in_place_and_name_what_the_language_names():
    code = printed(portable_sample, JAVASCRIPT)
    for lines in (
        "// Uses each thing that the portable subset has.\n",
        "// How many cells there are.\nconst CELLS = 3;",
        "// It holds a `runningSum`.\nexport class Cell {\n    // Of what fell in it.\n",
        "}\n\n    // The cell with the most is found by reference.\n    let most =",
        "    // which changes it where it lies\n    most.runningSum = 0.5;",
    ):
        assert lines in code


def test_what_c_never_writes_is_const():
    code = printed(portable_sample, C)
    assert "add(Cell *cell, int number, const Camera *camera)" in code
    assert "worth(const Cell *cell)" in code


@pytest.mark.parametrize("module", [detection, description])
@pytest.mark.parametrize("language", [JAVASCRIPT, JAVA])
def test_no_function_allocates(module, language):
    parts = printed(module, language).split("\n\n")
    allocating = [part for part in parts if " = new " in part or "Array.from" in part]
    assert all(" class " in part for part in allocating)
    assert bool(allocating) == (module is detection)


@pytest.mark.parametrize(
    "statement",
    [
        "search.best = search.trial",
        "search.cells[0] = search.cells[1] / 2",
        "search.best[0] = search.best[1] ** 2",
        "search.best[0] = round(search.best[1])",
        "other = Search()",
        "while True: return",
        "for i in range(3): i += 1",
        "for i in range(search.cells[0]): search.cells[0] = i",
    ],
)
def test_what_languages_would_differ_on_is_refused_with_its_place(module_of, statement):
    module = module_of(f"{PREAMBLE}def run(search: Search) -> None:\n    {statement}\n")
    with pytest.raises(NotImplementedError, match=r"line 3: .* is not portable"):
        printed(module, C)


def test_a_name_has_one_meaning_in_all_the_modules_of_a_file(module_of):
    with pytest.raises(NotImplementedError, match="`_TOLERANCE` already has a meaning"):
        printed(module_of(f"{PREAMBLE}_TOLERANCE = 1.0\n"), JAVA)


def test_printing_does_not_wait_for_numba():
    script = (
        "import sys; from fernc.hosts import printer; from fernc.portable import description, "
        "detection; [printer.printed(each, printer.C) for each in (description, detection)]; "
        "print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
