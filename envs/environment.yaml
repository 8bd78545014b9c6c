# For `--sdm conda`, the workflow writes the pins into a copy of this file, and links sievelab into the environment.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
