"""Calls scrubd from Python, unary, streaming and with placeholders. The README one folder up says how to run it."""

import re
import sys
from collections.abc import Iterable, Iterator

import grpc
from scrubd.v1 import scrubd_pb2, scrubd_pb2_grpc


def sanitize(stub: scrubd_pb2_grpc.SanitizerServiceStub, text: str) -> str:
    return stub.Sanitize(scrubd_pb2.SanitizeRequest(text=text), timeout=10).text


def sanitize_stream(stub: scrubd_pb2_grpc.SanitizerServiceStub, pieces: Iterable[str]) -> Iterator[str]:
    requests = (scrubd_pb2.SanitizeStreamRequest(text=piece) for piece in pieces)
    return (reply.text for reply in stub.SanitizeStream(requests))


def hide(stub: scrubd_pb2_grpc.SanitizerServiceStub, text: str, values: dict[str, str]) -> str:
    """Puts placeholders in the place of secrets. `values` gains what each stands for, which no reply says."""
    options = scrubd_pb2.Options(placeholders=True)
    reply = stub.Sanitize(scrubd_pb2.SanitizeRequest(text=text, options=options), timeout=10)
    data = text.encode()  # Offsets count bytes.
    for finding in reply.findings:
        if finding.replacement:
            bounds = [finding.start, *finding.gaps, finding.end]
            parts = (data[start:end] for start, end in zip(bounds[::2], bounds[1::2]))
            values[finding.replacement] = b"".join(parts).decode()
    return reply.text


def restore(text: str, values: dict[str, str]) -> str:
    return re.sub("|".join(values), lambda match: values[match[0]], text) if values else text


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051"
    token = "ghp_" + "Zx9" * 12
    # A proxy meant for downloads must not be handed unsanitized text.
    with grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)]) as channel:
        stub = scrubd_pb2_grpc.SanitizerServiceStub(channel)
        try:
            print(sanitize(stub, f"unary: {token} at the café"))
            print("".join(sanitize_stream(stub, ["stream: ", token[:2], token[2:20], token[20:], " done"])))
            values: dict[str, str] = {}
            prompt = hide(stub, f"café {token}", values)
            print("for the model:", prompt)
            answer = f"gh auth login {prompt.split()[1]}"  # As a model might write it.
            print("for the tool:", restore(answer, values))
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")


if __name__ == "__main__":
    main()
