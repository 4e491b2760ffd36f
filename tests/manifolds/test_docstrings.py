"""Every public name has a numpydoc docstring, and its example runs as it stands."""

import doctest
import inspect
import re
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec

import pytest
from terminal import ROOT

PACKAGES = ["manifolds", "manifolds.convergence", "manifolds.learning", "manifolds.study"]
PACKAGES += ["manifolds.experiments"]
PACKAGES += ["manifolds.neural"] if find_spec("torch") else []


def public_things():
    """With the methods and properties that a class does not take from another."""
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            yield name, (thing := getattr(package, name))
            for member in vars(thing) if inspect.isclass(thing) else ():
                found = getattr(thing, member, None)
                is_new = not any(hasattr(x, member) for x in thing.__mro__[1:] if x in BASES)
                is_code = inspect.isroutine(found) or isinstance(found, property)
                is_code &= not isinstance(found, cached_property)  # listed as an attribute
                if is_code and is_new and not member.startswith(("_", "set_")):
                    yield f"{name}.{member}", found


BASES = [import_module("manifolds").Manifold, import_module("manifolds.study").Source]
THINGS = dict(public_things())


def parts(thing):
    _, *pieces = re.split(r"\n\n(\w+)\n-+\n", inspect.getdoc(thing))
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def arguments(thing):
    if isinstance(thing, property):
        return []
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return ["message"]
    return [name for name in inspect.signature(thing).parameters if name != "self"]


@pytest.mark.parametrize("name", THINGS)
def test_it_describes_each_argument_and_what_it_returns(name):
    found = parts(THINGS[name])
    headings = re.findall(r"^\S[^:\n]*", found.get("Parameters", ""), re.MULTILINE)
    described = [word for line in headings for word in re.findall(r"\w+", line)]
    assert sorted(described) == sorted(arguments(THINGS[name]))
    assert "Returns" in found or inspect.isclass(THINGS[name])


@pytest.mark.parametrize("name", THINGS)
def test_its_example_runs(name, monkeypatch):
    monkeypatch.chdir(ROOT)  # some read the published run
    example = doctest.DocTestParser().get_doctest(
        parts(THINGS[name])["Examples"], {}, name, name, 0
    )
    report = []
    failed, tried = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(
        example, out=report.append
    )
    assert tried > 1 and not failed, "".join(report)
