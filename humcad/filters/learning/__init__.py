"""The work of cadtrain and cadeval, with a file for each task."""
