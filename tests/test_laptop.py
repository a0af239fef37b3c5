"""What differs on a teacher's own Windows or macOS laptop, with the system stood in for."""

import asyncio
import site
import sys
from types import SimpleNamespace as Fake

import pytest
from ifaddr import IP, Adapter

import run
from puzzleswiss import config, network
from puzzleswiss.environment import SetupError
from puzzleswiss.fide import matching
from puzzleswiss.models.base import db
from puzzleswiss.storage import local_disk
from puzzleswiss.web.servers.windows_loop import next_caller
from tests.command import puzzleswiss


def test_the_wifi_beats_vpns_virtual_machines_and_adapters_that_are_down(monkeypatch):
    adapters = {
        "Ethernet 2": ("Cisco AnyConnect Adapter", "10.0.0.2"),
        "vEthernet (WSL)": ("Hyper-V Ethernet Adapter", "172.17.0.1"),
        "Ethernet": ("Realtek PCIe GbE", "10.1.1.1"),
        "Dock": ("Realtek USB GbE", "192.168.100.7"),
        "Dock 2": ("Realtek USB GbE", "192.168.20.7"),
        "WLAN": ("Intel(R) Wi-Fi 6 AX201", "192.168.200.23"),
        "Unplugged": ("Realtek USB GbE", "169.254.3.4"),
    }
    found = [Adapter(name, kind, [IP(ip, 24, name)]) for name, (kind, ip) in adapters.items()]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: {"Ethernet": Fake(isup=False)})
    ranked = [each.adapter for each in network.local_addresses.__wrapped__()]
    assert ranked == ["WLAN", "Dock 2", "Dock", "Ethernet 2", "vEthernet (WSL)"]
    found.append(Adapter("", "Microsoft Wi-Fi Direct Virtual", [IP("192.168.137.1", 24, "LAN 2")]))
    assert network.local_addresses.__wrapped__()[0].kind == "hotspot"


def test_the_installed_path_is_found_in_any_code_page(monkeypatch, tmp_path):
    monkeypatch.setattr(run, "ROOT", tmp_path / "Łucja Ávila")
    packages = run.ROOT / ".venv/Lib/site-packages"
    packages.mkdir(parents=True)
    (note := packages / "_editable_impl_puzzleswiss.pth").write_text(str(run.ROOT), "utf-8")
    run.make_path_relative()
    monkeypatch.setattr(sys, "path", [])
    site.addsitedir(packages, set())
    assert note.read_bytes().isascii() and str(run.ROOT) in sys.path


def test_pairs_are_found_without_rustworkx(monkeypatch):
    monkeypatch.setattr(matching, "HAS_RUSTWORKX", False)
    monkeypatch.setitem(sys.modules, "rustworkx", None)
    edges = [(1, 2, 1), (2, 3, 9), (3, 4, 1)]
    assert matching.best_matching(edges, most_pairs=True) == {1: 2, 3: 4}


def test_data_leaves_the_store_pythons_folder_and_other_pythons_find_it(monkeypatch, tmp_path):
    (hidden := tmp_path / "AppData").mkdir()
    (hidden / "secret-key").write_text("kept")
    monkeypatch.setattr(config, "user_data_path", lambda *_, **__: hidden)
    monkeypatch.setattr(config.Path, "home", lambda: tmp_path)
    monkeypatch.setattr(config, "sys", python := Fake(platform="win32", base_prefix="C:/Python"))
    assert config.usual_folder() == hidden
    for python.base_prefix in "C:/Program Files/WindowsApps/Python", "C:/Python":
        assert (config.usual_folder() / "secret-key").read_text() == "kept"
        assert not hidden.exists()


def test_synced_and_network_folders_are_refused(monkeypatch, tmp_path):
    synced = tmp_path / "OneDrive - Hill School" / "data"
    result = puzzleswiss("serve", "--host", "127.0.0.1", "--port", "0", "--data", synced)
    assert "network or synced folder" in result.output and not list(synced.glob("*.sqlite3"))
    mounts = [Fake(mountpoint="/", fstype="ext4"), Fake(mountpoint="/staff", fstype="cifs")]
    monkeypatch.setattr(local_disk.psutil, "disk_partitions", lambda all: mounts)
    local_disk.insist_on(tmp_path)
    with pytest.raises(SetupError):
        local_disk.insist_on(config.Path("/staff/data"))


def test_commits_reach_the_disk_on_macos(school):
    with school.app.app_context():
        if db.engine.name == "sqlite":
            assert db.session.connection().exec_driver_sql("PRAGMA fullfsync").scalar() == 1


def test_a_device_with_a_wrong_date_stays_signed_in(school):
    assert school.teacher().client.get_cookie("puzzleswiss").max_age == 14 * 86_400


def test_a_caller_who_hangs_up_does_not_end_the_listening():
    hung_up, closed = OSError(), OSError()
    hung_up.winerror = 64
    failures = [closed, hung_up]

    async def accept():
        raise failures.pop()

    with pytest.raises(OSError) as raised:
        asyncio.run(next_caller(accept))
    assert raised.value is closed
