"""Builds with maturin, and adds the `grundy` command: maturin packs a module or a command."""

from __future__ import annotations

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin

DATA = Path("data")


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    if shutil.which("cargo") is None:
        raise SystemExit("error: building grundy needs Rust: see https://rustup.rs")
    arguments = maturin.get_maturin_pep517_args(config_settings)
    profile = [word for word in arguments if word.startswith("--profile=")] or ["--release"]
    packages = ["--package=grundy", "--package=grundy-python"]
    build = ["cargo", "build", "--locked", "--bin=grundy", *packages, *profile]
    log = subprocess.check_output([*build, "--message-format=json-render-diagnostics"])
    products = (json.loads(line).get("executable") for line in log.splitlines())
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(next(filter(None, products)), DATA / "scripts")
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    finally:
        shutil.rmtree(DATA)
