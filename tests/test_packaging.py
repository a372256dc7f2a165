"""What an install asks for can be had, and the version is the same everywhere."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import gamelab

ROOT = Path(__file__).parents[1]
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64", "os_name": "posix"}
WINDOWS = {"sys_platform": "win32", "platform_machine": "AMD64", "os_name": "nt"}
NEWEST = {"python_version": "3.15", "python_full_version": "3.15.0"}


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def on(platform, lines):
    requirements = map(Requirement, lines)
    return [r for r in requirements if not r.marker or r.marker.evaluate(platform)]


def needs(platform):
    return on(platform, tomllib.loads(text("pyproject.toml"))["project"]["dependencies"])


def pins(platform):
    pinned = on(platform, text("constraints.txt").splitlines())
    return {pin.name: str(pin.specifier).removeprefix("==") for pin in pinned}


@pytest.mark.parametrize("platform", [{}, INTEL_MAC, WINDOWS, NEWEST])
def test_every_need_has_a_pin_that_meets_it(platform):
    pinned = pins(platform)
    assert not [need for need in needs(platform) if pinned[need.name] not in need.specifier]


def test_an_intel_mac_gets_the_last_numba_with_wheels_for_it():
    assert pins(INTEL_MAC)["numba"].startswith("0.62.")


def test_nbconvert_is_new_enough():
    assert any("7.16.4" not in n.specifier for n in needs({}) if n.name == "nbconvert")


def test_no_first_install_depends_on_or_tools():
    assert "[cp]" not in text("environment.yml")
    assert re.search(r"pip install (\S+?)`", text("README.md"))[1] == "."
    asking = [line for line in text("Makefile").replace("\\\n", "").splitlines() if "[cp" in line]
    assert all("|| echo" in line for line in asking)


def test_the_citation_is_of_this_version():
    assert f"\nversion: {gamelab.__version__}\n" in text("CITATION.cff")
    assert re.search(r"^date-released: 20\d\d-\d\d-\d\d$", text("CITATION.cff"), re.MULTILINE)
