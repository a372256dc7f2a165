"""Pig: roll as often as you dare, but a 1 loses the turn's points."""

from .agents import AGENTS
from .game import Game, View, agent
from .rules import Move, Rules

__all__ = ["AGENTS", "Game", "Move", "Rules", "View", "agent"]
