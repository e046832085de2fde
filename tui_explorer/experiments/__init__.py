"""Many runs at once, and reports of them."""
