"""Reading a table's screen."""

import html
import re


def words_on(table):
    """All the text that a table shows, as a reader sees it."""
    parts = [table._status.value, table._message.value, table._board.svg, table._notes.value]
    markup = re.sub(r"<style>.*?</style>|</?span>", "", " ".join(parts), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def targets_on(table):
    """What can be clicked on its board."""
    return [html.unescape(found) for found in re.findall('data-target="(.*?)"', table._board.svg)]


def downloads(table):
    """A list that gets the name and text of each file that the table has the browser save."""
    sent = []
    table._records.files.send = lambda message: sent.append((message["name"], message["text"]))
    return sent


def open_in(table, name, content):
    """Press Open, and choose a file."""
    content = content.encode() if isinstance(content, str) else content
    table._records.files._handle_custom_msg({"name": name}, [memoryview(content)])


def play_on(table, moves):
    """Make some moves for the people at a table."""
    for _ in range(moves):
        while table.sitting.entering:
            table.enter()
        table.click("look")
        table.play(table.game.legal_moves()[0])
        assert table.error is None


def everything_sent(widget):
    """All that a browser gets of a widget and its children, but for the widgets' own names."""
    state = {k: v for k, v in widget.get_state().items() if "IPY_MODEL" not in str(v)}
    return [state, *map(everything_sent, getattr(widget, "children", ()))]


def type_in(table, text):
    """Type in its box, and press Enter."""
    table._entry._handle_custom_msg({"text": text, "purpose": table._entry.purpose}, [])
