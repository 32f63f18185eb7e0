"""Old import paths, until their last users have moved."""

from hoptick.scheduler.inspection import TaskLocation, locate_task
from hoptick.scheduler.tracebacks import ATTRIBUTE_HINTS, is_user_code

is_users = is_user_code
__all__ = ["ATTRIBUTE_HINTS", "TaskLocation", "is_users", "locate_task"]
