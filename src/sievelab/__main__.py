"""`python -m sievelab`, the same as the command."""

from sievelab.cli.main import main

if __name__ == "__main__":
    main()
