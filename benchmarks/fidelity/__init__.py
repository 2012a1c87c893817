"""How much of a task reaches the next model. Run it as `python -m benchmarks.fidelity`."""
