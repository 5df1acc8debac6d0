"""Functions that another process can import by name."""

import os
import threading
from pathlib import Path

import psutil

from fabl.runtime.compiling import kernel


def square(number):
    return number * number


def cube(number):
    return number * number * number


def rehearsal():
    kernel(square)(3)
    with Path(os.environ["REHEARSALS"]).open("a") as log:
        log.write(f"{psutil.Process().nice():d}\n")


def endless_rehearsal():
    rehearsal()
    threading.Event().wait()
