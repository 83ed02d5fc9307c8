"""A server's options and certificate are read at its start, and again at each reload."""

from pathlib import Path
from typing import Any

from attrs import evolve, fields_dict, frozen

from ..config import ServerConfig
from .certificate import Certificate, load_certificate
from .config_file import OptionsError
from .options import Options, load_options

NEED_A_RESTART = (
    "host",
    "port",
    "web",
    "proxy_protocol",
    "data",
    "no_data",
    "keep_matches",
    "keep_megabytes",
    "metrics_host",
    "metrics_port",
    "log_format",
    "trace",
    "seed",
    "allow_fixed_boards",
)


@frozen
class Configuration:
    file: Path | None
    flags: dict[str, Any]
    options: Options
    config: ServerConfig
    certificate: Certificate | None

    @classmethod
    def read(cls, file: Path | None, flags: dict[str, Any], *, allow_empty: bool = True) -> "Configuration":
        """Read the file with the flags on top, or raise `OptionsError` or `TlsError`."""
        options, config = load_options(file, flags, allow_empty=allow_empty)
        return cls(file, flags, options, config, load_certificate(options))

    def read_again(self) -> tuple["Configuration", list[str]]:
        """Return what a running server can take from the files now, and the changed keys that it cannot.

        It raises as `read` does.
        """
        if self.file and self.file.exists() and not self.file.is_file():
            # Reading a pipe would block the server.
            raise OptionsError(f"{self.file}: it is not a plain file, so it cannot be read again.")
        nothing_to_lose = self.options == Options(**self.flags)
        fresh = Configuration.read(self.file, self.flags, allow_empty=nothing_to_lose)
        held_back = [key for key in fresh.keys_changed_since(self) if key in NEED_A_RESTART]
        if (fresh.certificate is None) != (self.certificate is None):
            held_back += ["tls_cert", "tls_key"]
            fresh = evolve(fresh, certificate=self.certificate)
        kept = {key: getattr(self.options, key) for key in held_back}
        kept_in_config = {key: value for key, value in kept.items() if key in fields_dict(ServerConfig)}
        options, config = evolve(fresh.options, **kept), evolve(fresh.config, **kept_in_config)
        return evolve(fresh, options=options, config=config), held_back

    def keys_changed_since(self, old: "Configuration") -> list[str]:
        return [
            key for key in fields_dict(Options) if getattr(self.options, key) != getattr(old.options, key)
        ]
