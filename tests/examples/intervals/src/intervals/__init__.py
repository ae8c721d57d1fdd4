"""Closed intervals of whole numbers, as pairs."""


def contains(interval, value):
    start, end = interval
    return start <= value <= end


def merge(intervals):
    """Joins the intervals that overlap or touch."""
    merged = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def gaps(intervals):
    merged = merge(intervals)
    return [(before[1] + 1, after[0] - 1) for before, after in zip(merged, merged[1:])]


def covers(intervals, value, limit=None):
    if limit is not None and value > limit:
        return False
    return any(contains(interval, value) for interval in intervals)
