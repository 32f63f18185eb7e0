"""Everything that a behaviour can await."""

from hoptick.waits.base import Event, NextEvent, Steps, Wait
from hoptick.waits.behaviour import Behaviour
from hoptick.waits.combine import all_of, during, race, until
from hoptick.waits.conditions import Condition, State, condition
from hoptick.waits.overrides import override, weak_override
from hoptick.waits.properties import Property, whenever
from hoptick.waits.signals import Signal
from hoptick.waits.time import (
    Duration,
    after_physics,
    before_physics,
    paint,
    seconds,
    span,
    tick,
    ticks,
    to_ticks,
)
from hoptick.waits.tweens import ease, tween

__all__ = [
    "Behaviour",
    "Condition",
    "Duration",
    "Event",
    "NextEvent",
    "Property",
    "Signal",
    "State",
    "Steps",
    "Wait",
    "after_physics",
    "all_of",
    "before_physics",
    "condition",
    "during",
    "ease",
    "override",
    "paint",
    "race",
    "seconds",
    "span",
    "tick",
    "ticks",
    "to_ticks",
    "tween",
    "until",
    "weak_override",
    "whenever",
]
