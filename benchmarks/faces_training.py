"""Training the face networks on a GPU, against the same networks and batches in eager fp32."""

import numpy as np
import torch
from torch.nn import functional

from benchmarks.measure import print_row, race
from pictrait.faces.network import augment, layers, stored, training
from pictrait.faces.network.device import best_device
from pictrait.faces.paper import convnets
from tests.faces.oracles import torch_network

N_FACES, N_ATTRIBUTES = 900, 16
ROUNDS = 8


def small_network(device: torch.device) -> None:
    rng = np.random.default_rng(0)
    crops = rng.integers(0, 256, (N_FACES, 100, 100, 3), dtype=np.uint8)
    targets = rng.normal(size=(N_FACES, N_ATTRIBUTES)).astype(np.float32)
    trainer = training.Trainer(crops, targets, 10**6, device)
    network = layers.build(N_ATTRIBUTES, batch_norm=True).to(device)
    optimizer = torch.optim.AdamW(network.parameters())
    faces = torch.from_numpy(crops).to(device).permute(0, 3, 1, 2).contiguous() / 127.5 - 1
    wanted = torch.from_numpy(targets).to(device)

    def ours() -> None:
        for _ in range(ROUNDS):
            trainer.run_round()
        torch.cuda.synchronize()

    def eager() -> None:
        steps = ROUNDS * training.ROUND
        all_draws = torch.from_numpy(augment.draw(rng, steps * training.BATCH)).to(device)
        for draws in all_draws.split(training.BATCH):
            chosen = torch.randint(N_FACES, (training.BATCH,), device=device)
            inputs, outputs = augment.apply(faces[chosen], wanted[chosen], draws, stored.INPUT_SIZE)
            optimizer.zero_grad()
            functional.mse_loss(network(inputs), outputs).backward()
            optimizer.step()
        torch.cuda.synchronize()

    seconds = race({"ours": ours, "eager": eager}, rounds=3)
    print_row(f"{ROUNDS * training.ROUND} steps of the small network", seconds["ours"], "eager fp32", seconds["eager"])


def paper_networks(device: torch.device) -> None:
    """One fold of one attribute, as `faces paper` runs it: color, gray and regression in turn, each set up anew."""
    faces = torch.randn(N_FACES, 3, convnets.SIDE, convnets.SIDE, device=device)
    targets = np.random.default_rng(0).integers(0, 2, (N_FACES, 1)).astype(float)
    labels = torch.from_numpy(targets[:, 0]).long().to(device)
    outputs_of_each = (2, 2, 1)

    def ours() -> None:
        for n_outputs in outputs_of_each:
            convnets.fit(convnets.SideBySide(1, n_outputs, 0).to(device), faces, targets, convnets.EPOCHS)
        torch.cuda.synchronize()

    def eager() -> None:
        for n_outputs in outputs_of_each:
            network = torch_network(convnets.SideBySide(1, n_outputs, 0).single(0)).to(device).requires_grad_(True)
            loss = functional.cross_entropy if n_outputs == 2 else functional.mse_loss
            wanted = labels if n_outputs == 2 else labels[:, None].float()
            optimizer = torch.optim.SGD(
                network.parameters(), convnets.RATE, convnets.MOMENTUM, weight_decay=convnets.WEIGHT_DECAY
            )
            for _ in range(convnets.EPOCHS):
                for chosen in torch.randperm(N_FACES, device=device).split(convnets.BATCH):
                    optimizer.zero_grad()
                    loss(network(faces[chosen]), wanted[chosen]).backward()
                    optimizer.step()
        torch.cuda.synchronize()

    seconds = race({"ours": ours, "eager": eager}, rounds=3)
    print_row("The paper's three networks for one attribute and fold", seconds["ours"], "eager fp32", seconds["eager"])


def main() -> None:
    device = best_device()
    if device.type != "cuda":
        print("Face training is timed only on a GPU.")
        return
    small_network(device)
    paper_networks(device)


if __name__ == "__main__":
    main()
