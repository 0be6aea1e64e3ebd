"""Puts the concepts service together."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import cv2

from pictrait.api.concepts.v1 import concepts_pb2, concepts_pb2_grpc
from pictrait.concepts.analyzer import Analyzer, warm_features
from pictrait.concepts.servicer import ConceptsServicer
from pictrait.concepts.settings import ConceptsSettings, configured_spec
from pictrait.runtime.cores import usable_cores
from pictrait.runtime.discovery import start_progress
from pictrait.runtime.hosting import Host
from pictrait.runtime.inference.opening import host_network
from pictrait.runtime.photo_intake import Intake


@asynccontextmanager
async def open_service(host: Host) -> AsyncIterator[None]:
    settings = ConceptsSettings.load()
    cv2.setNumThreads(1)  # Each core has a photo of its own.
    loading = host_network(host, configured_spec(), start_progress("concepts", host.settings))
    network, _ = await asyncio.gather(loading, asyncio.to_thread(warm_features))
    cores = usable_cores()
    with ThreadPoolExecutor(cores, "photos") as threads:
        analyzer = Analyzer(network, threads, cores, host.settings)
        intake = Intake(analyzer.capacity, settings)
        host.add(
            concepts_pb2_grpc.add_ConceptsServiceServicer_to_server,
            ConceptsServicer(intake, analyzer, network.description, host.settings.max_image_bytes),
            concepts_pb2.DESCRIPTOR,
        )
        yield
    await network.close()
