"""What each route costs, measured inside the functions of a local stack."""
