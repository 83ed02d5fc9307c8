"""Both ends of `minepot admin`: one order and one reply on a loopback connection, each a line of JSON."""

__all__: list[str] = []
