"""Lab files, and what each student has done of one."""
