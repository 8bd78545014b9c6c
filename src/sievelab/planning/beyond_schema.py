"""What the `beyond` section of config may say. config/beyond.yaml explains each key."""

from sievelab.planning.sections import Section


class Beyond(Section):
    pass
