"""A locked model on a labelled cohort: `sievelab validate`, and what `evaluate --test` shows."""
