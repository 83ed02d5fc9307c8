"""Match scripts: `parser` reads steps, and `runner` has a `cast` of real clients act them on a stage."""
