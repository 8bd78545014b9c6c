"""One folder for each study: its settings, plan, analysis, figures and section of the report.

To add the study NAME:

1. `studies/NAME/` has `settings.py`, with a subclass of `Settings`; `plan.py`, with `experiments(settings)`; its
   analysis and figures; `section.html`; and `captions/`. Its defaults are `config/NAME.yaml`.
2. Each further rule has a script in `scripts/`, whose function `run` gives its flags. None may be named after a
   standard module.
3. `workflow/rules/NAME.smk` calls `EXPERIMENTS.add_study`, and ends with `contribute`; `map.smk` is a short example.
   Each rule has the input `ledger=checked(NAME)`. Read the settings inside functions only, so that an error in them
   stops no other study. `Snakefile` includes the file before `report.smk`.
"""
