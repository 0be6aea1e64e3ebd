"""Calls to a running faces service."""

import numpy as np
import psutil

from pictrait.api.faces.v1.models_pb2 import RatedPhotos
from pictrait.api.keys.v1.keys_pb2 import MintTokenRequest
from pictrait.api.keys.v1.keys_pb2_grpc import KeysServiceStub
from pictrait.runtime.files.transfer import upload
from tests.faces.photos import as_file, portrait_pixels

# The portrait cut from here on passes for other photos.
OTHER_TOP = 0
LIGHT = np.linspace(0.3, 1, 32)


def visitor_token(server, seconds=900):
    return server.connect("quiz").stub(KeysServiceStub).MintToken(MintTokenRequest(lifetime_seconds=seconds)).secret


def resident_bytes(server):
    return psutil.Process(server.children.processes["faces"].pid).memory_info().rss


def lit(light, top=20):
    return as_file((portrait_pixels()[top : top + 210, 23:233] * light).astype(np.uint8))


def simulated_files(top=20):
    """One cropped portrait in more and more light, with simulated ratings that follow the light."""
    rows = "".join(f"{at}.png,{100 * light:.1f},{9 - 8 * light:.2f},{at % 2}\n" for at, light in enumerate(LIGHT))
    photos = {f"{at}.png": lit(light, top) for at, light in enumerate(LIGHT)}
    return photos, f"image,bright,gloomy,race\n{rows}".encode()


def simulated_photos(connection, top=20, **fields):
    photos, table = simulated_files(top)
    images, ratings = upload(connection, photos.items()), upload(connection, [("ratings.csv", table)])
    return RatedPhotos(images=images, ratings=ratings, cropped=True, **fields)
