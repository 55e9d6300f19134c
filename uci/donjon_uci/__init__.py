"""Both ends of the UCI protocol: Donjon's front end, and a client that drives any engine. Internal."""
