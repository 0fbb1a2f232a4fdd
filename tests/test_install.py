"""A built wheel holds one package, and its three commands run anywhere."""

import os
import shutil
import subprocess
import sys

from conftest import ROOT


def test_installed_commands(tmp_path):
    source, site, work = tmp_path / "source", tmp_path / "site", tmp_path / "work"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    work.mkdir()
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--quiet", "--target", site, source], check=True)
    installed = {path.name for path in site.iterdir() if path.suffix != ".dist-info"}
    assert installed == {"bin", "ordinal_demos"}
    assert not list(site.rglob("test*"))

    def run(command, *arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        line = [site / "bin" / command, *arguments]
        return subprocess.check_output(line, cwd=work, env=environment, text=True)

    assert "200 training rows" in run("house-price-ord", "--epochs", "1")
    assert "400 training rows" in run("boston-ord", "--epochs", "1")
    table, order = site / "ordinal_demos/data/houses.csv", "low,medium,high,very high"
    assert "240 used" in run("ordinal", "train", table, "--label", "price", "--order", order)
    assert len(list((work / "models").glob("*.pt"))) == 3
    lesson = [sys.executable, "-m", "ordinal_demos.models.extended_binary", "--epochs", "1"]
    environment = os.environ | {"PYTHONPATH": str(site)}
    assert b"600 extended rows" in subprocess.check_output(lesson, cwd=work, env=environment)
