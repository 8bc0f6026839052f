"""Runs pdfLaTeX on a table, where it is installed."""

import shutil
import subprocess
from pathlib import Path

import pytest


def has_latex():
    programs = shutil.which("pdflatex") and shutil.which("kpsewhich")
    return programs and subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True).stdout


needs_latex = pytest.mark.skipif(not has_latex(), reason="needs pdflatex and booktabs")


def compile_latex(body):
    """Gives the log."""
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    Path("t.tex").write_text(f"{preamble}\n{body}\\end{{document}}")
    done = subprocess.run(["pdflatex", "-interaction=batchmode", "t.tex"], capture_output=True)
    log = Path("t.log").read_text(errors="replace")
    assert done.returncode == 0, log
    return log
