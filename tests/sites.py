"""A real `fabl site`, served under a sub-path by `python -m http.server`, which sets no headers of ours."""

import gzip
import io
import json
import re
import subprocess
import sys
import zipfile


def build(folder, *arguments):
    subprocess.run([sys.executable, "-m", "fabl", "site", *map(str, (folder, *arguments))], check=True)
    return folder


def unpacked(name, content):
    """Every file, also those in archives."""
    if name.endswith(".bin"):
        data = io.BytesIO(gzip.decompress(content))
        for inner, size in json.loads(data.read(int.from_bytes(data.read(4), "little"))):
            yield from unpacked(inner, data.read(size))
    elif name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from ((inner, archive.read(inner)) for inner in archive.namelist())
    else:
        yield name, content


class StaticHost:
    def __init__(self, site, port=0):
        """It serves the folder above the site."""
        command = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", site.parent]
        self.process = subprocess.Popen(
            [*command, str(port)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
        )
        self.port = int(re.search(r"port (\d+)", self.process.stdout.readline())[1])
        self.folder, self.url = site, f"http://127.0.0.1:{self.port}/{site.name}/"

    def address(self, page):
        """As the pages link to each other. `page` may have a fragment, as in "othello#race"."""
        return self.url + re.sub(r"^\w+", r"\g<0>.html", page)

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
