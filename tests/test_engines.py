"""Finding ONNX Runtime, and CUDA on a machine that has no GPU."""

import os
import shutil
from pathlib import Path

import pytest

from helpers import PROGRAM, SANS, SERIF, blend, compiled, refusal, run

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
    assert all(
        part in said for part in ("the built-in engine", "broken.so: file too short", "pip install 'onnxruntime")
    )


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


def gpu_package(prefix, cuda, libraries=True):
    """pip's layout around the real runtime, with a provider that only needs the right libraries to load."""
    packages = Path(prefix, "lib/python3.10/site-packages").resolve()
    blas = compiled(packages / f"nvidia/cublas/lib/libcublasLt.so.{cuda}")
    graph = compiled(packages / "nvidia/cudnn/lib/libcudnn_graph.so.9")
    dnn = compiled(packages / "nvidia/cudnn/lib/libcudnn.so.9", needs=[graph])
    folder = compiled(packages / "onnxruntime/capi/libonnxruntime_providers_cuda.so", needs=[blas, dnn]).parent
    real = Path(os.environ["ORT_GPU_LIBRARY"])
    for library in (real, real.with_name("libonnxruntime_providers_shared.so")):
        (folder / library.name).symlink_to(library)
    (folder / "build_and_package_info.py").write_text(f"cuda_version = '{cuda}.2'")
    if not libraries:
        blas.unlink()
    return Path(prefix).resolve()


def with_driver(cuda, first="", second=""):
    code = f"int cuDriverGetVersion(int *version) {{ *version = {cuda}040; return 0; }}"
    folder = compiled("driver/libcuda.so.1", code).parent
    places = {"LD_LIBRARY_PATH": folder, "VIRTUAL_ENV": first, "CONDA_PREFIX": second, "HOME": Path.cwd()}
    return {"ORT_DYLIB_PATH": "", "PATH": ""} | {name: str(place) for name, place in places.items()}


@without_a_gpu
@pytest.mark.parametrize("cuda", [12, 13])
def test_nvidias_libraries_are_found_beside_a_runtime_of_either_cuda_release(cuda):
    line = refusal(*PAIR, "--device", "cuda", env=with_driver(13, gpu_package("env", cuda)))
    assert "GetProvider" in line and "cannot open" not in line


@without_a_gpu
@pytest.mark.parametrize(
    ("cuda", "libraries", "cause"), [(12, False, "lacks libcublasLt.so.12"), (13, True, "too old")]
)
def test_a_runtime_that_cannot_use_cuda_does_not_hide_one_that_can(cuda, libraries, cause):
    said = run("doctor", env=with_driver(12, gpu_package("first", cuda, libraries), gpu_package("second", 12))).stdout
    passed, loaded = said.splitlines()[1:3]
    assert "/first/" in passed and cause in passed and "/second/" in loaded and loaded.endswith(": loaded")


@without_a_gpu
def test_an_old_driver_gets_one_plain_sentence_or_the_package_that_suits_it():
    env = with_driver(12, gpu_package("env", 13))
    assert refusal(*PAIR, "--device", "cuda", env=env).endswith("it runs CUDA 12, not 13 (driver 580 or later)\n")
    assert "pip" not in run("doctor", env=env).stdout
    assert "<1.27" in run("doctor", env=with_driver(12)).stdout
