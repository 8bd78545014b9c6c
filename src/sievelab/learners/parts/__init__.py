"""What learners share: the model that they return, inner folds, and the averaging of candidates."""
