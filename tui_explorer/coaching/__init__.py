"""What the solver can tell a student: reviews, advice, and questions."""
