"""Users' text cannot steer a terminal."""

import io
import logging

from hbparse.io.printable import PrintableFormatter, PrintableStream

from support import conll, run

ESCAPES = "\x1b]0;title\x07\x9b2J"
SHOWN = "\ufffd]0;title\ufffd\ufffd2J"


def test_eval_shows_the_escapes_of_labels_and_tags_as_text(tmp_path):
    (tmp_path / "gold").write_text(conll(("a", "X", 0, "root"), ("b", ESCAPES, 1, "dep")))
    (tmp_path / "ours").write_text(conll(("a", "X", 0, "root"), ("b", "X", 1, ESCAPES)))
    assert run("eval", tmp_path / "gold", tmp_path / "ours")[0].count(SHOWN) == 3


def test_a_logged_message_is_one_printable_line():
    record = logging.makeLogRecord({"msg": "%s: bad", "args": (f"a{ESCAPES}\nb",)})
    assert PrintableFormatter("%(message)s").format(record) == f"a{SHOWN}\ufffdb: bad"


def test_a_file_on_a_terminal_keeps_only_its_tabs_and_line_ends():
    PrintableStream(terminal := io.BytesIO()).write(f"§\t{ESCAPES}\r…\r\n".encode())
    assert terminal.getvalue().decode() == f"§\t{SHOWN}\ufffd…\r\n"
