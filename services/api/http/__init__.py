"""What all routes have in common: access, bodies, problems, schemas and middleware."""
