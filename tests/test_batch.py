"""`fontblend batch`."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import BLACK, DISPLAY, PROGRAM, QUICK, SANS, SERIF, Face, refusal, reports, run


@pytest.fixture(autouse=True)
def parents(in_an_empty_folder):
    Path("fonts").mkdir()
    for source, name in ((SANS, "a.ttf"), (SERIF, "b é.TTF"), (DISPLAY, "c.otf")):
        shutil.copy(source, f"fonts/{name}")
    Path("fonts/._a.ttf").write_text("a sidecar")


def statuses(*arguments):
    return sorted(line["status"] for line in reports("batch", *arguments, *QUICK))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("a,b,lambda,name\na.ttf,b é.TTF,0.4,First\na.ttf,c.otf,,\n", "utf-8"),
        ("sep=;\r\nName;B;A; Lambda\r\nFirst;b é.TTF;a.ttf;0,4\r\n;;;\r\n;c.otf;a.ttf;\r\n", "utf-8-sig"),
        ('My pairs\n\na\tb\tlambda\tname\n"a.ttf"\tb é.TTF\t40%\tFirst\nfonts/a.ttf\tc.otf', "utf-16"),
        ('a, b, Lambda (%), name\ra.ttf, "b é.TTF", 40, "First"\ra.ttf, c.otf\r', "utf-8"),
        ("a,b,lambda,name,seed\na.ttf,b e\u0301.TTF,0.4,First,2.00\na.ttf,c.otf,,,", "utf-8"),
    ],
)
def test_a_list_is_read_as_spreadsheets_save_it(text, encoding):
    Path("fonts/list.csv").write_bytes(text.encode(encoding))
    assert statuses("fonts/list.csv") == ["written"] * 2
    assert sorted(path.name for path in Path("blends").iterdir()) == ["First-Regular.ttf", "a-c-0.5.ttf"]
    assert "40% Lato" in Face("blends/First-Regular.ttf").name(10)


def test_bad_rows_are_reported_and_the_rest_are_blended():
    Path("fonts/list.csv").write_text(
        "a,b,lambda\na.ttf,absent.ttf\na.ttf,c.otf,40\na.ttf,c.otf,0,4\na.ttf,c.otf,0.3\n"
    )
    done = run("batch", "fonts/list.csv", *QUICK)
    assert done.returncode == 1 and done.stdout.endswith("1 written, 0 unchanged, 3 failed\n")
    assert all(cause in done.stderr for cause in ("absent.ttf", "line 3", "did you mean 0.4?", "line 4"))


def test_a_second_run_makes_only_what_has_changed():
    out = ("-o", "fonts/out")
    assert statuses("fonts", *out) == ["written"] * 3
    assert statuses("fonts", *out) == ["unchanged"] * 3
    shutil.copy(BLACK, "fonts/a.ttf")
    assert statuses("fonts", *out) == ["unchanged", "written", "written"]
    assert statuses("fonts", *out, "--seed", 1) == ["written"] * 3


def test_two_folders_are_crossed_and_collisions_are_refused():
    Path("others").mkdir()
    shutil.copy(BLACK, "others/d.ttf")
    assert statuses("fonts", "others", "-l", 0.2, "-l", 0.8) == ["written"] * 6
    assert "twice" in refusal("batch", "fonts", "others", "-o", "out/{b}.ttf", code=2)


def test_a_parent_of_any_row_is_never_written_over():
    assert "failed" in statuses("fonts", "fonts/c.otf", "--force", "-o", "fonts/{a}.ttf")
    assert Path("fonts/a.ttf").read_bytes() == SANS.read_bytes()


@pytest.mark.parametrize("out", ["fonts", "fonts/sub/out", "{a}/{b}.ttf"])
def test_earlier_blends_are_not_taken_for_parents_and_no_parent_is_dropped(out):
    Path("fonts/sub").mkdir()
    Path("fonts/c.otf").rename("fonts/sub/c.otf")
    call = ("batch", ".", "-o", out, "-m", "geometric", "--chars", "U+41-5A")
    assert [[line["status"] for line in reports(*call)] for _ in range(2)] == [["written"] * 3, ["unchanged"] * 3]


def test_wrong_calls_are_refused_before_any_work():
    Path("fonts/list.csv").write_text("a,b,lambda,name\na.ttf,c.otf,0.5,Mix\na.ttf,c.otf,0.49,Mix\n")
    assert "twice" in refusal("batch", "fonts/list.csv", code=2)
    assert ".woff2" in refusal("batch", "fonts", "-o", "out/{a}-{b}.woff", code=2)
    assert "gallery" in refusal("batch", "fonts", "-o", "{a}-{b}.ufo", "--gallery", "all.html", code=2)


def test_a_bad_row_is_named_once_by_its_line():
    Path("list.csv").write_bytes(b"a,b,lambda\r\n\r\nfonts/a.ttf,fonts/c.otf,x\r\n")
    assert run("batch", "list.csv", "--sweep", 3).stderr.count("line 3") == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,lamda\na.ttf,c.otf,0.2", "did you mean lambda?"),
        ("a,b,lambda,λ\na.ttf,c.otf,0.2,0.3", "two columns for lambda"),
        ("a,b,lambda,name\ra.ttf,c.otf,0,4", "line 2: a decimal comma may have split lambda into 0 and 4; write 0.4"),
        ("a,b,lambda (%)\na.ttf,c.otf,0.4", "in percent"),
        ("a,b,method\na.ttf,c.otf,magic", "line 2: method"),
        ("a,b,mix,name\na.ttf,c.otf,weight=1,serifs=0", "put quotes around it"),
        ("a,b,weight\na.ttf,c.otf,700", "weight is"),
        ("a,b,steps\n\na.ttf,c.otf,0", "line 3: the steps"),
    ],
)
def test_a_list_that_could_be_misread_blends_nothing_and_says_why(text, cause):
    Path("fonts/list.csv").write_text(text)
    done = run("batch", "fonts/list.csv", *QUICK)
    assert done.returncode == 1 and cause in done.stderr and not os.path.exists("blends")


def test_any_option_may_be_a_column_and_other_columns_are_named():
    Path("fonts/list.csv").write_text("a,b,Chars,From A,Style,notes\na.ttf,c.otf,xy,x,Bold,nice\na.ttf,c.otf,,,,")
    done = run("batch", "fonts/list.csv", *QUICK, "-o", "out.v2")
    assert done.returncode == 0 and "notes" in done.stderr
    own, plain = (Face(path) for path in sorted(Path("out.v2").iterdir()))
    assert (own.name(2), own.characters) == ("Bold", set("xy \xa0")) and "from-a x" in own.name(10)
    assert plain.path.name == "a-c-0.5.ttf" and "A" in plain.characters


def test_a_mix_has_one_column_or_one_for_each_trait():
    rows = ('"weight=1,serifs=20%",,', ",1,20", "weight=0,1,", ",,")
    text = "".join(f"a.ttf,c.otf,{name},{row}\n" for name, row in zip("PQRS", rows, strict=True))
    Path("fonts/list.csv").write_text("a,b,name,mix,weight,Serifs (%)\n" + text)
    assert statuses("fonts/list.csv", "--mix", "width=0") == ["written"] * 4
    mixes = [Face(path).name(10).split("mix ")[1].split(";")[0] for path in sorted(Path("blends").iterdir())]
    assert mixes == ["weight=1,serifs=0.2", "weight=1,width=0,serifs=0.2", "weight=1", "width=0"]


def test_a_repeated_row_or_stem_does_not_stop_the_batch():
    Path("fonts/list.csv").write_text("a,b,lambda\na.ttf,c.otf,0.5\n./a.ttf,c.otf,\n")
    done = run("batch", "fonts/list.csv", *QUICK, "-o", "listed")
    assert done.stdout.endswith("1 written, 0 unchanged, 0 failed\n") and "line 3 repeats line 2" in done.stderr
    Path("fonts/old").mkdir()
    for copy in ("fonts/old/A.ttf", "fonts/c.ttf"):
        shutil.copy(BLACK, copy)
    assert statuses("fonts", SERIF) == ["written"] * 5
    stems = {path.name.removesuffix("-Vollkorn-Regular-0.5.ttf") for path in Path("blends").iterdir()}
    assert stems == {"a", "old-A", "b é", "c-otf", "c-ttf"}


def test_a_bad_font_is_named_once_for_all_of_its_pairs():
    Path("fonts/bad.ttf").write_text("")
    done = run("batch", "fonts", *QUICK)
    assert done.stderr.count("bad.ttf") == 1 and done.stdout.endswith("3 written, 0 unchanged, 3 failed\n")


def test_millions_of_pairs_are_counted_and_blended_without_being_held_in_memory():
    Path("many").mkdir()
    for number in range(3000):
        Path(f"many/{number}.ttf").symlink_to(SANS)
    with subprocess.Popen([PROGRAM, "batch", "many", *QUICK], stdout=subprocess.PIPE, text=True) as process:
        count, first = process.stdout.readline(), process.stdout.readline()
        [peak] = (line for line in Path(f"/proc/{process.pid}/status").read_text().splitlines() if "VmHWM" in line)
        process.terminate()
    assert count == "4498500 pairs to blend\n" and "-> blends/0-" in first
    assert int(peak.split()[1]) < 100_000 + 30_000 * len(os.sched_getaffinity(0))


@pytest.mark.parametrize("command", [("batch", "-o", "o"), ("-o", "o/{a}-{b}-{lambda}.ttf")])
@pytest.mark.parametrize("is_newer", [False, True])
def test_the_blend_of_another_font_of_that_stem_is_not_replaced(command, is_newer):
    for folder, source in (("x", SANS), ("y", BLACK)):
        Path(folder).mkdir()
        shutil.copy(source, f"{folder}/Regular.ttf")
    call = (*command, *QUICK, "--")
    run(*call, "x/Regular.ttf", "fonts/c.otf")
    if is_newer:
        shutil.rmtree("y")
        Path("y").mkdir()
        shutil.copy(BLACK, "y/Regular.ttf")
    done = run(*call, "y/Regular.ttf", "fonts/c.otf")
    assert done.returncode == 1 and "a blend of Lato from another file than y/Regular.ttf; --force" in done.stderr
    assert "Lato + " in Face("o/Regular-c-0.5.ttf").name(10)
