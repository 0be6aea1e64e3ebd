"""Training the small network to follow given targets, resumably."""

import hashlib
import math
import time

import numpy as np
import torch
from numpy.typing import NDArray

from pictrait.faces.checkpoints import Arrays, Checkpoints
from pictrait.faces.finding.geometry import Pixels, resize
from pictrait.faces.network import augment, layers
from pictrait.faces.network.device import Replayed, best_device
from pictrait.faces.network.stored import INPUT_SIZE
from pictrait.runtime.progress import Progress, no_progress

BATCH = 64
ROUND = 25  # steps between chances to save
PEAK_RATE = 3e-3
WEIGHT_DECAY = 0.4
SPARSITY = 1e-3  # ties each attribute to few places and features, which sharpens its maps
SAVE_EVERY_SECONDS = 10.0
CHECKPOINT_FORMAT = 2
# Another worker rounds otherwise when it computes the targets again, so a checkpoint's need only be this close.
SAME_TARGETS = 0.05


class Trainer:
    """A network with its optimizer. crops: (n, side, side, 3). targets: (n, n_outputs), on a scale near 1."""

    def __init__(self, crops: Pixels, targets: NDArray[np.float32], steps: int, device: torch.device) -> None:
        # Somewhat more detail than the input has, so that turning and zooming do not blur it.
        faces = np.stack([resize(crop, INPUT_SIZE * 5 // 4) for crop in crops])
        self.identity = hashlib.sha256(faces.tobytes() + b"%d %d %d" % (targets.shape[1], steps, CHECKPOINT_FORMAT))
        self._faces = torch.from_numpy(faces).permute(0, 3, 1, 2).contiguous().to(device)
        self._targets = torch.from_numpy(targets).to(device)
        self._steps, self._device, self._on_gpu = steps, device, device.type == "cuda"
        self.done = 0
        self.network = layers.build(targets.shape[1], batch_norm=True)
        generator = torch.Generator().manual_seed(0)
        for name, parameter in self.network.named_parameters():
            if parameter.ndim > 1:
                torch.nn.init.kaiming_uniform_(parameter, math.sqrt(5), generator=generator)
            elif name.endswith("bias"):
                torch.nn.init.zeros_(parameter)
        self.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._rate = torch.zeros((), device=device)
        self._optimizer = torch.optim.AdamW(
            self.network.parameters(), self._rate, weight_decay=WEIGHT_DECAY, fused=True, capturable=self._on_gpu
        )
        self._replayed = Replayed(self.step)

    def step(self, chosen: torch.Tensor, draws: torch.Tensor, rate: torch.Tensor) -> None:
        self._rate.copy_(rate)
        self._optimizer.zero_grad()
        faces, targets = augment.apply(self._faces[chosen] / 127.5 - 1, self._targets[chosen], draws, INPUT_SIZE)
        with torch.autocast("cuda", torch.bfloat16, enabled=self._on_gpu, cache_enabled=False):
            outputs = self.network(faces.contiguous(memory_format=torch.channels_last))
        size = self.network.get_parameter(f"{len(self.network) - 1}.weight").abs().sum(dim=1).mean()
        (torch.nn.functional.mse_loss(outputs.float(), targets) + SPARSITY * size).backward()
        self._optimizer.step()

    def run_round(self, progress: Progress = no_progress) -> None:
        rng = np.random.default_rng(self.done)
        count = min(ROUND, self._steps - self.done)
        chosen = np.resize(rng.permutation(len(self._faces)), (count, BATCH))
        draws = augment.draw(rng, count * BATCH).reshape(count, BATCH, -1)
        share = (self.done + np.arange(count) + 0.5) / self._steps
        rates = PEAK_RATE * np.minimum(share / 0.05, (1 + np.cos(np.pi * share)) / 2).astype(np.float32)
        for inputs in zip(*(torch.from_numpy(array).to(self._device) for array in (chosen, draws, rates)), strict=True):
            progress(self.done / self._steps, "Training the small network")
            self._replayed(*inputs)
            self.done += 1

    def state(self) -> Arrays:
        tensors = {f"network/{name}": tensor for name, tensor in self.network.state_dict().items()}
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
        arrays = {name: tensor.contiguous().numpy(force=True) for name, tensor in tensors.items()}
        return arrays | {"done": np.array(self.done)}

    def resume(self, state: Arrays) -> None:
        tensors = {name: torch.tensor(array) for name, array in state.items()}
        self.network.load_state_dict({name: tensors[f"network/{name}"] for name in self.network.state_dict()})
        for index, parameter in enumerate(self.network.parameters()):
            # The fused optimizer needs its moments laid out in memory as their parameter is.
            self._optimizer.state[parameter] = {
                name: torch.empty_like(parameter).copy_(tensors[f"{index}/{name}"])
                for name in ("exp_avg", "exp_avg_sq")
            } | {"step": tensors[f"{index}/step"].to(self._device, copy=True)}
        self.done = int(state["done"])


def fit_network(
    crops: Pixels,
    targets: NDArray[np.float32],
    steps: int,
    checkpoints: Checkpoints | None = None,
    progress: Progress = no_progress,
) -> dict[str, NDArray[np.float16]]:
    """Weights for `layers.from_weights`."""
    trainer = Trainer(crops, targets, steps, best_device())
    name = f"network-{trainer.identity.hexdigest()}"
    state = checkpoints.read(name) if checkpoints else {}
    if state and np.allclose(state["targets"], targets, atol=SAME_TARGETS):
        trainer.resume(state)
    saved_at = time.monotonic()
    while trainer.done < steps:
        trainer.run_round(progress)
        if checkpoints and (trainer.done == steps or time.monotonic() - saved_at >= SAVE_EVERY_SECONDS):
            checkpoints.write(name, trainer.state() | {"targets": targets})
            saved_at = time.monotonic()
    return layers.to_weights(trainer.network)
