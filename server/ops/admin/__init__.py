"""This package holds both ends of `minepot admin`.

A loopback connection carries one instruction and one reply, and each is a line of JSON.
"""
