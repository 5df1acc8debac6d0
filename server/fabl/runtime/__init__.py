"""What long work needs: compiling, jobs and the memory quota."""
