"""Terminals that close, macOS's few open files, and Windows, which is played by mocks."""

import contextlib
import errno
import platform
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from fabl.errors import InputError
from fabl.web import addresses
from fabl.web import server as web_server
from servers import WINDOWS, Server

ROOT = Path(__file__).parents[2]
FABL = (sys.executable, "-m", "fabl")
not_on_windows = pytest.mark.skipif(WINDOWS, reason="Windows has neither SIGHUP nor this limit")


def answers(server):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(server.url, timeout=90) as reply:
        return reply.status == 200


def family_of(server):
    assert answers(server)
    parent = psutil.Process(server.process.pid)
    return [parent, *parent.children()]


def still_running(processes, seconds):
    for _ in range(10 * seconds):
        for process in list(processes):
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.status() != psutil.STATUS_ZOMBIE:
                    continue
            processes = [other for other in processes if other is not process]
        psutil.wait_procs(processes, timeout=0.1)
    return processes


@not_on_windows
@pytest.mark.parametrize("workers", [1, 2])
def test_closing_the_terminal_ends_the_server(workers):
    usual = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests themselves may run under nohup
    with Server("--workers", workers) as server:
        signal.signal(signal.SIGHUP, usual)
        family = family_of(server)
        server.process.send_signal(signal.SIGHUP)
        assert still_running(family, 30) == []


@not_on_windows
def test_under_nohup_the_server_and_its_workers_go_on():
    with Server("--workers", 2, command=("nohup", *FABL), stdin=subprocess.DEVNULL) as server:
        family = family_of(server)
        for process in family:
            process.send_signal(signal.SIGHUP)
        assert still_running(family, 1) == family
        assert family_of(server) == family


@not_on_windows
def test_a_class_can_join_though_the_shell_allows_few_open_files():
    few_files = ("sh", "-c", 'ulimit -S -n 64 && exec "$@"', "sh", *FABL)
    with Server(command=few_files) as server, contextlib.ExitStack() as class_:
        links = [class_.enter_context(socket.create_connection(("127.0.0.1", server.port), 90)) for _ in range(100)]
        for link in links:
            link.sendall(b"GET /static/favicon.svg HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert [link.recv(12) for link in links] == [b"HTTP/1.1 200"] * 100


@pytest.fixture
def reserved(monkeypatch):
    """Ports that the system refuses, with the error for each. The others give their number for a socket."""
    ports = {}

    def create_server(address, **_):
        if address[1] in ports:
            raise OSError(ports[address[1]], "refused")
        return address[1]

    monkeypatch.setattr(socket, "create_server", create_server)
    return ports


@pytest.mark.parametrize("refusal", [errno.EACCES, 10013])
def test_reserved_ports_are_passed_over(reserved, refusal):
    reserved |= {8000: errno.EADDRINUSE, 8001: refusal}
    assert addresses.listen("127.0.0.1", None) == 8002
    with pytest.raises(InputError, match="Port 8001 is reserved by the system"):
        addresses.listen("127.0.0.1", 8001)
    reserved |= dict.fromkeys(range(7981, 8181), refusal)
    assert addresses.listen("127.0.0.1", None) == 0


@pytest.mark.parametrize("real", ["Wi-Fi", "Ethernet", "vEthernet (External Switch)"])
def test_the_qr_code_names_the_real_adapter_on_windows(monkeypatch, real):
    adapters = {
        "VirtualBox Host-Only Network": ("08-00-27-00-10-20", "192.168.99.1"),
        "Ethernet 2": ("0A-00-27-00-00-0C", "192.168.56.1"),
        "VMware Network Adapter VMnet8": ("00-50-56-C0-00-08", "192.168.137.1"),
        "Ethernet 3": ("00-50-56-C0-00-01", "192.168.80.1"),
        "vEthernet (WSL)": ("00-15-5D-01-02-03", "172.20.16.1"),
        "Local Area Connection* 1": ("3C-A9-F4-01-02-04", "169.254.3.4"),
        real: ("3C-A9-F4-01-02-03", "10.1.2.3"),
    }
    entries = {
        name: [SimpleNamespace(family=psutil.AF_LINK, address=mac), SimpleNamespace(family=socket.AF_INET, address=ip)]
        for name, (mac, ip) in adapters.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True)))
    urls = addresses.join_urls(SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8000)))
    assert (urls[0], len(urls)) == ("http://10.1.2.3:8000/", len(adapters))


@pytest.mark.parametrize(
    ("system", "flags", "workers"),
    [("Windows", [], 1), ("Windows", ["--workers", 3], 1), ("Darwin", ["--workers", 3], 3)],
)
def test_windows_serves_a_class_from_one_process(cli, monkeypatch, system, flags, workers):
    served = []
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(web_server, "serve", lambda listener, _, count: (listener.close(), served.append(count)))
    outcome = cli("serve", "--no-browser", "--port", 0, "--public-url", "https://lab.example", *flags)
    assert served == [workers]
    assert ("On Windows, one process" in outcome.out) == (system == "Windows" and bool(flags))


def test_every_test_file_loads_without_the_signals_that_windows_lacks():
    script = (
        "import signal, sys, psutil, pytest, servers, uvicorn\n"
        "for name in ('SIGKILL', 'SIGHUP', 'SIGSTOP', 'SIGCONT', 'SIGQUIT'): vars(signal).pop(name, None)\n"
        "sys.exit(pytest.main(['--collect-only', '-qq', '--assert=plain', '-p', 'no:cacheprovider']))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT / "tests", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_test_command_installs_no_system_package(monkeypatch):
    commands = []

    def run(command, **_):
        commands.append(" ".join(map(str, command)))
        return SimpleNamespace(returncode=0, stdout="")

    monkeypatch.delenv("CHROMIUM", raising=False)
    monkeypatch.setattr(shutil, "which", lambda name: name if name == "apt-get" else None)
    monkeypatch.setattr("os.geteuid", lambda: 0, raising=False)
    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr("venv.create", lambda *_, **__: None)
    monkeypatch.setattr(Path, "write_text", lambda *_: None)
    monkeypatch.setattr(sys, "argv", ["run", "--install-only"])
    runpy.run_path(str(ROOT / "tests" / "run"), run_name="__main__")
    assert commands[-1].endswith("-m playwright install --only-shell chromium")
    assert not any("apt-get" in command for command in commands)


def test_the_version_is_the_projects(cli):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    outcome = cli("--version")
    assert (outcome.code, outcome.out) == (0, f"fabl {version}\n")
