"""Unwrapping exception groups, and naming callables in messages."""

import functools

from hoptick.errors import callable_name, errors_in, unwrap_group


def test_a_group_is_unwrapped_only_if_that_hides_no_error():
    one, other = ValueError(), KeyError()
    nested = ExceptionGroup("", [ExceptionGroup("", [one])])
    both = ExceptionGroup("", [nested, other])
    assert unwrap_group(nested) is one and unwrap_group(one) is one
    assert unwrap_group(both) is both and errors_in(both) == [one, other]


def test_ctrl_c_wins_over_the_rest_of_a_group():
    interrupt = KeyboardInterrupt()
    assert unwrap_group(BaseExceptionGroup("", [ValueError(), interrupt])) is interrupt


def test_a_callable_is_named_as_its_author_wrote_it():
    class Patrol:
        async def __call__(self):
            pass

    coroutine = Patrol()()
    named = print, functools.partial(print), Patrol, Patrol(), coroutine
    assert list(map(callable_name, named)) == ["print", "print", "Patrol", "Patrol", "Patrol"]
    coroutine.close()
