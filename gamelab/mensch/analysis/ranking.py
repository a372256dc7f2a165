"""`gamelab.differences`, under the name that the manual's example calls."""

from gamelab.core import differences as differences
