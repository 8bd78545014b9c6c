"""What the `challenge` section of config may say. config/challenge.yaml explains each key."""

from sievelab.planning.sections import Section


class Challenge(Section):
    pass
