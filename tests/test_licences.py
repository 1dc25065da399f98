"""What a blend says of its parents' licences and reserved names."""

import pytest

from helpers import GARALDE, QUICK, SANS, SERIF, blend, edited, run


def with_notices(copyright="", licence="", link=""):
    def edit(font):
        for number, text in ((0, copyright), (13, licence), (14, link)):
            font["name"].removeNames(nameID=number)
            font["name"].setName(text, number, 3, 1, 0x409)

    return edited(SANS, "parent.ttf", edit)


def test_doubt_about_a_licence_is_handed_down():
    parent = with_notices("All rights reserved")
    for generation, other in enumerate((SERIF, GARALDE, SERIF)):
        made = blend(parent, other, "-m", "geometric", "--chars", "U+61-7A", out=f"{generation}.ttf")
        assert len(made.report["licences_to_check"]) == 1 and not made.name(14)
        assert made.name(13).startswith("This font derives") and "Lato states no licence" in made.name(13)
        parent = made.path


def test_a_blend_of_ofl_blends_is_ofl():
    first = blend(SANS, SERIF, "-m", "geometric", "--chars", "U+61-7A", out="first.ttf")
    assert blend(first.path, GARALDE, *QUICK).report["licences_to_check"] == []


@pytest.mark.parametrize(
    ("notices", "is_ofl"),
    [
        ({"licence": "SIL openfont License"}, True),
        ({"link": "https://opensource.org/licenses/OFL-1.1"}, True),
        ({"copyright": "Ann Lee. All rights reserved. Licenced under the Open Font Licence."}, True),
        ({"copyright": "Ann Lee, under the SIL Open Font License", "licence": "For one desktop."}, False),
        ({"licence": "All rights reserved. Based on a font that is under the SIL Open Font License."}, False),
    ],
)
def test_the_ofl_is_known_in_other_words_but_not_from_a_mention(notices, is_ofl):
    assert blend(with_notices(**notices), SERIF, *QUICK).report["licences_to_check"] == ([] if is_ofl else ["Lato"])


def test_a_reserved_font_name_is_pointed_out():
    assert "a parent reserves Lato" in run(SANS, SERIF, *QUICK, "--name", "LatoMix").stdout
    for name, reserved in (("my lato", ["Lato"]), ("Gelato", [])):
        assert blend(SANS, SERIF, *QUICK, "--name", name).report["reserved_names"] == reserved
