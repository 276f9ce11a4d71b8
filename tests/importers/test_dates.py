import pytest

from graphengine.errors import InputError
from graphengine.importers.dates import DateReader
from graphengine.importers.entries import Reading


def read_all(*values, order=None):
    dates = DateReader(Reading(date_order=order))
    for line, value in enumerate(values, 1):
        dates.observe(value, line)
    dates.settle()
    return [dates.read(value) for value in values]


@pytest.mark.parametrize(
    ("iso", "spellings"),
    [
        ("2024-03-14", "2024-03-14|2024/3/14|14/03/2024|3/14/24|14.03.2024|20240314|45365"),
        ("2024-03-14", "14 Mar 2024|March 14th, 2024|14-Mar-24|Thu, 14 March 2024|2024年3月14日"),
        ("2024-03-14", "14. März 2024|14 de marzo de 2024|14 mars 2024|2024-Mar-14"),
        ("2024-03", "2024-03|03/2024|March 2024|mar. 2024"),
        ("2024", "2024|2024.0"),
        ("0814", "814"),
        ("2024-03-14T22:30:00", "2024-03-14 22:30|3/14/2024 10:30 PM|14.03.24, 22.30|45365.9375"),
        ("2024-03-14T22:30:00", "2024/3/14 下午10:30|14/3/24 10:30 p. m.|14 Mar 2024 at 22:30"),
        ("2024-03-14T00:00:00", "3/14/24 12 am|2024-03-14T00:00:00.000"),
        (
            "2024-03-14T10:30:00+00:00",
            "1710412200|1710412200000|2024-03-14T10:30Z|20240314T103000Z",
        ),
        ("2024-03-14T10:30:00-05:00", "Thu, 14 Mar 2024 10:30:00 -0500|2024-03-14 10:30 EST"),
        (None, "|N/A|null|-"),
    ],
)
def test_spellings(iso, spellings):
    assert {text: read_all(text)[0] for text in spellings.split("|")} == dict.fromkeys(
        spellings.split("|"), iso
    )


@pytest.mark.parametrize(
    "text",
    ["2024-02-30", "13/13/2024", "19##", "-405", "yesterday", "Mar-24", "7", "2024-03-14 25:00"],
)
def test_what_is_not_a_date_is_refused(text):
    with pytest.raises(InputError, match="not a date"):
        read_all(text)


def test_one_date_settles_the_order_for_the_whole_file():
    assert read_all("03/04/2024", "25/04/2024")[0] == "2024-04-03"
    assert read_all("03/04/2024", "04/25/2024")[0] == "2024-03-04"
    assert read_all("04/04/2024", "03.04.2024") == ["2024-04-04", "2024-04-03"]
    assert read_all("24/03/04", order="ymd") == ["2024-03-04"]


@pytest.mark.parametrize("others", [[], ["25/04/2024", "04/25/2024"]])
def test_an_order_in_doubt_names_the_value_and_the_flag(others):
    with pytest.raises(InputError, match=r"'03/04/2024' \(line 1\).*--date-order"):
        read_all("03/04/2024", *others)
