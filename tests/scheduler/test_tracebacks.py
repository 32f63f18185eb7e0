"""How the error of a behaviour is worded."""

from hoptick.scheduler.tracebacks import blame


def test_an_error_that_passes_through_two_behaviours_gets_its_hint_once():
    slip = TypeError("object _GeneratorContextManager can't be used in 'await' expression")
    twice = blame(blame(slip, "the level", 1, None), "the flow", 1, None)
    assert str(twice).count("plain `with` block") == 1
