"""The markers in setup.cfg, against the systems for which each library publishes wheels."""

from configparser import ConfigParser
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from support import ROOT


def required(section, key, **system):
    (settings := ConfigParser()).read(ROOT / "setup.cfg")
    found = {}
    for line in filter(None, settings[section][key].splitlines()):
        if not (wanted := Requirement(line)).marker or wanted.marker.evaluate(system):
            found[wanted.name] = found.get(wanted.name, SpecifierSet()) & wanted.specifier
    return found


@pytest.mark.parametrize(
    ("platform", "machine", "python", "left_out", "numba"),
    [
        ("linux", "x86_64", "3.11", set(), "0.68"),
        ("linux", "aarch64", "3.14", set(), "0.68"),
        ("darwin", "arm64", "3.14", set(), "0.68"),
        ("win32", "AMD64", "3.13", set(), "0.68"),
        ("darwin", "x86_64", "3.13", {"turbohtml"}, "0.62"),
        ("darwin", "x86_64", "3.14", {"turbohtml"}, "0.68"),  # 0.62 does not run on it
        ("win32", "ARM64", "3.14", {"dynet38", "turbohtml"}, "0.68"),
        ("win32", "x86", "3.12", {"dynet38"}, "0.68"),
        ("freebsd14", "arm64", "3.12", {"dynet38"}, "0.68"),
        ("linux", "x86_64", "3.15", {"dynet38"}, "0.68"),
    ],
)
def test_a_system_is_asked_only_for_what_it_can_install(platform, machine, python, left_out, numba):
    system = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    found = required("options", "install_requires", **system)
    assert {"dynet38", "turbohtml"} - set(found) == left_out
    assert max(found["numba"].filter(["0.62", "0.68"])) == numba


def test_uvicorn_is_capped_since_the_server_extends_its_protocol():
    allowed = required("options.extras_require", "server")["uvicorn"]
    assert version("uvicorn") in allowed
    assert "0.99" not in allowed
