"""Where clients seem to come from. These are only ever labels on connections in memory."""

PRIVATE_HOSTS = ["127.0.0.1", "192.168.1.7", "192.168.1.8", "10.0.0.1"]
PUBLIC_HOSTS = {"8.8.8.8": "8.8.8.8", "2600::1": "2600::/64", "2600::2": "2600::/64"}
# What each address is counted and banned under. None stands for the server itself.
GROUP_OF = {None: None, **{host: host for host in PRIVATE_HOSTS}, **PUBLIC_HOSTS}
HOSTS = [host for host in GROUP_OF if host]
