"""The licence of everything that a site bundles. Each text comes from its own package, or else from SPDX's list."""

import html
import json
import re
from collections.abc import Iterator
from email import message_from_bytes
from importlib.metadata import distribution
from typing import Any, NamedTuple

from fabl.experiments.charts.figures import plotly_script
from fabl.site.packages import PYODIDE, Files, NpmPackage

_LICENCE_FILE = re.compile(r"(^|[/_])(licen[cs]es?|copying|notice|authors)\b(?!.*\.py[ci]?$)", re.IGNORECASE)
_INDEX = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Licences · FABL Lab</title>
<link rel="icon" href="data:,">
<style>body {{ font: 1rem/1.6 system-ui, sans-serif; max-width: 42rem; margin: 2rem auto; padding: 0 1rem }}</style>
<main>
<h1>Licences</h1>
<p>This site of <a href="../">FABL Lab</a> carries other people's software. Each name leads to its licence.
<ul>
{items}
</ul>
</main>
"""


class _Part(NamedTuple):
    name: str
    licence: str
    """As an SPDX expression."""
    source: str
    notice: str
    texts: Files | None = None
    """The package's own licence files."""


# Pyodide's package has no licence file, for itself or for what it is built from.
_IN_PYODIDE = [
    _Part("Hiwire", "MPL-2.0", "https://github.com/pyodide/hiwire", "By Hood Chatham"),
    _Part("error-stack-parser", "MIT", "https://github.com/stacktracejs", "© Eric Wendelin and other contributors"),
    _Part("Emscripten", "MIT OR NCSA", "https://github.com/emscripten-core/emscripten", "© Emscripten authors"),
    _Part("MiniLZ4", "MIT", "https://github.com/pierrec/node-lz4", "© Pierre Curto"),
    _Part("musl", "MIT", "https://musl.libc.org/", "© Rich Felker, et al."),
    _Part("LLVM runtime libraries", "Apache-2.0 WITH LLVM-exception", "https://llvm.org/", "By the LLVM Project"),
    _Part("bzip2", "bzip2-1.0.6", "https://sourceware.org/bzip2/", "© Julian R Seward"),
    _Part(
        "Expat",
        "MIT",
        "https://libexpat.github.io/",
        "© Thai Open Source Software Center Ltd, Clark Cooper, Expat maintainers",
    ),
    _Part(
        "HACL*",
        "MIT",
        "https://github.com/hacl-star/hacl-star",
        "© INRIA, CMU, Microsoft Corporation, HACL* Contributors",
    ),
    _Part("libffi", "MIT", "https://github.com/libffi/libffi", "© Anthony Green, Red Hat, Inc and others"),
    _Part("liblzma", "0BSD", "https://tukaani.org/xz/", "By the XZ Utils authors and contributors"),
    _Part("mpdecimal", "BSD-2-Clause", "https://www.bytereef.org/mpdecimal/", "© Stefan Krah"),
    _Part("SQLite", "blessing", "https://sqlite.org/", "In the public domain"),
    _Part("Unicode data", "Unicode-3.0", "https://www.unicode.org/", "© Unicode, Inc."),
    _Part("zlib", "Zlib", "https://zlib.net/", "© Jean-loup Gailly and Mark Adler"),
    _Part("Zstandard", "BSD-3-Clause", "https://github.com/facebook/zstd", "© Meta Platforms, Inc. and affiliates"),
]
# A table inside latex2mathml.
_SYMBOLS = _Part("unimathsymbols", "LPPL-1.3c", "https://milde.users.sourceforge.net/LUCR/Math/", "© 2011 Günter Milde")


def licences(pyodide: Files, wheels: Files, editor: dict[NpmPackage, Files], standard: Files) -> Files:
    """`standard` is SPDX's list."""
    files: Files = {}
    items = []
    for part in (*_runtime(pyodide), *_in_wheels(wheels), _SYMBOLS, *_from_npm(editor), *_installed()):
        name = re.sub(r"[^a-z0-9]+", "-", part.name.lower()).strip("-") + ".txt"
        # The mark at the start tells a browser the encoding, which a static host does not.
        files[f"licences/{name}"] = _text_of(part, standard).encode("utf-8-sig")
        title, source = html.escape(part.name), html.escape(part.source)
        items.append(f'<li><a href="{name}">{title}</a> · <a href="{source}" aria-label="Source of {title}">source</a>')
    return files | {"licences/index.html": _INDEX.format(items="\n".join(items)).encode()}


def _text_of(part: _Part, standard: Files) -> str:
    texts = {name: text.decode(errors="replace") for name, text in sorted((part.texts or {}).items())}
    # SPDX's list has no exceptions. They only allow more.
    for name in sorted(set(re.findall(r"[\w.-]+", re.sub(r"\b(AND|OR|WITH [\w.-]+)\b", "", part.licence)))):
        texts[f"The standard text of {name}"] = json.loads(standard[f"licenses/{name}.json"])["licenseText"]
    head = [part.name, part.notice, part.licence and f"Licence: {part.licence}", f"Its source code is at {part.source}"]
    return "\n".join(filter(None, head)) + "".join(f"\n\n===== {name} =====\n\n{text}" for name, text in texts.items())


def _runtime(pyodide: Files) -> list[_Part]:
    python = json.loads(pyodide["pyodide-lock.json"])["info"]["python"]
    credit = (
        "© 2001 Python Software Foundation. All rights reserved.\n"
        "Pyodide has adapted it for browsers. Here its library is compiled, and unused modules are left out.\n"
        f"The notices of the smaller works in it are at https://docs.python.org/release/{python}/license.html"
    )
    source = f"https://github.com/pyodide/pyodide/tree/{PYODIDE.version}"
    return [
        _Part(f"Pyodide {PYODIDE.version}", "MPL-2.0", source, "© Pyodide contributors and Mozilla"),
        _Part(f"CPython {python}", "Python-2.0.1", f"https://github.com/python/cpython/tree/v{python}", credit),
        *_IN_PYODIDE,
    ]


def _in_wheels(wheels: Files) -> Iterator[_Part]:
    for folder in (name.removesuffix("METADATA") for name in wheels if name.endswith(".dist-info/METADATA")):
        about = message_from_bytes(wheels[f"{folder}METADATA"])
        names = [line.split(",")[0] for line in wheels[f"{folder}RECORD"].decode().splitlines()]
        title, source = f"{about['Name']} {about['Version']}", _on_pypi(about["Name"], about["Version"])
        if texts := {name: wheels[name] for name in names if _LICENCE_FILE.search(name)}:
            yield _Part(title, "", source, "", texts)
        else:
            yield _Part(title, about["License-Expression"] or about["License"], source, f"© {about['Author']}")
        for bill in (name for name in names if name.endswith(".cyclonedx.json")):
            yield _compiled_into(about["Name"], source, json.loads(wheels[bill])["components"])


def _compiled_into(package: str, source: str, components: list[dict[str, Any]]) -> _Part:
    """From a wheel's bill of materials."""
    terms = [" AND ".join(entry["expression"] for entry in component["licenses"]) for component in components]
    lines = [
        f"{component['name']} {component['version']}, by {component.get('author', 'its authors')}: {term}"
        for component, term in zip(components, terms, strict=True)
    ]
    licence = " AND ".join(f"({term})" for term in sorted(set(terms)))
    return _Part(f"Libraries in {package}", licence, source, "\n".join(lines))


def _from_npm(packages: dict[NpmPackage, Files]) -> Iterator[_Part]:
    for (name, version, _), files in packages.items():
        source = f"https://www.npmjs.com/package/{name}/v/{version}"
        yield _Part(f"{name} {version}", "", source, "", {"LICENSE": files["LICENSE"]})


def _installed() -> list[_Part]:
    """These come from the packages of the computer that builds."""

    def texts_of(package: str) -> Files:
        paths = [path for path in distribution(package).files or () if path.parts[0].endswith("-info")]
        return {path.name: path.read_binary() for path in paths if _LICENCE_FILE.search(path.name)}

    script = plotly_script().read_bytes()
    notices = {
        "The notices in plotly.min.js": b"\n\n".join(re.findall(rb"\A/\*.*?\*/|^/\*!.*?\*/", script, re.S | re.M))
    }
    plotly = "It includes other libraries, such as D3 (BSD and ISC) and MapLibre GL JS (BSD)."
    numba = "The lab's kernels hold code that numba has generated, and parts of numba's own."
    return [
        _Part(
            "Plotly.js",
            "MIT AND BSD-3-Clause AND ISC",
            "https://github.com/plotly/plotly.js",
            plotly,
            notices | texts_of("plotly"),
        ),
        _Part("numba", "", _on_pypi("numba", distribution("numba").version), numba, texts_of("numba")),
    ]


def _on_pypi(package: str, version: str) -> str:
    return f"https://pypi.org/project/{package}/{version}/"
