from .agents import AGENTS as AGENTS
from .game import Game as Game
from .game import View as View
from .game import agent as agent
from .rules import Move as Move
from .rules import Rules as Rules
