from types import SimpleNamespace

from minepot.server.net import listener


def test_addresses_to_share_put_the_home_network_before_bridges_and_vpns(monkeypatch):
    adapters = {
        "lo": ["127.0.0.1", ("::1", 0, 0)],
        "docker0": ["172.17.0.1"],
        "VirtualBox Host-Only Network": ["192.168.56.1"],
        "eth0": [("fe80::1", 0, 2), ("fd00::5", 0, 0), "10.1.1.1"],
        "wlan0": ["192.168.1.20"],
    }
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in ips])
        for name, ips in adapters.items()
    ]
    monkeypatch.setattr(listener.ifaddr, "get_adapters", lambda: found)
    assert listener._own_hosts() == ["192.168.1.20", "10.1.1.1", "fd00::5", "192.168.56.1", "172.17.0.1"]
