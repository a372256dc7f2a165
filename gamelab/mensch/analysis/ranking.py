"""`gamelab.differences`, under the name that the manual's example calls."""

from gamelab.core.experiments.comparison import differences as differences
