class TrainingError(Exception):
    """Something that training needs is missing. The message names the cure."""
