"""The same network twice, behind `interface`. Files of one name hold the same part."""
