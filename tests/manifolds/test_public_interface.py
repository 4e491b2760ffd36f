"""What users may call. `public_interface.txt` may gain a line, and a line an optional argument; any
other change breaks their programs."""

import inspect
import pkgutil
from importlib import import_module
from pathlib import Path

import pytest
from terminal import ROOT

import manifolds

TEXT = (ROOT / "tests/public_interface.txt").read_text("utf-8")
PROMISED = {package: lines for package, *lines in map(str.splitlines, TEXT.split("\n\n"))}


def described(name, thing):
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return name
    signature = inspect.signature(thing)
    plain = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return name + str(signature.replace(parameters=plain, return_annotation=signature.empty))


def interface(package):
    """Each name, and the members that a class does not inherit from another public one."""
    things = {name: getattr(package, name) for name in package.__all__}
    for name, thing in things.items():
        yield described(name, thing)
        for member in sorted(vars(thing)) if inspect.isclass(thing) else ():
            inherited = any(hasattr(x, member) for x in thing.__mro__[1:] if x in things.values())
            if not (inherited or member.startswith(("_", "set_"))):  # scikit-learn adds set_*
                yield described(f"{name}.{member}", getattr(thing, member))


@pytest.mark.parametrize("package", PROMISED)
def test_the_interface_is_the_promised_one(package):
    if package == "manifolds.neural":
        pytest.importorskip("torch")
    assert list(interface(import_module(package))) == PROMISED[package]


def test_every_other_module_is_private():
    root = Path(manifolds.__file__).parent
    folders = [root, *(each.parent for each in root.glob("*/__init__.py"))]
    modules = [x.name for x in pkgutil.iter_modules(map(str, folders)) if not x.ispkg]
    assert len(modules) > 50 and all(name.startswith("_") for name in modules)
