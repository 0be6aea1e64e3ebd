"""From uploaded photos to restyled ones."""

import posixpath
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.imaging.restyle import restyle
from pictrait.imaging.samples import sample_photos
from pictrait.imaging.styles import MAX_STYLES
from pictrait.runtime.cores import usable_cores
from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.trainer.studies.pictures.analysis import check_photos
from pictrait.trainer.studies.workbench import Workbench

_DEFAULT_STYLES = 12
_MAX_RESULTS = 5000


def restyle_images(bench: Workbench, request: pb.RestyleImagesRequest) -> pb.RestyleImagesResponse:
    styles = request.styles if request.HasField("styles") else _DEFAULT_STYLES
    if not 1 <= styles <= MAX_STYLES:
        raise InvalidInputError(f"Cannot make {styles} styles of a photo. Ask for 1 to {MAX_STYLES}.")
    readers: dict[str, Callable[[], bytes]]
    if request.images:
        check_photos(request.images)
        readers = {photo.name: partial(bench.image, photo) for photo in request.images}
    else:
        readers = {sample.name: partial(bytes, sample.data) for sample in sample_photos()}
    if styles * len(readers) > _MAX_RESULTS:
        raise TooLargeError(f"One call makes at most {_MAX_RESULTS:,} pictures. Use fewer photos or styles.")
    stems = Counter(posixpath.splitext(name)[0].casefold() for name in readers)

    limits = bench.settings

    def variants(name: str) -> list[File]:
        stem = posixpath.splitext(name)[0]
        # Otherwise cat.jpg and cat.png would overwrite each other's variants.
        stem = name if stems[stem.casefold()] > 1 else stem
        jpegs = restyle(
            readers[name](),
            name,
            styles,
            request.seed,
            max_bytes=limits.max_image_bytes,
            max_pixels=limits.max_image_pixels,
        )
        return [bench.files.add(f"{stem}-{style:02}.jpg", jpeg) for style, jpeg in enumerate(jpegs)]

    response = pb.RestyleImagesResponse()
    with ThreadPoolExecutor(usable_cores()) as threads:
        for future in [threads.submit(variants, name) for name in readers]:
            try:
                response.images.extend(future.result())
            except InvalidInputError as error:
                response.errors.append(str(error))
    return response
