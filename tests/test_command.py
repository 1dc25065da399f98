"""Arguments, messages, and the care that is taken of files."""

import fcntl
import os
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from PIL import Image, PngImagePlugin

from helpers import (
    BLACK,
    DISPLAY,
    GARALDE,
    PROGRAM,
    QUICK,
    ROOT,
    SANS,
    SERIF,
    Face,
    blend,
    compiled,
    edited,
    refusal,
    reports,
    run,
)

PAIR = (SANS, SERIF, *QUICK)


def test_the_summary_names_the_shares_the_engine_and_the_default_path():
    done = run(SANS, SERIF, "--lambda", "40%", "--chars", "A")
    [path] = Path().iterdir()
    assert "40% Lato + 60% Vollkorn" in done.stdout and "ONNX Runtime on" in done.stdout and done.stderr == ""
    assert path.name == f"{Face(path).name(1)}-Regular.ttf" and path.stat().st_mode & 0o044
    assert run(*PAIR, "--quiet").stdout == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--lambda", "40"), "did you mean 0.4?"),
        (("--lambda", "0,4"), "did you mean 0.4?"),
        (("--lambda", "-1"), "from -0.5 to 1.5"),
        (("--mix", "wieght=1"), "not a trait"),
        (("--mix", "weight=2"), "from -0.5 to 1.5"),
        (("--shares", "g"), "such as g=1"),
        (("--constructions", "g"), "b:gQ"),
        (("--steps", "0"), "from 1 to 1000"),
        (("--name", "A\uffff", "-o", "new.ufo"), "noncharacter"),
        (("--method", "magic"), "condition"),
        (("-o", "new.eot"), ".ttf, .otf"),
        (("--from-a", "g", "--from-b", "g"), "both parents"),
        (("--variable", "--outlines", "traced"), "traced"),
        (("--sweep", "3", "-o", "one.ttf"), "twice"),
        (("-o", "{lamda}.ttf"), "{lambda}"),
        (("-o", "out/{a}.ttf", "--proof", "proof.jpg"), ".png or .html"),
        (("-m", "sketch", "-m", "noise", "-o", "out/{lambda}.ttf"), "twice"),
    ],
)
def test_a_wrong_call_is_one_line_and_exit_2(arguments, cause):
    assert cause in refusal(SANS, SERIF, *arguments, code=2)


def test_an_input_is_never_written_over():
    shutil.copy(SANS, "parent.ttf")
    os.symlink("parent.ttf", "link.ttf")
    for out in ("parent.ttf", "./link.ttf"):
        assert "an input" in refusal("parent.ttf", SERIF, "--force", "-o", out)
    assert "an input" in refusal("parent.ttf", SERIF, "--force", "-o", "absent/../parent.ttf")


def test_missing_folders_are_made_but_only_for_what_is_written():
    assert "absent.ttf" in refusal(SANS, "absent.ttf", "-o", "new/x.ttf")
    assert "Not a directory" in refusal(*PAIR, "-o", SANS / "x.ttf")
    proofs = ("--proof", "pr/{a}.png", "--proof", "p.html")
    done = run(SANS, SERIF, "-m", "geometric", "--chars", "U+0000-0041", "-o", "new/x.ttf", "-o", "u/x.ufo", *proofs)
    assert done.returncode == 0 and all(map(os.path.exists, ("new/x.ttf", "u/x.ufo", "pr/Lato-Regular.png", "p.html")))


def test_placeholders_are_filled_in_a_path_that_is_not_utf_8():
    assert run(*PAIR, "-q", "-o", os.fsdecode(b"caf\xe9 {a}.ttf")).returncode == 0
    assert os.listdir(b".") == [b"caf\xe9 Lato-Regular.ttf"]


@pytest.mark.parametrize("saved", ["0.999.ttf", "0.999.ufo/data/notes.txt"])
def test_what_is_saved_at_an_output_during_the_run_is_kept(saved):
    kind = Path(saved).parts[0][-4:]
    run(*PAIR, "-o", "0.999.ufo")
    shares = [word for step in range(980, 1000) for word in ("-l", f"0.{step}")]
    read, write = os.pipe()
    # The reports overfill this pipe, so the run waits before its last font until they are read.
    fcntl.fcntl(write, fcntl.F_SETPIPE_SZ, 4096)
    call = [PROGRAM, *PAIR, *shares, "--json", "-o", "{lambda}" + kind]
    with subprocess.Popen(call, stdout=write) as process, open(read, "rb", 0) as lines:
        os.close(write)
        lines.read(1)
        Path(saved).write_text("an afternoon's work")
        assert b"--force" in lines.readall().splitlines()[-1] and process.wait() == 1
    assert Path(saved).read_text() == "an afternoon's work" and not list(Path().glob(".*"))


@pytest.mark.parametrize(("name", "mode"), [("new.ttf", 0o600), ("new.ufo", 0o750)])
def test_a_replaced_output_keeps_its_permissions(name, mode):
    run(*PAIR, "-o", name)
    os.chmod(name, mode)
    assert run(*PAIR, "-l", 0.2, "-o", name).returncode == 0 and os.stat(name).st_mode & 0o777 == mode


@pytest.mark.parametrize("entry", ["dlng", "FBLD"])
def test_an_edit_to_the_meta_table_alone_counts(entry):
    run(*PAIR, "-o", "blend.ttf")
    font = TTFont("blend.ttf", recalcTimestamp=False)
    font["meta"].data[entry] = "Latn" if entry == "dlng" else font["meta"].data[entry].replace(b"0.5", b"0.6")
    font.save("blend.ttf")
    assert "changed since" in refusal(*PAIR, "-o", "blend.ttf")


@pytest.mark.parametrize("name", ["new.ttf", "new.otf", "new.woff2", "new.ufo", "proof.png", "proof.html"])
def test_only_fontblends_own_output_is_replaced_without_force(name):
    call = (*PAIR, *(("-o", name) if name.startswith("new") else ("-o", "font.ttf", "--proof", name)))
    assert [run(*call).returncode for _ in range(2)] == [0, 0]
    file = Path(name) / "glyphs/A_.glif" if name.endswith("ufo") else Path(name)
    file.write_text("an afternoon's work")
    assert "--force" in refusal(*call) and file.read_text() == "an afternoon's work"
    assert run(*call, "--force").returncode == 0 and b"afternoon" not in file.read_bytes()


def test_a_blend_or_an_image_that_was_edited_since_is_kept():
    font = blend(*PAIR, "--proof", "{b}.png").tables
    font["head"].unitsPerEm = 2048
    font.save("blend.ttf")
    assert "changed since" in refusal(*PAIR, "-o", "blend.ttf")
    image, notes = Image.open("Vollkorn-Regular.png"), PngImagePlugin.PngInfo()
    notes.add_text("Software", image.text["Software"])
    image.rotate(180).save("turned.png", pnginfo=notes)
    assert "changed since" in refusal(*PAIR, "--proof", "turned.png")


def test_a_report_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        assert subprocess.run([PROGRAM, *PAIR, "--json"], stdout=full).returncode == 1


@pytest.mark.parametrize("stamp", ["stamp-1.ttf", "stamp-1.ufo", "stamp-2.ttf"])
def test_a_stamp_of_each_format_is_recognised_until_the_font_is_edited(stamp):
    is_folder = stamp.endswith("ufo")
    for copy in (stamp, f"edited-{stamp}"):
        (shutil.copytree if is_folder else shutil.copy)(ROOT / "tests" / stamp, copy)
    file = Path(copy, "fontinfo.plist") if is_folder else Path(copy)
    file.write_bytes(re.sub(b"(V\0?e\0?r\0?s\0?i\0?)o", rb"\1a", file.read_bytes()))
    assert run(*PAIR, "-o", stamp).returncode == 0 and "changed since" in refusal(*PAIR, "-o", copy)


@pytest.mark.parametrize("name", ["old.ttf", "old.ufo"])
def test_a_write_that_runs_out_of_room_leaves_the_old_output(name):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    run(*PAIR, "-o", name)
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    line = refusal(*PAIR, "-l", 0.2, "-o", name, preexec_fn=limit_files)
    assert name in line and "File too large" in line
    assert before and {path: path.read_bytes() for path in before} == before


def test_an_interrupt_leaves_only_whole_fonts():
    call = [PROGRAM, SANS, SERIF, *QUICK, "--sweep", "999", "-o", "{lambda}.ttf", "--json"]
    with subprocess.Popen(call, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert all(path.suffix == ".ttf" and "A" in Face(path).characters for path in Path().iterdir())


def test_an_interrupt_runs_no_destructors_under_the_engines_workers():
    compiled("farewell.so", '__attribute__((destructor)) void last(void) { write(2, "unloaded", 8); }')
    call = [PROGRAM, SANS, SERIF, "--chars", "Rag", "--sweep", "999", "-o", "{lambda}.ttf", "--json"]
    env = os.environ | {"LD_PRELOAD": "./farewell.so"}
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=env) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize("name", ["shared.ttf", "shared.ufo"])
def test_concurrent_runs_may_share_a_folder_and_even_a_path(name):
    processes = [subprocess.Popen([PROGRAM, *PAIR, "-qf", "-l", f"0.{n}", "-o", name]) for n in range(1, 9)]
    assert [process.wait() for process in processes] == [0] * 8
    assert os.listdir() == [name] and run(*PAIR, "-o", name).returncode == 0


def test_a_sweep_writes_what_separate_runs_would():
    shutil.copy(SANS, "{b}.ttf")
    pair = ("{b}.ttf", DISPLAY, "--chars", "Rag")
    lines = reports(*pair, "--sweep", 3, "-m", "condition", "-m", "sketch", "-o", "out/{a}-{b}-{lambda}-{method}.ttf")
    assert [line["lambda"] for line in lines] == [0.25, 0.5, 0.75] * 2
    assert Path("out/{b}-lobster-0.75-condition.ttf").read_bytes() == blend(*pair, "-l", 0.75).path.read_bytes()


def test_json_has_a_line_for_each_failure():
    lines = reports(SANS, "absent.ttf", "--sweep", 2)
    assert [(line["status"], "absent.ttf" in line["error"]) for line in lines] == [("failed", True)] * 2


def test_help_completions_and_the_man_page():
    assert "--guidance" in run("--help").stdout.split("Expert options")[1]
    assert "--lambda" in run("completions", "zsh").stdout and ".TH fontblend" in run("man").stdout


@pytest.mark.parametrize("script", ["loop.sh", "parallel.sh"])
def test_the_shell_examples_blend_every_pair(script):
    fonts = [edited(source, f"font {index}.otf") for index, source in enumerate((SANS, GARALDE, DISPLAY))]
    env = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    subprocess.run([ROOT / "examples" / script, *fonts], env=env, check=True)
    assert len(list(Path("blends").glob("*.ttf"))) == 3


def test_the_made_up_name_survives_a_fix_to_one_letter_but_not_a_new_design():
    plain, fixed, other = (blend(*PAIR, *more).name(1) for more in ((), ("--from-a", "A"), ("--seed", 1)))
    assert plain == fixed != other


def test_traits_keep_their_shares_through_a_sweep_and_name_the_style():
    lines = reports(BLACK, SANS, *QUICK, "--sweep", 3, "--mix", "weight=1", "-o", "{lambda}.ttf")
    stems = [Face(line["outputs"][0]).stems("H", 150)[0] for line in lines]
    assert stems == pytest.approx([Face(BLACK).stems("H", 150)[0]] * 3, rel=0.03)
    assert {line["style"] for line in lines} == {"Black"} and "Lato, weight 100%" in Face("0.5.ttf").name(10)
    assert blend(SANS, DISPLAY, *QUICK, "-l", 0.2, "--mix", "slant=1,weight=1").report["style"] == "Regular"


def test_lambda_goes_on_past_a_parent():
    made = blend(BLACK, SANS, *QUICK, "--lambda", "-20%")
    heavy, plain = (Face(font).stems("H", 150)[0] for font in (BLACK, SANS))
    assert made.stems("H", 150)[0] == pytest.approx(plain - 0.2 * (heavy - plain), rel=0.03)
    assert made.report["style"] == "Light"
