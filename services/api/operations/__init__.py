"""The routes of whoever runs the service: health, status, jobs and backups."""
