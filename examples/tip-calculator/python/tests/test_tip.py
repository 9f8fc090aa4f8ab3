import pytest
from tip import split, tip


def test_tip() -> None:
    assert tip(4000, 15) == 600


@pytest.mark.parametrize(
    ("bill", "shares"),
    [(9000, [3000, 3000, 3000]), (10000, [3334, 3333, 3333])],
    ids=["even", "uneven"],
)
def test_split(bill: int, shares: list[int]) -> None:
    assert split(bill, 3) == shares


def test_negative_bill() -> None:
    with pytest.raises(ValueError, match="negative"):
        tip(-1, 15)
