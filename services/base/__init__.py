"""What every layer needs: limits, names of keys and streams, plug-ins, Redis and the disk."""
