"""One presenter for each task. Whatever differs between tasks in the results is theirs."""
