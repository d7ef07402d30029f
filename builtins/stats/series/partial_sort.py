"""The middle values of a sample as the published STL program finds them."""

from __future__ import annotations


def _partition(a: list[float], low: int, high: int) -> tuple[int, int]:
    """Split around a median of three (Singleton, 1969); gives the inner ends of the two parts."""
    middle = (low + high) // 2
    for left, right in ((low, middle), (middle, high), (low, middle)):
        if a[left] > a[right]:
            a[left], a[right] = a[right], a[left]
    pivot = a[middle]
    while True:
        high, low = high - 1, low + 1
        while a[high] > pivot:
            high -= 1
        while a[low] < pivot:
            low += 1
        if low > high:
            return high, low
        a[low], a[high] = a[high], a[low]


def middle_pair(a: list[float]) -> tuple[float, float]:
    """The two central values after Chambers's (1971) partial sort, which reorders `a`.

    STL asks for the two positions in descending order, and the sort expects ascending, so one of
    them is sometimes left unsorted. R's robust fits show this, so a true median would not match.
    """
    places = [len(a) // 2, (len(a) - 1) // 2]
    pending = [(0, len(a) - 1, places)]
    while pending:
        low, high, wanted = pending.pop()
        if not wanted or low >= high:
            continue
        if low and high - low <= 10:
            a[low : high + 1] = sorted(a[low : high + 1])
            continue
        left_end, right_start = _partition(a, low, high)
        if left_end - low <= high - right_start:
            cut = max((at + 1 for at, place in enumerate(wanted) if place <= left_end), default=0)
        else:
            cut = next((at for at, place in enumerate(wanted) if place >= right_start), len(wanted))
        pending += [(low, left_end, wanted[:cut]), (right_start, high, wanted[cut:])]
    return a[places[0]], a[places[1]]
