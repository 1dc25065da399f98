"""`fontblend batch`."""

import shutil
from pathlib import Path

import pytest

from helpers import BLACK, DISPLAY, QUICK, SANS, SERIF, Face, refusal, reports, run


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
