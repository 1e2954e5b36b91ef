"""Takes payments and gives them back."""

FEE = 30


def charge(cents: int) -> int:
    if cents <= 0:
        raise ValueError("nothing to charge")
    return cents + FEE


def refund(cents: int) -> int:
    return -cents
