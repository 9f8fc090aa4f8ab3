"""A warm `tieout board` beside `git status` on the same tree of 20,000 files, with 100,000 results.

    bench/board.py [--bin TIEOUT] [--files N] [--rounds N] [--keep FOLDER]

Each file has five results, in ten reports. There are 200 requirements, each linked to five tests. The board is timed
with every result current, after one edit, and after one edit where each requirement tracks a folder of its own.
Last, every result is linked, 500 to a requirement.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Contender, Project, Target, build, compare, judge, print_table

FOLDERS, REPORTS, CASES = 200, 10, 5
GIT = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
SETTLING_SECONDS = 2.5  # tieout, like git, reads a file again while it is younger than this


def link(root: Path, family: str) -> None:
    """Link each requirement to a family of tests, in which {n} is its number."""
    links = (f'[[link]]\nrequirement = "R{n}"\ntest = "{family.format(n=n)}"\n' for n in range(FOLDERS))
    (root / "syw.links.toml").write_text("".join(links))


def write_tree(root: Path, files: int) -> None:
    for folder in range(FOLDERS):
        (root / f"src/p{folder}").mkdir(parents=True)
    for n in range(files):
        name = f"test_m{n}.py" if n < FOLDERS else f"m{n}.py"
        (root / f"src/p{n % FOLDERS}" / name).write_text(f"def f{n}(x):\n    return x + {n}\n" * 40)
    (root / "criteria.md").write_text("".join(f"- [R{n}] Part {n} works\n" for n in range(FOLDERS)))
    link(root, "src.p{n}.test_m{n}::test_case[*]")
    (root / ".gitignore").write_text("/reports\n/syw.toml\n")
    (root / "reports").mkdir()
    for part in range(REPORTS):
        cases = (
            f'<testcase classname="src.p{n % FOLDERS}.test_m{n}" name="test_case[{case}]" time="0.001"/>\n'
            for n in range(part, files, REPORTS)
            for case in range(CASES)
        )
        (root / f"reports/{part}.xml").write_text(f"<testsuite>\n{''.join(cases)}</testsuite>\n")
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run([*GIT, *command], cwd=root, check=True)


def measure(project: Project, title: str, stale: int, rounds: int) -> Target:
    """Warm both up, check what the board says, and time them."""
    time.sleep(SETTLING_SECONDS)
    git = Contender("git status", ["git", "-C", project.folder, "status"])
    subprocess.run(git.command, capture_output=True, check=True)
    summary = project.run("board")["summary"]
    if (summary["passing"], summary["stale"]) != (FOLDERS, stale):
        sys.exit(f"{title}: the board says {summary}")
    results = compare([git, Contender("tieout board", [project.binary, "-C", project.folder, "board"])], rounds)
    print(f"\n{title}")
    print_table(results, git.name)
    ours, theirs = results["tieout board"], results[git.name]
    ratio = ours.seconds / theirs.seconds
    times = f"{ours.seconds * 1000:.0f} ms against {theirs.seconds * 1000:.0f} ms"
    measured = f"{ratio:.1f} times: {times}; {ours.cpu_seconds / theirs.cpu_seconds:.1f} times its CPU"
    return Target(f"{title}: at most 3 times git status", measured, ratio <= 3)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bin", type=Path, help="the binary; built if not given")
    parser.add_argument("--files", type=int, default=20_000, help=f"at least {2 * FOLDERS}")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--keep", type=Path, help="make the tree in this new folder, and leave it there")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = Project((args.bin or build(Path(scratch))).resolve(), (args.keep or Path(scratch)).resolve() / "tree")
        os.environ["TIEOUT_HOME"] = f"{project.folder}-home"
        write_tree(project.folder, args.files)
        settings, edited = project.folder / "syw.toml", project.folder / f"src/p0/m{FOLDERS}.py"
        settings.write_text('tracked = ["src/**/*.py"]\n')
        print(f"{args.files} files, {project.run('board', 'import', 'reports')['tests']} results")
        targets = [measure(project, "all current", 0, args.rounds)]

        edited.write_text("edited = 1\n")
        targets.append(measure(project, "one file edited", FOLDERS, args.rounds))

        scopes = (f'[requirements.R{n}]\ntracked = ["src/p{n}/**"]\n' for n in range(FOLDERS))
        settings.write_text(settings.read_text() + "".join(scopes))
        for report in (project.folder / "reports").iterdir():
            report.touch()
        project.run("board", "import", "reports")
        edited.write_text("edited = 2\n")
        targets.append(measure(project, "a folder for each requirement", 1, args.rounds))

        settings.write_text('tracked = ["src/**/*.py"]\n')
        edited.write_text("edited = 1\n")  # as it was at the last import
        link(project.folder, "src.p{n}.*")
        targets.append(measure(project, "every result linked", 0, args.rounds))
    print()
    return judge(targets)


if __name__ == "__main__":
    sys.exit(main())
