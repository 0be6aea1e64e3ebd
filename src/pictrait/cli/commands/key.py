"""pictrait key"""

from typing import Annotated

import typer

from pictrait.api.keys.v1 import keys_pb2 as pb
from pictrait.api.keys.v1.keys_pb2_grpc import KeysServiceStub
from pictrait.cli.deployment import calling
from pictrait.cli.job_progress import every
from pictrait.cli.options import Json, Server, number, text
from pictrait.cli.output import local_time, remark, say, show_list, show_result

app = typer.Typer()


@app.command()
def create(
    label: Annotated[str, typer.Argument(metavar="LABEL", help="Who or what will use the key.")],
    role: Annotated[str, text("ROLE", "predictor, viewer, researcher or admin.")],
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Make a key and print its secret, which cannot be shown again."""
    with calling(server, KeysServiceStub, "quiz") as keys:
        key = keys.CreateKey(pb.CreateKeyRequest(label=label, role=role))
    remark(f"Made the {key.role} key {key.id}. Keep its secret: it cannot be shown again.")
    show_result(key, as_json, key.secret)


@app.command()
def token(
    seconds: Annotated[int, number("How long it works.", most=86_400)] = 900,
    model: Annotated[str, text("NAME", "The only face model that it can use, such as starter.")] = "",
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Print a short-lived token that can only predict and explain faces."""
    with calling(server, KeysServiceStub, "quiz") as keys:
        minted = keys.MintToken(pb.MintTokenRequest(lifetime_seconds=seconds, model=model))
    if not model:
        remark("Whoever has this token can use any face model whose name they know. --model limits it to one.")
    show_result(minted, as_json, minted.secret)


@app.command("list")
def list_keys(as_json: Json = False, server: Server = None) -> None:
    """List the keys."""
    with calling(server, KeysServiceStub, "quiz") as keys:
        found = every(keys.ListKeys, pb.ListKeysRequest(), "keys")
        header = ("id", "role", "label", "made")
        show_list(found, as_json, header, lambda key: [(key.id, key.role, key.label, local_time(key.create_time))])


@app.command()
def revoke(
    key_id: Annotated[str, typer.Argument(metavar="ID", help="The key's id, from `key list`.")], server: Server = None
) -> None:
    """Revoke a key and the tokens minted with it."""
    with calling(server, KeysServiceStub, "quiz") as keys:
        keys.RevokeKey(pb.RevokeKeyRequest(id=key_id))
    say(f"Revoked {key_id}.")
