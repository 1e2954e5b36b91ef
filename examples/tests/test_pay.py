from src.pay import charge


def test_charge_adds_the_fee() -> None:
    assert charge(100) == 130
