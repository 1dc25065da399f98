"""Finding ONNX Runtime, and CUDA on a machine that has no GPU."""

import os
import shutil
from pathlib import Path

import pytest

from helpers import PROGRAM, SANS, SERIF, blend, refusal, run

PAIR = (SANS, SERIF, "--chars", "A")
without_a_gpu = pytest.mark.skipif(os.path.exists("/dev/nvidiactl"), reason="this machine has a GPU")


@without_a_gpu
def test_with_the_gpu_library_auto_uses_the_cpu_and_cuda_says_what_is_missing():
    env = {"ORT_DYLIB_PATH": os.environ["ORT_GPU_LIBRARY"]}
    assert blend(*PAIR, env=env).report["engine"] == "cpu"
    line = refusal(*PAIR, "--device", "cuda", env=env)
    assert all(part in line for part in ("did not start", "no NVIDIA GPU", "pip install 'onnxruntime-gpu"))


def test_cuda_never_falls_back():
    assert "has no CUDA provider" in refusal(*PAIR, "--device", "cuda")
    assert "is not installed" in refusal(*PAIR, "--device", "cuda", env={"ORT_DYLIB_PATH": "/missing"})


def test_a_broken_library_leaves_the_built_in_engine_and_doctor_explains():
    Path("broken.so").write_text("not a library")
    env = {"ORT_DYLIB_PATH": "broken.so"}
    assert blend(*PAIR, env=env).report["engine"] == "builtin"
    said = run("doctor", env=env).stdout
    assert all(part in said for part in ("the built-in engine", "broken.so", "pip install 'onnxruntime"))


def test_the_library_is_found_in_an_environment_but_never_under_the_current_folder():
    folder = Path("env/lib/python3.12/site-packages/onnxruntime/capi")
    folder.mkdir(parents=True)
    Path("env/bin").mkdir()
    for link in (folder / "libonnxruntime.so.1.0.0", Path("libonnxruntime.so"), Path("libonnxruntime.so.1")):
        link.symlink_to(os.environ["ORT_DYLIB_PATH"])
    shutil.copy(PROGRAM, "env/bin/python3")
    for path, is_found in ((Path("env/bin").resolve(), True), (".:env/bin", False)):
        said = run("doctor", env={"ORT_DYLIB_PATH": "", "PATH": str(path), "VIRTUAL_ENV": "env"}).stdout
        assert (str(folder) in said) == is_found, said
