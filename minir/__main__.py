"""`python -m minir`."""

from minir.cli import main

main()
