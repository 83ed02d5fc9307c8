from types import SimpleNamespace

from minepot.server.net import listener


def have(monkeypatch, folder, adapters, routes=(), down=()):
    """Give the machine these adapters, each with its addresses."""
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in ips])
        for name, ips in adapters.items()
    ]
    addresses = {name: [SimpleNamespace(address=ip) for ip in ips] for name, ips in adapters.items()}
    states = {name: SimpleNamespace(isup=name not in down) for name in adapters}
    monkeypatch.setattr(listener.ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(listener.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(listener.psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(listener, "_ROUTES", folder / "route")
    lines = [f"{name}\t{to}\t0101A8C0\t0003\t0\t0\t{metric}\t{to}\t0\t0\t0\n" for name, to, metric in routes]
    if routes:
        heading = "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n"
        (folder / "route").write_text(heading + "".join(lines))


def test_addresses_to_share_put_the_home_network_before_bridges_and_vpns(monkeypatch, tmp_path):
    adapters = {
        "lo": ["127.0.0.1", ("::1", 0, 0)],
        "docker0": ["172.17.0.1"],
        "VirtualBox Host-Only Network": ["192.168.56.1"],
        "eth0": [("fe80::1", 0, 2), ("fd00::5", 0, 0), "10.1.1.1"],
        "wlan0": ["192.168.1.20"],
    }
    have(monkeypatch, tmp_path, adapters)
    assert listener._own_hosts() == ["192.168.1.20", "10.1.1.1", "fd00::5", "192.168.56.1", "172.17.0.1"]


def test_the_default_routes_address_comes_first_and_an_adapter_that_is_down_is_left_out(
    monkeypatch, tmp_path
):
    adapters = {
        "eth0": ["10.1.1.1"],
        "eth1": ["192.168.7.7"],
        "wlan0": ["192.168.1.20"],
        "tun0": ["10.8.0.2"],
    }
    routes = [("wlan0", "00000000", 600), ("eth0", "00000000", 100), ("wlan0", "0001A8C0", 0)]
    have(monkeypatch, tmp_path, adapters, routes, down=["eth1"])
    assert listener._own_hosts() == ["10.1.1.1", "192.168.1.20", "10.8.0.2"]
    have(monkeypatch, tmp_path, adapters, [("tun0", "00000000", 50), *routes], down=["eth1"])
    assert listener._own_hosts() == ["192.168.1.20", "10.1.1.1", "10.8.0.2"]
