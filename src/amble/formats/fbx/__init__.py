"""FBX files, read by ufbx in a child process."""
