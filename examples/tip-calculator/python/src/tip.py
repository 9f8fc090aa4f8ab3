"""Works out tips and shares of a bill, in cents."""


def tip(bill: int, percent: int) -> int:
    if bill < 0:
        raise ValueError("a bill cannot be negative")
    return (bill * percent + 50) // 100


def split(bill: int, people: int) -> list[int]:
    return [bill // people for _ in range(people)]
