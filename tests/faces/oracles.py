"""Other people's implementations of the backbone and of deconvolution."""

import warnings

import numpy as np
import torch

from pictrait.faces.scorer.backbone import EMBEDDING, FEATURES, LAYERS, REGIONS, VISION_TOWER, backbone_spec
from pictrait.runtime.inference.weights import find_weights, read_tensors
from pictrait.runtime.settings import Settings


def published_encoder():
    from transformers import SiglipVisionConfig, SiglipVisionModel

    published = read_tensors(find_weights(backbone_spec(), Settings.load().cache).folder, VISION_TOWER)
    encoder = SiglipVisionModel(SiglipVisionConfig())
    encoder.load_state_dict({name.removeprefix(VISION_TOWER): torch.from_numpy(published[name]) for name in published})
    return encoder.eval()


@torch.inference_mode()
def published_outputs(encoder, crops):
    return encoder(
        torch.from_numpy(crops).to(encoder.device).permute(0, 3, 1, 2) / 127.5 - 1, output_hidden_states=True
    )


def published_backbone(encoder, crops):
    """What our backbone gives, worked out from the published encoder's results."""
    outputs = published_outputs(encoder, crops)
    tokens = torch.stack([outputs.hidden_states[layer] for layer in LAYERS], dim=1)
    grid = torch.nn.functional.layer_norm(tokens, tokens.shape[-1:], eps=1e-6).unflatten(2, (14, 14))
    regions = [grid[:, :, top:bottom, left:right].mean((2, 3)) for top, bottom, left, right in REGIONS]
    embedding = torch.nn.functional.normalize(outputs.pooler_output)
    return {FEATURES: torch.stack(regions, 2).numpy(force=True), EMBEDDING: embedding.numpy(force=True)}


def captum_maps(network, face, batch=1):
    """(n_outputs, side, side, 3) for one face of shape (1, 3, side, side)."""
    from captum.attr import Deconvolution

    deconvolution = Deconvolution(network)
    with warnings.catch_warnings(action="ignore"):
        maps = [
            deconvolution.attribute(
                face.expand(len(targets), -1, -1, -1).clone().requires_grad_(), target=targets.tolist()
            )
            for targets in torch.arange(network[-1].out_features).split(batch)
        ]
    return np.moveaxis(torch.cat(maps).detach().numpy(), 1, 3)


def torch_network(layers):
    """A deconvolver's layers as the torch network that they describe."""
    modules = []
    for layer in layers:
        outputs, inputs, side, _ = layer.weight.shape
        convolution = torch.nn.Conv2d(inputs, outputs, side, padding=layer.padding)
        convolution.load_state_dict({"weight": torch.tensor(layer.weight), "bias": torch.tensor(layer.bias)})
        modules += [convolution, torch.nn.ReLU(), *[torch.nn.MaxPool2d(2)] * layer.pooled]
    dense = torch.nn.Linear(layers[-1].weight[0].size, len(layers[-1].bias))
    dense.load_state_dict({"weight": convolution.weight.flatten(1), "bias": convolution.bias})
    return torch.nn.Sequential(*modules[:-2], torch.nn.Flatten(), dense).requires_grad_(False)
