"""The Metropolis process beside a plain loop."""

from harness import heading, instance, program, row


def main() -> None:
    heading("gnm-100000-20, fugacity", "steps a second", "plain loop", "ratio")
    for fugacity in (1, 10, 100):
        figures = program("metropolis", instance("gnm-100000-20-1"), fugacity)
        ours, plain = figures["rate"], figures["plain_rate"]
        row(fugacity, f"{ours:.1e}", f"{plain:.1e}", ours / plain)


if __name__ == "__main__":
    main()
