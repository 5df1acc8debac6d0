"""How work is run: worker pools, jobs, the scheduler, the memory quota and compiling. Nothing here knows of HTTP."""
