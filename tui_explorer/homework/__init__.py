"""A student's own learner: running it, and checking it. Only the command line ever names one."""
