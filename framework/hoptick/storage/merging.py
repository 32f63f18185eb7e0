"""A three-way merge of two sets of changes to one save, all as plain JSON values."""

import json
from typing import Any

from hoptick.values import PlainSet

_ABSENT: Any = object()


def same(one: Any, other: Any) -> bool:
    """Return whether two values give the same JSON. Unlike `==`, the order of keys counts."""
    if one is _ABSENT or other is _ABSENT:
        return one is other
    return json.dumps(one) == json.dumps(other)


def merge(base: Any, winner: Any, other: Any) -> Any:
    """Apply both sides' changes to `base`. Where they conflict, keep that of `winner`."""
    if same(other, base) or same(winner, other):
        return winner
    if winner == base and not isinstance(base, dict):
        return other
    if isinstance(winner, dict) and isinstance(other, dict):
        return _merge_dicts(base if isinstance(base, dict) else {}, winner, other)
    if isinstance(winner, list) and isinstance(other, list) and isinstance(base, list):
        return _merge_lists(base, winner, other)
    return other if winner == base else winner


def conflicts(base: Any, one: Any, other: Any) -> bool:
    """Return whether the two sides conflict, so that a merge must drop a change."""
    return bool(_unordered(merge(base, one, other)) != _unordered(merge(base, other, one)))


def _unordered(value: Any) -> Any:
    if isinstance(value, dict):
        return sorted((key, _unordered(each)) for key, each in value.items())
    if isinstance(value, list):
        return sorted(repr(_unordered(each)) for each in value)
    return repr(value)


def _merge_dicts(base: dict[str, Any], winner: dict[str, Any], other: dict[str, Any]) -> Any:
    reordered = [key for key in winner if key in base] != [key for key in base if key in winner]
    merged = {
        key: merge(base.get(key, _ABSENT), winner.get(key, _ABSENT), other.get(key, _ABSENT))
        for key in (winner | other if reordered else other | winner)
    }
    return {key: each for key, each in merged.items() if each is not _ABSENT}


def _merge_lists(base: list[Any], winner: list[Any], other: list[Any]) -> list[Any]:
    if isinstance(winner, PlainSet):
        was, ours, theirs = ({json.dumps(each) for each in side} for side in (base, winner, other))
        kept = (ours & theirs) | ((ours | theirs) - was)
        return PlainSet(map(json.loads, sorted(kept)))
    if len(base) == len(winner) == len(other):
        # Records such as save slots merge one by one. Numbers may be a position, and do not.
        records = all(isinstance(each, dict) for each in (*base, *winner, *other))
        return list(map(merge, base, winner, other)) if records else winner
    for grown, changed in (winner, other), (other, winner):
        if grown[: len(base)] == base:
            theirs_too = changed[len(base) :] if changed[: len(base)] == base else []
            return changed + [each for each in grown[len(base) :] if each not in theirs_too]
    return winner


def with_unknown_fields(new: Any, known: Any, stored: Any) -> Any:
    """Add to `new` the fields of `stored` that its class does not have, at any depth.

    `known` is `stored` as the class read it. So a key that is in `known` and not in `new` was
    deleted, and one that is in neither is unknown.
    """
    if isinstance(new, dict) and isinstance(known, dict) and isinstance(stored, dict):
        ours = {
            k: with_unknown_fields(each, known.get(k), stored.get(k)) for k, each in new.items()
        }
        return ours | {k: each for k, each in stored.items() if k not in known and k not in new}
    lists = all(isinstance(each, list) for each in (new, known, stored))
    if lists and len(known) == len(stored) and known != stored:
        return [
            each if place is None else with_unknown_fields(each, known[place], stored[place])
            for each, place in zip(new, _origins(new, known), strict=True)
        ]
    return new


def _origins(new: list[Any], known: list[Any]) -> list[int | None]:
    """Return the old index of each item: that of an equal one, or else its own if edited."""
    places: dict[str, list[int]] = {}
    for place in reversed(range(len(known))):
        places.setdefault(repr(known[place]), []).append(place)
    found = [equal.pop() if (equal := places.get(repr(each))) else None for each in new]
    free = set(range(len(known))).difference(found)
    return [here if was is None and here in free else was for here, was in enumerate(found)]
