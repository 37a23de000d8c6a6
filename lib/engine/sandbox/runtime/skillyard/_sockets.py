"""In a run that has sockets: trusts the broker's certificate, and reports the broker's errors as such."""

from __future__ import annotations

from typing import Any

from ._channel import CapabilityError
from ._imports import on_import

# See network/error-line.ts.
ERROR_LINE = "HTTP/1.1 Skillyard "


def patch_http_client(module: Any) -> None:
    real_begin = module.HTTPResponse.begin

    def begin(self: object) -> None:
        try:
            real_begin(self)
        except module.BadStatusLine as error:
            line: str = error.line.encode("latin-1").decode(errors="replace")
            if not line.startswith(ERROR_LINE):
                raise
            code, _, message = line.removeprefix(ERROR_LINE).strip().partition(": ")
            raise CapabilityError(code, message) from None

    module.HTTPResponse.begin = begin


def patch_urllib(module: Any) -> None:
    real_open = module.AbstractHTTPHandler.do_open

    def do_open(*args: object, **options: object) -> object:
        try:
            return real_open(*args, **options)
        except CapabilityError as error:
            # As for a host that can't be reached.
            raise module.URLError(error) from error

    module.AbstractHTTPHandler.do_open = do_open


def use_sockets(authority_file: str) -> None:
    def patch_ssl(module: Any) -> None:
        # Many clients bring their own list of authorities, such as certifi's.
        real_load = module.SSLContext.load_verify_locations

        def load_verify_locations(self: object, *_args: object, **_options: object) -> None:
            real_load(self, authority_file)

        module.SSLContext.load_verify_locations = load_verify_locations

    on_import("ssl", patch_ssl)
    on_import("http.client", patch_http_client)
    on_import("urllib.request", patch_urllib)
