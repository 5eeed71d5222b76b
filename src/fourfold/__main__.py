"""``python -m fourfold``, for when the command is not on the path."""

from fourfold._cli import main

if __name__ == "__main__":
    main()
