"""Downloading and keeping a model, against a small hub on this machine."""

import errno
import hashlib
import os
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import close_session, constants

from goed_desktop.base import locations
from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.base.progress import Cancelled
from goed_desktop.vision.networks.download import Source
from goed_desktop.vision.networks.model import DOWNLOADING, Model

WEIGHTS = b"weights " * 1000
MODEL = Model(
    name="toy",
    repository="someone/toy",
    revision="a" * 40,
    sources=(Source("weights.bin", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest()),),
    convert=lambda sources: iter([("converted", sources["weights.bin"].read_bytes().upper())]),
)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.headers))
        self.send_response(200)
        self.send_header("X-Repo-Commit", MODEL.revision)
        self.send_header("ETag", MODEL.sources[0].sha256)
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


class HubBehindProxy(Hub):
    """Greets as a SOCKS5 proxy does, and then answers for the hub itself."""

    def handle(self):
        self.rfile.read(3)
        self.wfile.write(b"\5\0")
        self.server.requests.append(("SOCKS", self.rfile.read(10)))
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()


def point_at(port, monkeypatch):
    address = f"http://127.0.0.1:{port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "models_folder", lambda: tmp_path / "models")
    monkeypatch.setattr(locations, "resource", lambda name: tmp_path / "shipped" / name)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1000)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.content = [], WEIGHTS
        point_at(server.server_port, monkeypatch)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def downloads(hub):
    return sum(command == "GET" for command, _ in hub.requests)


def converted():
    return MODEL.path("converted").read_bytes()


def test_it_downloads_once_with_progress_and_without_the_users_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    reports = []
    assert not MODEL.is_ready()
    MODEL.prepare(lambda *report: reports.append(report))
    assert {(DOWNLOADING, 4000, 8000), (DOWNLOADING, 8000, 8000)} <= set(reports)
    assert not any("Authorization" in headers for _, headers in hub.requests)
    hub.requests.clear()
    MODEL.prepare()
    assert (converted(), hub.requests) == (WEIGHTS.upper(), [])


def test_a_model_pinned_by_its_hash_alone_is_checked_and_kept(hub):
    hub.content, model = WEIGHTS[::-1], replace(MODEL, revision="main")
    with pytest.raises(ModelUnavailable, match="damaged"):
        model.prepare()
    hub.content = WEIGHTS
    model.prepare()
    shutil.rmtree(model.folder)
    model.prepare()
    assert (converted(), downloads(hub)) == (WEIGHTS.upper(), 2)


def test_only_prepare_starts_the_first_download(hub):
    with pytest.raises(ModelUnavailable, match="not been downloaded"):
        converted()
    assert not hub.requests


def test_with_no_network_it_says_so(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        point_at(deaf.getsockname()[1], monkeypatch)
        with pytest.raises(ModelUnavailable, match="cannot be reached"):
            MODEL.prepare()
    assert not MODEL.is_ready()


@pytest.fixture
def use_proxy(hub, monkeypatch):
    def use_proxy(scheme):
        hub.RequestHandlerClass = HubBehindProxy
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{hub.server_port}/")
        close_session()

    yield use_proxy
    close_session()


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_it_downloads_through_a_socks_proxy(hub, use_proxy, scheme):
    use_proxy(scheme)
    MODEL.prepare()
    assert (converted(), hub.requests[0][0]) == (WEIGHTS.upper(), "SOCKS")


def test_a_proxy_of_another_kind_is_named_as_the_cause(hub, use_proxy):
    use_proxy("socks4")
    with pytest.raises(ModelUnavailable, match="only HTTP and SOCKS5 proxies"):
        MODEL.prepare()
    assert not hub.requests


def test_a_cancelled_download_can_be_started_again():
    def cancel(stage, done, total):
        if done > 2000:
            raise Cancelled

    with pytest.raises(Cancelled):
        MODEL.prepare(cancel)
    assert not MODEL.is_ready()
    MODEL.prepare()
    assert converted() == WEIGHTS.upper()


def test_wrong_bytes_are_refused_and_fetched_again(hub):
    hub.content = WEIGHTS[::-1]
    with pytest.raises(ModelUnavailable, match="damaged"):
        MODEL.prepare()
    hub.content = WEIGHTS
    MODEL.prepare()
    assert converted() == WEIGHTS.upper()


@pytest.mark.parametrize("name", ["converted", "checksums.json"])
@pytest.mark.parametrize("damage", [b"", b"[]", WEIGHTS], ids=["empty", "short", "same size"])
def test_a_damaged_file_is_rebuilt_with_no_network(hub, name, damage):
    MODEL.prepare()
    hub.requests.clear()
    (MODEL.folder / name).write_bytes(damage)
    assert (converted(), hub.requests) == (WEIGHTS.upper(), [])


def test_a_full_disk_leaves_nothing_half_made(monkeypatch):
    def full(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        with pytest.raises(ModelUnavailable, match="the disk is full"):
            MODEL.prepare()
    assert not MODEL.is_ready()
    assert not list(MODEL.folder.iterdir())


def test_several_at_once_share_one_download(hub):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(Model.prepare, [replace(MODEL) for _ in range(3)]))
    assert (converted(), downloads(hub)) == (WEIGHTS.upper(), 1)


def test_a_shipped_model_is_used_where_it_lies():
    MODEL.prepare()
    shipped = locations.resource("models") / MODEL.name
    shutil.move(MODEL.folder, shipped)
    assert MODEL.is_ready()
    assert MODEL.path("converted") == shipped / "converted"
