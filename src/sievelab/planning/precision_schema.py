"""What the `precision` section of config may say. config/precision.yaml explains each key."""

from sievelab.planning.sections import Section


class Precision(Section):
    pass
