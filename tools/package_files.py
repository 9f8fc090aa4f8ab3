"""Writes what a release holds beside the program: shell completions and the licences of all that is built into it.

    python tools/package_files.py FOLDER

GoReleaser runs this. It needs Go, the packages of tools/requirements.txt, and `npm install` in ui/.
"""

import importlib.metadata
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPLETIONS = {"bash": "tieout.bash", "zsh": "_tieout", "fish": "tieout.fish", "powershell": "tieout.ps1"}
LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice|patents", re.IGNORECASE)

Component = tuple[str, list[Path]]


def go(*arguments: str, **environment: str) -> str:
    variables = {**os.environ, "CGO_ENABLED": "0", **environment}
    return subprocess.check_output(["go", *arguments], cwd=ROOT, env=variables, text=True)


def licences_in(folder: Path) -> list[Path]:
    return sorted(f for f in folder.iterdir() if f.is_file() and LICENCE_NAME.match(f.name) and f.suffix != ".go")


def go_modules() -> Iterator[Component]:
    yield f"Go {go('env', 'GOVERSION').strip()}", licences_in(Path(go("env", "GOROOT").strip()))
    row = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
    lists = [go("list", "-deps", "-f", row, "./cmd/tieout", GOOS=system) for system in ("linux", "darwin", "windows")]
    for line in sorted({line for listed in lists for line in listed.splitlines() if line}):
        name, folder = line.split("\t")
        yield name, licences_in(Path(folder))


def page_packages() -> Iterator[Component]:
    for folder, package in json.loads((ROOT / "ui/package-lock.json").read_text())["packages"].items():
        if folder and not package.get("dev"):
            yield f"{folder.removeprefix('node_modules/')} {package['version']}", licences_in(ROOT / "ui" / folder)


def pdfium() -> Component:
    """go-pdfium embeds PDFium without its licences. pypdfium2 keeps them, with those of the libraries inside it."""
    files = importlib.metadata.files("pypdfium2") or []
    folders = "BUILD_LICENSES", "SHARED", "all_except_musl"
    return "PDFium and its libraries", sorted(Path(str(f.locate())) for f in files if f.parent.name in folders)


def main() -> None:
    out = Path(sys.argv[1])
    (out / "completions").mkdir(parents=True, exist_ok=True)
    for shell, name in COMPLETIONS.items():
        (out / "completions" / name).write_text(go("run", "./cmd/tieout", "completion", shell), encoding="utf-8")
    with (out / "THIRD-PARTY-LICENSES.txt").open("w", encoding="utf-8") as notices:
        for name, files in [*go_modules(), *page_packages(), pdfium()]:
            if not files:
                sys.exit(f"{name} has no licence file")
            for file in files:
                notices.write(f"{'=' * 78}\n{name}: {file.name}\n\n{file.read_text('utf-8', 'replace').strip()}\n\n")


if __name__ == "__main__":
    main()
