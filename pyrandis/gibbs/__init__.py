"""The hard-core model: its Metropolis process, exact counts and exact samples."""
