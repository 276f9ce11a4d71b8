"""The records and the pure rules over them. No I/O, no clock and no language models."""
