"""Gives a service its network, wherever the settings say that it runs."""

from pictrait.runtime.hosting import Host
from pictrait.runtime.inference.cache import path_of
from pictrait.runtime.inference.hardware import safe_weight_bits
from pictrait.runtime.inference.network import ModelSpec, Network
from pictrait.runtime.progress import Progress


def is_converted(host: Host, spec: ModelSpec) -> bool:
    """If so, loading it in this process takes a moment and no download."""
    return path_of(spec, host.settings.cache, safe_weight_bits()).exists()


async def host_network(host: Host, spec: ModelSpec, progress: Progress) -> Network:
    """Ready and warm. The service is healthy only while it is."""
    # Each import is slow, and needed only here.
    if host.settings.triton_address:
        from pictrait.runtime.inference.triton.client import open_triton

        network = await open_triton(spec, host.settings.triton_address)
        host.require(network.check)
        return network
    from pictrait.runtime.inference.in_process import open_network

    return await open_network(spec, host.settings.cache, progress)
